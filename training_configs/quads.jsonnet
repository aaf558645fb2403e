// Quadruples: each triplet also gets a category, and its target and opinion may be implicit.
// The first run downloads the Rest16 set of ASQP.
local asqp = 'https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/'
             + 'ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest16';

(import 'span_aste.libsonnet') + {
  train_data_path: asqp + '/train.txt',
  validation_data_path: asqp + '/dev.txt',
  data_loader+: { batch_size: 16 },
  model+: {
    encoder+: { model_name: 'FacebookAI/roberta-base' },
    hidden_dim: 256,
    dropout: 0.2,
    pair_scorer+: { type: 'rich' },
    category_head: { type: 'classifier' },
    decoder+: { threshold: 0.4 },
  },
  trainer+: { num_epochs: 12, validation_metric: '+quad_f1', optimizer+: { encoder_lr: 7e-5 } },
}
