// The ready model's network: implicit spans, conventions, and categories given as text.
// recipe/make.sh fills in the data.
(import 'student.jsonnet') + {
  dataset_reader+: {
    soft_labels: true,
    conventions: ['general', 'explicit', 'memd', 'oats', 'stars'],
  },
  model+: {
    category_head: { type: 'matcher' },
    decoder: { type: 'points' },
    explicit_decoder: { type: 'greedy', threshold: 0.35 },
  },
  trainer+: { num_epochs: 4, validation_metric: '+loose_f1', optimizer+: { encoder_lr: 2e-4 } },
}
