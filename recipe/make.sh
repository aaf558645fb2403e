#!/usr/bin/env bash
# Makes the ready model in OUT/model. Run it from the checkout; it skips steps that are finished.
# Usage: recipe/make.sh DATA START OUT, where START is a pooled run of accurate.jsonnet.
# ENCODER names another Hugging Face encoder, which then starts at the broad stage.
set -euo pipefail
data=$1 start=$2 out=$3

list() { python -c 'import json, sys; print(json.dumps(sys.argv[1:]))' "$@"; }
held_out=(
  "$data"/aste-v2/*/{dev,test}_triplets.txt "$data"/asote-v2/*/test.txt
  "$data"/{dmaste,oats,unseen}/*/{dev,test}.txt "$data"/memd/*/{Dev,Test}.json
)

stage() { # NAME SETTINGS FILE...
  local run=$out/$1 settings=$2 files=()
  for name in "${@:3}"; do files+=("$out/mixture/$name.jsonl"); done
  [ -e "$run/model.tar.gz" ] ||
    allennlp train training_configs/ready.jsonnet -s "$run" $([ -e "$run" ] && echo --recover) -o "{
      train_data_path: $(list "${files[@]}"),
      validation_data_path: $(list "$out/mixture/dev.jsonl")[0],
      held_out_data_path: $(list "${held_out[@]}"),
      ${ENCODER:+"'model.encoder.model_name': $(list "$ENCODER")[0],"}
      $settings
    }"
}

recipe/first_stage.sh "$data" "$start" "$out/first"
[ -e "$out/mixture/sample.jsonl" ] || python -m recipe.mixture "$data" "$out/first/model" "$out/mixture"

# One epoch of everything, which ends while the rate is still high.
first="'model.continue_from': $(list "$out/first/final/model.tar.gz")[0],"
stage broad "$([ -n "${ENCODER:-}" ] || echo "$first")
  'trainer.num_epochs': 1, 'trainer.learning_rate_scheduler.num_epochs': 3" \
  written written products quadruples explicit stars

stage final "'model.continue_from': $(list "$out/broad/model.tar.gz")[0],
  'trainer.learning_rate_scheduler.fraction': 0.04" \
  pointed written fewer_products fewer_quadruples explicit

span-aste export "$out/final/model.tar.gz" "$out/model" --sample "$out/mixture/sample.jsonl"
echo "The decoder's weights that fit this run, for training_configs/ready.jsonnet:"
python -m recipe.calibrate "$out/model" "$out/mixture/dev.jsonl" "$data"/unseen/*/dev.txt
