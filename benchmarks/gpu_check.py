"""Trains, kills, recovers, evaluates and predicts on a GPU, with no download. See docs/gpu.md."""

import argparse
import json
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

import torch
import transformers
from allennlp.commands.train import train_model
from allennlp.training.callbacks import TrainerCallback

from benchmarks import baseline
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.plugin.configs import read_config
from span_aste_allennlp.plugin.hardware import cuda_number
from span_aste_allennlp.plugin.predictors.loading import load_predictor
from span_aste_allennlp.records import Record, text_of

ROOT = Path(__file__).parent.parent
REVIEWS, COMMENTS = ROOT / "fixtures/reviews/train.jsonl", ROOT / "fixtures/sarcasm/train.csv"
ALLENNLP = [sys.executable, "-m", "allennlp"]
SMALL = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
}
# A config, its data, its metric and its precision. float16 is what older cards take, with a scaler.
RUNS = [
    ("quickstart", REVIEWS, "aste_f1", "auto"),
    ("sarcasm", COMMENTS, "dice", "float16"),
    ("sarcasm_crf", COMMENTS, "dice", "auto"),
]
EPOCHS, LEAST_SCORE = 12, 0.6
LEAST_AGREEMENT = {"float32": 0.99, "its own precision": 0.95}
LAPTOP_SENTENCES = 906  # in the training split of 14lap


class CheckError(Exception):
    pass


def require(condition: bool, finding: str) -> None:
    if not condition:
        raise CheckError(finding)
    print(f"ok  {finding}", flush=True)


def records_of(path: Path) -> list[Record]:
    return [record for record, _ in read_texts(path)]


def config_path(name: str) -> str:
    return str(ROOT / f"training_configs/{name}.jsonnet")


def random_bert(folder: Path, sizes: dict[str, Any]) -> str:
    """With no sizes it is as large as BERT-base. Its pieces are the words of the samples."""
    texts = [text_of(record) for path in (REVIEWS, COMMENTS) for record in records_of(path)]
    transformers.BertTokenizer().train_new_from_iterator(
        texts, 3000, show_progress=False
    ).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(folder)
    return str(folder)


