"""The yardstick: BERT in float32, one sentence at a time, with no span or pair scoring at all."""

import json
import sys
from pathlib import Path
from time import perf_counter

import torch
import transformers

ENCODER = "google-bert/bert-base-uncased"
SENTENCES = {"predict": 150, "train": 20}


def measure(texts: list[str], encoder: str = ENCODER, device: str = "cpu") -> dict[str, float]:
    """Sentences a second, on the first of these texts."""
    tokenize = transformers.AutoTokenizer.from_pretrained(encoder)
    bert = transformers.AutoModel.from_pretrained(encoder, add_pooling_layer=False).to(device)
    optimizer = torch.optim.AdamW(bert.parameters(), lr=5e-5)
    rates = {}
    for job, count in SENTENCES.items():
        batches = [tokenize(text, return_tensors="pt").to(device) for text in texts[:count]]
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
                torch.get_device_module(device).synchronize(device)
                finished.append(perf_counter())
        rates[job] = len(batches) / (finished[-1] - finished[0])
    return rates


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    print(json.dumps(measure([line.partition("####")[0] for line in lines])))
