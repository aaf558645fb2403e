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
# Compiling all of torch to bytecode would take longer than the rest of this check.
pip install --quiet --no-compile --constraint "$checkout/constraints.txt" ./*.whl
pip check

echo 'The soup was awful.' | span-aste extract - | grep '"sentiment": "negative"'
span-aste init project
cd project
allennlp train training_configs/quickstart.jsonnet -s run -o '{"trainer.num_epochs": 4}'
echo 'The pizza was delicious.' | span-aste extract - --model run/model.tar.gz | grep '"sentiment": "positive"'