def check_recovery(name: str, run: Path, settings: dict[str, Any]) -> None:
    command = [*ALLENNLP, "train", config_path(name), "-s", str(run), "-o", json.dumps(settings)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as training:
        while training.poll() is None and not (run / "best.th").exists():
            sleep(0.01)
        training.kill()
        errors = training.communicate()[1]
    if not (run / "best.th").exists():
        raise CheckError(f"{name} does not train:\n{errors}")
    log = subprocess.run([*command, "--recover"], capture_output=True, text=True, check=True).stderr
    is_continued = "epoch 1/" not in log and f"epoch {EPOCHS}/" in log
    require(is_continued, f"{name}: training was killed, and went on from its checkpoint")


def check_score(name: str, archive: Path, data: Path, metric: str, device: str) -> None:
    command = [
        *ALLENNLP,
        "evaluate",
        str(archive),
        str(data),
        f"--cuda-device={cuda_number(device)}",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    score = json.loads(result.stdout)[metric]
    require(score >= LEAST_SCORE, f"{name}: {metric} is {score:.2f} on its training data")


def check_answers(name: str, archive: Path, data: Path, device: str) -> None:
    texts = [{"text": text_of(record)} for record in records_of(data)]

    def answers(device: str, precision: str) -> list[Any]:
        overrides = {"model.precision": precision} if precision == "float32" else {}
        predictor = load_predictor(archive, device, overrides=overrides)
        if predictor.cuda_device != cuda_number(device):
            raise CheckError(f"{name} was loaded on another device than {device}")
        found = predictor.predict_batch_json(texts)
        return json.loads(json.dumps(found), object_hook=lambda item: item | {"confidence": None})

    expected = answers("cpu", "float32")
    for precision, least in LEAST_AGREEMENT.items():
        same = sum(a == b for a, b in zip(answers(device, precision), expected, strict=True))
        finding = f"{name}: in {precision}, {same} of {len(texts)} answers are the CPU's"
        require(same >= least * len(texts), finding)


@TrainerCallback.register("stopwatch")
class Stopwatch(TrainerCallback):
    """Times an epoch from the end of its first step, which leaves out the saving of weights."""

    def on_batch(self, trainer: Any, *batch: Any, **_: Any) -> None:
        if trainer._batches_in_epoch_completed == 1:
            self.start = perf_counter()

    def on_epoch(self, trainer: Any, metrics: dict[str, Any], **_: Any) -> None:
        steps = len(trainer.data_loader)
        metrics["epoch_seconds"] = (perf_counter() - self.start) * steps / (steps - 1)


def write_laptop_sized(path: Path) -> None:
    """The sample's sentences are half as long as 14lap's, so each is followed by the one before."""
    records = records_of(REVIEWS)
    longer = (
        record | {"text": f"{record['text']} {records[index - 1]['text']}"}
        for index, record in enumerate(records)
    )
    lines = map(json.dumps, islice(cycle(longer), LAPTOP_SENTENCES))
    path.write_text("\n".join(lines), encoding="utf-8")


def print_rates(encoder: str, scratch: Path, device: str) -> None:
    data, run = scratch / "timed.jsonl", scratch / "timed"
    write_laptop_sized(data)
    settings = {
        "train_data_path": str(data),
        "validation_data_path": None,
        "dataset_reader.split_sentences": False,
        "model.encoder.model_name": encoder,
        "trainer": {"cuda_device": cuda_number(device), "num_epochs": 3, "checkpointer": None},
        "trainer.callbacks": [{"type": "stopwatch"}],
    }
    train_model(read_config(config_path("bert"), json.dumps(settings)), run)
    seconds = json.loads((run / "metrics.json").read_bytes())["epoch_seconds"]
    texts = [text_of(record) for record in records_of(data)]
    predictor = load_predictor(run / "model.tar.gz", device)
    for _ in ("warming up", "timed"):
        start = perf_counter()
        predictor.predict_batch_json([{"text": text} for text in texts])
    ours = {"train": len(texts) / seconds, "predict": len(texts) / (perf_counter() - start)}
    print(f"\nAn epoch the size of 14lap's takes {seconds:.1f} s.\n")
    print("Sentences a second    Ours  Baseline  Ratio")
    for job, plain in baseline.measure(texts, encoder, device).items():
        print(f"{job:<18}{ours[job]:8.0f}{plain:10.0f}{ours[job] / plain:7.1f}")


def check(device: str, scratch: Path) -> None:
    number = cuda_number(device)
    if number < 0:
        print("This is a rehearsal on the CPU, with a small encoder. It says nothing of any GPU.")
    else:
        print(f"{torch.cuda.get_device_name(number)}, torch {torch.__version__}")
    small = random_bert(scratch / "small", SMALL)
    for name, data, metric, precision in RUNS:
        settings = {
            "train_data_path": str(data),
            "validation_data_path": str(data),
            "model.precision": precision,
            "trainer": {"cuda_device": number, "num_epochs": EPOCHS},
            "trainer.optimizer": {"lr": 3e-3, "encoder_lr": 3e-3},
        }
        if name != "sarcasm_crf":
            settings["model.encoder"] = {
                "model_name": small,
                "train_embeddings": True,
                "frozen_share": 0,
            }
        check_recovery(name, scratch / name, settings)
        check_score(name, scratch / name / "model.tar.gz", data, metric, device)
        check_answers(name, scratch / name / "model.tar.gz", data, device)
    print_rates(small if number < 0 else random_bert(scratch / "base", {}), scratch, device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N, or cpu for a rehearsal")
    device = parser.parse_args().device
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            check(device, Path(scratch))
    except (CheckError, InputError) as error:
        sys.exit(f"gpu-check failed: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"gpu-check failed: {error}\n{error.stderr}")


if __name__ == "__main__":
    main()
