"""The yardstick: BERT in float32, one sentence at a time, with no span or pair scoring at all."""

import json
import sys
from pathlib import Path
from time import perf_counter

import torch
import transformers

ENCODER = "google-bert/bert-base-uncased"
SENTENCES = {"predict": 150, "train": 20}


def measure(path: Path) -> dict[str, float]:
    """Sentences a second, on the first lines of a `####` file."""
    texts = [line.partition("####")[0] for line in path.read_text(encoding="utf-8").splitlines()]
    tokenize = transformers.AutoTokenizer.from_pretrained(ENCODER)
    bert = transformers.AutoModel.from_pretrained(ENCODER, add_pooling_layer=False)
    optimizer = torch.optim.AdamW(bert.parameters(), lr=5e-5)
    rates = {}
    for job, count in SENTENCES.items():
        batches = [tokenize(text, return_tensors="pt") for text in texts[:count]]
        bert.train(job == "train")
        finished = []
        with torch.inference_mode(job == "predict"):
            for batch in [batches[0], *batches]:  # the first pass only warms up
                states = bert(**batch).last_hidden_state
                if job == "train":
                    states.square().mean().backward()
                    torch.nn.utils.clip_grad_norm_(bert.parameters(), 5.0)
                    optimizer.step()
                    optimizer.zero_grad()
                finished.append(perf_counter())
        rates[job] = len(batches) / (finished[-1] - finished[0])
    return rates


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    print(json.dumps(measure(Path(sys.argv[1]))))
