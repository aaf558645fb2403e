"""The job: check and cut the shards, then extract from the parts on a pool of workers."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import ray
import ray.data
from ray.exceptions import RayError
from tqdm import tqdm

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.scale.parts import Parts
from span_aste_allennlp.scale.worker import PartExtractor, Settings, split_shard

_log = logging.getLogger(__name__)


def run_job(shards: Sequence[Path], parts: Parts, settings: Settings, workers: int | None) -> None:
    """Fill `parts.finished`. By default there are as many workers as fit in the cluster."""
    cores = int(ray.cluster_resources().get("CPU", 0))
    workers = workers or cores // settings.cores
    if not workers:
        raise InputError(
            f"Ray has {cores} cores and a worker needs {settings.cores}; lower --cores, "
            "or give --workers if the cluster grows on demand"
        )
    try:
        names = _split(shards, parts)
        _extract(names, parts, settings, min(workers, len(names)))
    except RayError as error:
        raise OSError(
            f"Ray gave up ({type(error).__name__}); if memory ran out, lower --workers or "
            "--part-size; on a cluster, check that every machine has this package"
        ) from None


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


def _extract(names: list[str], parts: Parts, settings: Settings, workers: int) -> None:
    _quieten_ray_data()
    reports = ray.data.from_items(names, override_num_blocks=len(names)).map_batches(
        PartExtractor,
        fn_constructor_args=(parts, settings),
        batch_size=1,
        # With more in flight, the last parts would wait for a busy worker while others idle.
        compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
        num_cpus=settings.cores,
    )
    records = bad = 0
    seconds_apart = 0.2 if sys.stderr.isatty() else 5
    for report in tqdm(
        reports.iter_rows(), total=len(names), unit=" parts", delay=1, mininterval=seconds_apart
    ):
        if report["failure"]:
            raise (InputError if report["is_input_error"] else OSError)(report["failure"])
        records += report["records"]
        bad += report["bad"]
    if bad:
        _log.warning('%d of %d records were bad; each has an "error" instead', bad, records)


def _quieten_ray_data() -> None:
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
