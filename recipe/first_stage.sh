#!/usr/bin/env bash
# Distils a model that finds named spans by the benchmarks' conventions. make.sh calls this.
# Usage: recipe/first_stage.sh DATA START OUT, where START is a pooled run of accurate.jsonnet.
set -euo pipefail
data=$1 start=$2 out=$3

benchmarks=("$data"/aste-v2/{14res,14lap,15res}/train_triplets.txt)
dev=("$data"/aste-v2/*/dev_triplets.txt "$out/no_opinion_dev.jsonl")
held_out=(
  "$data"/aste-v2/*/test_triplets.txt "$data"/asote-v2/*/test.txt
  "$data"/{dmaste,unseen}/*/{dev,test}.txt "$data/dmaste/fashion/train.txt"
)
list() { python -c 'import json, sys; print(json.dumps(sys.argv[1:]))' "$@"; }

[ -e "$out/no_opinion_dev.jsonl" ] || python -m recipe.data "$data" "$out"

# The teacher: the most accurate model, taught general products and texts with no opinion.
# Two of the benchmarks come along, so that it keeps to their conventions.
[ -e "$out/teacher/model.tar.gz" ] ||
  allennlp train training_configs/accurate.jsonnet -s "$out/teacher" --force -o "{
    'model.continue_from': $(list "$start")[0],
    train_data_path: $(list "${benchmarks[@]:1}" "$out/teacher.jsonl"),
    validation_data_path: null,
    held_out_data_path: $(list "${dev[@]}" "${held_out[@]}"),
    'trainer.num_epochs': 1,
    'trainer.optimizer': { encoder_lr: 4e-5, lr: 5e-4 },
  }"

# In int8 it labels faster.
[ -e "$out/teacher/int8" ] ||
  span-aste export "$out/teacher/model.tar.gz" "$out/teacher/int8" \
    --sample "$out/teacher_sample.jsonl"

# The benchmarks are listed twice, so that they weigh as much as DMASTE's triplets.
[ -e "$out/student/model.tar.gz" ] ||
  span-aste distill "$out/teacher/int8" "$out/unlabelled.jsonl" -s "$out/student" \
    --labelled "${benchmarks[@]}" "${benchmarks[@]}" "$out/student.jsonl" \
    --dev "${dev[@]}" --held-out "${held_out[@]}"

python -m recipe.last_pass "$data" "$out"
[ -e "$out/final/model.tar.gz" ] ||
  allennlp train training_configs/student.jsonnet -s "$out/final" --force -o "{
    'model.continue_from': $(list "$out/student/model.tar.gz")[0],
    train_data_path: $(list "$out/last_pass.jsonl"),
    validation_data_path: $(list "${dev[@]}"),
    held_out_data_path: $(list "${held_out[@]}"),
    'dataset_reader.soft_labels': true,
    'model.decoder.threshold': 0.35,
    'trainer.num_epochs': 1,
    'trainer.optimizer': { encoder_lr: 7e-5, lr: 2e-4 },
  }"

[ -e "$out/model" ] ||
  span-aste export "$out/final/model.tar.gz" "$out/model" --sample "$out/sample.jsonl"
