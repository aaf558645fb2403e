"""The job: check and cut the shards, then extract from the parts on a pool of workers."""

import logging
import math
import pickle
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import ray
import ray.data
from ray.exceptions import RayError

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.jobs.progress import note_bad_records, progress_bar
from span_aste_allennlp.scale.parts import Parts
from span_aste_allennlp.scale.worker import PartExtractor, Settings, split_shard


def run_job(
    shards: Sequence[Path],
    parts: Parts,
    settings: Settings,
    workers: int | None,
    on_progress: Callable[[], None],
) -> None:
    """Finish every part. `on_progress` is called whenever one more is safe on the disk."""
    workers, gpu_share = plan_workers(ray.cluster_resources(), settings, workers)
    try:
        names = _split(shards, parts)
        left = parts.unfinished(names)
        with progress_bar(len(names), "parts", len(names) - len(left)) as bar:
            for _ in _extract(left, parts, settings, min(workers, len(left)), gpu_share):
                on_progress()
                bar.update()
    except RayError as error:
        raise OSError(
            f"Ray gave up ({type(error).__name__}); if memory ran out, lower --workers or "
            "--part-size; on a cluster, check that every machine has this package"
        ) from None
    note_bad_records(*map(sum, zip(*map(parts.counts, names), strict=True)))


def plan_workers(
    resources: dict[str, float], settings: Settings, workers: int | None
) -> tuple[int, float]:
    """The number of workers, by default as many as fit, and the share of a GPU that each gets."""
    cores, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    fitting = cores // settings.cores
    if not (workers or fitting):
        raise InputError(
            f"Ray has {cores} cores and a worker needs {settings.cores}; lower --cores, "
            "or give --workers if the cluster grows on demand"
        )
    if settings.device == "cpu":
        return workers or fitting, 0
    if not gpus:
        raise InputError("Ray finds no GPU; check the driver with nvidia-smi, or use --device cpu")
    workers = workers or min(fitting, gpus)
    return workers, 1 / math.ceil(workers / gpus)


def _split(shards: Sequence[Path], parts: Parts) -> list[str]:
    split = ray.remote(split_shard)
    names = []
    for task in [split.remote(parts, shard, number) for number, shard in enumerate(shards)]:
        outcome = ray.get(task)
        if isinstance(outcome, Exception):
            raise outcome
        names += outcome
    if not names:
        raise InputError("the shards hold no records; check that they were exported whole")
    return names


def _extract(
    names: list[str], parts: Parts, settings: Settings, workers: int, gpu_share: float
) -> Iterator[None]:
    """Yields as each part is finished."""
    if not names:
        return
    _quieten_ray_data()
    reports = ray.data.from_items(names, override_num_blocks=len(names)).map_batches(
        PartExtractor,
        fn_constructor_args=(parts, settings),
        batch_size=1,
        # With more in flight, the last parts would wait for a busy worker while others idle.
        compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
        num_cpus=settings.cores,
        num_gpus=gpu_share,
    )
    for report in reports.iter_rows():
        if report["failure"]:
            raise pickle.loads(report["failure"])
        yield


def _quieten_ray_data() -> None:
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
