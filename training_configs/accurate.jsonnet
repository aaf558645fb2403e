// RoBERTa with richer pairs. It gains most from pooled training files: see docs/training.md.
(import 'span_aste.libsonnet') + {
  data_loader+: { batch_size: 16 },
  model+: {
    encoder+: { model_name: 'FacebookAI/roberta-base' },
    hidden_dim: 256,
    dropout: 0.2,
    pruner+: { min_probability: 0.01 },
    pair_scorer+: { type: 'rich' },
  },
  trainer+: { num_epochs: 8, optimizer+: { encoder_lr: 6e-5 } },
}
