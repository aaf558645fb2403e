// A small encoder on the bundled sample. Run it from the folder that holds fixtures/.
(import 'span_aste.libsonnet') + {
  train_data_path: 'fixtures/reviews/train.jsonl',
  validation_data_path: 'fixtures/reviews/dev.jsonl',
  model+: {
    encoder+: { model_name: 'sentence-transformers/all-MiniLM-L6-v2' },
    hidden_dim: 256,
    dropout: 0.2,
    pair_scorer+: { type: 'rich' },
  },
  trainer+: { num_epochs: 12, optimizer+: { encoder_lr: 2e-4 } },
}
