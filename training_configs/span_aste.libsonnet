// The template behind every config. The defaults are the paper's; see docs/training.md.
local benchmarks = 'https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/'
                   + 'd0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020';

{
  benchmark(name, split):: '%s/%s/%s_triplets.txt' % [benchmarks, name, split],

  type: 'span_aste',
  train_data_path: self.benchmark('14lap', 'train'),
  validation_data_path: self.benchmark('14lap', 'dev'),
  datasets_for_vocab_creation: ['train'],
  include_in_archive: ['encoder'],
  // Batch order follows pytorch_seed too, so it alone makes a new run.
  pytorch_seed: 1,

  dataset_reader: { type: 'span_aste', sentiments: ['positive', 'negative', 'neutral'] },
  data_loader: { type: 'by_length', batch_size: 8 },
  // With no batch_size, it is 32 on a CPU and grows with the memory of a GPU.
  validation_data_loader: { type: 'by_length', shuffle: false },

  model: {
    type: 'span_aste',
    encoder: { type: 'transformer', model_name: error 'name an encoder' },
    span_representation: { type: 'endpoint', width_dim: 20 },
    max_span_width: 8,
    pruner: { type: 'dual_channel', z: 0.5 },
    pair_scorer: { type: 'concatenated', distance_dim: 128 },
    decoder: { type: 'greedy', remove_overlaps: true },
    precision: 'auto',
  },

  trainer: {
    num_epochs: 10,
    optimizer: { type: 'encoder_adamw', lr: 1e-3, encoder_lr: 5e-5, max_grad_norm: 5 },
    learning_rate_scheduler: { type: 'warmup_fraction', fraction: 0.1 },
    validation_metric: '+aste_f1',
    checkpointer: { keep_most_recent_by_count: 2 },
    callbacks: [{ type: 'summary' }],
    enable_default_callbacks: false,
    run_confidence_checks: false,
  },
}
