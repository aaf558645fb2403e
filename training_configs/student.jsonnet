// The small model that `span-aste distill` teaches. That command fills in the data.
(import 'quickstart.jsonnet') + {
  // Beside so small an encoder, wider nets would take a quarter of the time.
  model+: {
    hidden_dim: 128,
    dropout: 0.1,
    pruner+: { min_probability: 0.01 },
    pair_scorer+: { hidden_dim: 128, dropout: 0.1 },
    decoder+: { threshold: 0.4 },
  },
  data_loader+: { batch_size: 32 },
  trainer+: { num_epochs: 5, optimizer+: { encoder_lr: 3e-4 } },
}
