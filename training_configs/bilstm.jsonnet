// The paper's model over a BiLSTM. The first run downloads GloVe (2 GB).
(import 'span_aste.libsonnet') + {
  model+: {
    encoder: { type: 'bilstm', vectors_file: 'https://nlp.stanford.edu/data/glove.840B.300d.zip' },
  },
  trainer+: { num_epochs: 20, optimizer+: { lr: 2e-3, encoder_lr: 2e-3, encoder_weight_decay: 0 } },
}
