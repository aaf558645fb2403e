// The small model that `span-aste distill` teaches. That command fills in the data.
(import 'quickstart.jsonnet') + {
  model+: { pruner+: { min_probability: 0.01 } },
  data_loader+: { batch_size: 32 },
  trainer+: { num_epochs: 4, optimizer+: { encoder_lr: 3e-4 } },
}
