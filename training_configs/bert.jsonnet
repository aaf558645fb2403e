// The paper's model over BERT.
(import 'span_aste.libsonnet') + {
  model+: { encoder+: { model_name: 'google-bert/bert-base-uncased' } },
  data_loader+: { batch_size: 16 },
  trainer+: { num_epochs: 12, optimizer+: { lr: 3e-3, encoder_lr: 1.2e-4 } },
}
