// The ready model's network: implicit spans, conventions, and categories given as text.
// recipe/make.sh fills in the data.
(import 'student.jsonnet') + {
  dataset_reader+: {
    soft_labels: true,
    conventions: ['general', 'explicit', 'memd', 'oats', 'stars'],
  },
  model+: {
    category_head: { type: 'matcher' },
    pruner+: { min_probability: 0.03 },
    decoder: {
      type: 'points',
      // Complaints are harder to hear, so one bar for all would flatter every report.
      thresholds: { positive: 0.45, negative: 0.3, neutral: 0.45 },
      first_weights: [0.34, 0.25, -0.53],
      later_weights: [0.54, 0.14, -0.66],
      offsets: { negative: 0.02, neutral: -0.1 },
    },
    explicit_decoder: { type: 'greedy', threshold: 0.3 },
  },
  trainer+: { num_epochs: 4, validation_metric: '+loose_f1', optimizer+: { encoder_lr: 2e-4 } },
}
