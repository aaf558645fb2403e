// RoBERTa-large with richer pairs. It gains from pooled training files: see docs/training.md.
(import 'span_aste.libsonnet') + {
  data_loader+: { batch_size: 16 },
  model+: {
    // The top layers serve the masked-word task. Without them, and with half frozen, a CPU will do.
    encoder+: { model_name: 'FacebookAI/roberta-large', layers: 20, frozen_share: 0.5 },
    hidden_dim: 256,
    dropout: 0.2,
    pruner+: { min_probability: 0.01 },
    pair_scorer+: { type: 'rich' },
    decoder+: { threshold: 0.4 },
  },
  trainer+: { num_epochs: 6, optimizer+: { encoder_lr: 7e-5 } },
}
