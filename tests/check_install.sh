#!/usr/bin/env bash
# Installs the built wheel in a new environment outside the checkout, and uses it as a newcomer would.
set -euo pipefail
python=$1
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# From a copy, since a build rewrites the AllenNLP that the checkout's own environment uses.
mkdir "$scratch/source"
tar -C "$checkout" --exclude='./.*' --exclude=./build --exclude=./runs -cf - . | tar -C "$scratch/source" -xf -
"$python" -m build --outdir "$scratch" "$scratch/source" >"$scratch/build.log" 2>&1 ||
  { cat "$scratch/build.log"; exit 1; }
cd "$scratch"
"$python" -m venv environment
export PATH=$scratch/environment/bin:$PATH
names_extra() {
  local extra=$1 status=0
  shift
  "$@" 2>refusal || status=$?
  [[ $status == 2 && $(wc -l <refusal) == 1 ]] && grep -F "pip install \"span_aste_allennlp[$extra]\"" refusal ||
    { echo "$* should name the $extra extra in one line"; cat refusal; exit 1; }
}

# With no constraints, as the README has it, so that a missing upper bound shows.
pip install --quiet ./*.whl
megabytes=$(($(du -sk environment | cut -f1) * 1024 / 1000000))
echo "The light install takes $megabytes MB."
((megabytes < 300))
span-aste --version
span-aste init project
"$python" -m span_aste_allennlp.cli init from_checkout
diff -r project from_checkout
cd project
span-aste extract fixtures/reviews/restaurants.csv -o found.jsonl
grep -q '"sentiment": "negative"' found.jsonl
span-aste report found.jsonl -o report.html
span-aste score found.jsonl found.jsonl | grep '"aste_f1": 1'
span-aste convert found.jsonl found.csv
names_extra train allennlp train training_configs/quickstart.jsonnet -s run
names_extra train span-aste extract found.jsonl --model "$checkout/fixtures/released/triplets_1.tar.gz"
names_extra train span-aste distill teacher found.jsonl -s student
names_extra export span-aste export model.tar.gz exported
names_extra serve span-aste serve
names_extra ray span-aste batch found.jsonl -o results

# Compiling all of torch to bytecode would take longer than the rest of this check.
pip install --quiet --no-compile --constraint "$checkout/constraints.txt" 'span_aste_allennlp[train]'
pip check
allennlp train training_configs/quickstart.jsonnet -s run -o '{"trainer.num_epochs": 4}'
echo 'The pizza was delicious.' | span-aste extract - --model run/model.tar.gz | grep '"sentiment": "positive"'
