// The baseline for sarcasm targets: a BiLSTM sequence labeller with a CRF.
// Its word vectors start at random; set model.encoder.vectors_file to start from GloVe.
(import 'sarcasm.jsonnet') + {
  data_loader+: { batch_size: 16 },
  model: { type: 'sarcasm_crf', encoder: { type: 'bilstm', hidden_dim: 100 } },
  trainer+: { num_epochs: 10, optimizer+: { lr: 3e-3, encoder_lr: 3e-3 } },
}
