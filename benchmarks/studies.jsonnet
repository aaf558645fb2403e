// Every accuracy experiment, as {study: [run]}. $DATA and $RUNS stand for the runner's folders.
local sets = ['14res', '14lap', '15res', '16res'];
local aste(set, split) = '$DATA/aste-v2/%s/%s_triplets.txt' % [set, split];
local splits(train, dev) = { train_data_path: train, validation_data_path: dev };

local run(label, config, set, seed=1, overrides={}, tests={ [set]: aste(set, 'test') }) = {
  label: label,
  config: config,
  set: set,
  seed: seed,
  overrides: splits(aste(set, 'train'), aste(set, 'dev')) + overrides,
  tests: tests,
};

local small = {
  'model.encoder.model_name': 'sentence-transformers/all-MiniLM-L6-v2',
  'trainer.optimizer.encoder_lr': 3e-4,
};
local variant(label, overrides) = run(label, 'bert', '15res', 1, small + overrides);
local pruning(label, type, z, factor=1) =
  variant(label + ' %g' % z, { 'model.pruner': { type: type, z: z * factor } }) + { curve: label, z: z };

local twoDomains = { [set]: aste(set, 'test') for set in ['14res', '14lap'] };
local hundred = { 'dataset_reader.max_instances': 100, validation_data_path: null };
local elsewhere(label, folder, dev, overrides) = run(
  label,
  'quickstart',
  label,
  overrides=splits('$DATA/%s/train.txt' % folder, '$DATA/%s/%s.txt' % [folder, dev]) + overrides,
  tests={ [label]: '$DATA/%s/test.txt' % folder },
);

// One model serves all four sets, so it is kept clear of all four sets' dev and test splits.
// What that leaves of 16res's training split is all in the others.
local pool = {
  train_data_path: [aste(set, 'train') for set in sets if set != '16res'],
  validation_data_path: [aste(set, 'dev') for set in sets],
  held_out_data_path: [aste(set, 'test') for set in sets],
};
local allTests = { [set]: aste(set, 'test') for set in sets };
local pooled(seed) = run('pooled', 'accurate', 'all', seed, pool, allTests);

local continued(set) = run('pooled, then own split', 'accurate', set, 1, {
  'model.continue_from': '$RUNS/accurate/pooled-all-1/model.tar.gz',
  'trainer.num_epochs': 2,
  'trainer.optimizer.encoder_lr': 4e-5,
  'trainer.optimizer.lr': 5e-4,
});

local smallPool = pool {
  'data_loader.batch_size': 16,
  'trainer.num_epochs': 6,
  'trainer.optimizer.encoder_lr': 3e-4,
};
// Trials are judged on dev data, so they are given no test file.
local trial(label, overrides) = run(label, 'quickstart', 'all', 1, smallPool + overrides, {});

{
  accurate: [pooled(seed) for seed in [1, 2, 3]]
            + [continued(set) for set in sets]
            + [run('own split', 'accurate', set) for set in sets]
            + [run('own split, 8 a batch', 'accurate', set, 1, { 'data_loader.batch_size': 8 }) for set in sets],
  quickstart: [run('pooled', 'quickstart', 'all', 1, smallPool, allTests)],
  trials: [
    trial('plain', {}),
    trial('weight averaging', { 'trainer.moving_average': { type: 'exponential', decay: 0.99 } }),
    trial('DMASTE alone', {
      train_data_path: '$DATA/dmaste/electronics/train.txt',
      'data_loader.batch_size': 4,
      'trainer.num_epochs': 1,
      'model.pruner.z': 0.25,
    }),
    trial('after a first pass on DMASTE', {
      'model.continue_from': '$RUNS/trials/DMASTE-alone-all-1/model.tar.gz',
    }),
  ],
  bert: [run('bert', 'bert', set, seed) for seed in [1, 2, 3] for set in sets],
  bilstm: [
    run('bilstm', 'bilstm', set, 1, { 'model.encoder.vectors_file': '$DATA/glove/glove_840b_300d_partial.txt' })
    for set in sets
  ],
  ablations: [
    variant('full', {}),
    variant('no width or distance', {
      'model.span_representation.width_dim': 0,
      'model.pair_scorer.distance_dim': 0,
    }),
    variant('max pooling', { 'model.span_representation.type': 'max_pooling' }),
    variant('mean pooling', { 'model.span_representation.type': 'mean_pooling' }),
  ],
  pruning: std.flattenArrays([
    [
      pruning('dual', 'dual_channel', z),
      pruning('single', 'single_channel', z),
      pruning('single doubled', 'single_channel', z, 2),
    ]
    for z in [0.0625, 0.125, 0.25, 0.5]
  ]),
  transfer: [
    run('restaurants', 'quickstart', '14res', 1, { 'trainer.num_epochs': 8 }, twoDomains),
    run('continued on 100 laptop sentences', 'quickstart', '14lap', 1, hundred {
      'model.continue_from': '$RUNS/transfer/restaurants-14res-1/model.tar.gz',
    }, twoDomains),
    run('100 laptop sentences alone', 'quickstart', '14lap', 1, hundred, twoDomains),
  ],
  other_data: [
    elsewhere('electronics', 'dmaste/electronics', 'dev', { 'trainer.num_epochs': 5, 'data_loader.batch_size': 4 }),
    elsewhere('polish', 'polish-hotels', 'valid', {
      'model.encoder.model_name': 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    }),
  ],
}
