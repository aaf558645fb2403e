// Sarcasm targets with a span model. Its default data is the bundled sample.
(import 'span_aste.libsonnet') + {
  train_data_path: 'fixtures/sarcasm/train.csv',
  validation_data_path: 'fixtures/sarcasm/dev.csv',
  dataset_reader: { type: 'sarcasm' },
  model: {
    type: 'sarcasm',
    encoder: { type: 'transformer', model_name: 'FacebookAI/roberta-large', frozen_share: 0.5 },
    span_representation: { type: 'endpoint', width_dim: 20 },
    max_span_width: 12,
    precision: 'auto',
  },
  trainer+: { num_epochs: 3, validation_metric: '+dice', optimizer+: { encoder_lr: 4e-5 } },
}
