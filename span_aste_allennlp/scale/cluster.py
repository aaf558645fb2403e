"""Starts a private Ray on this machine, or joins a cluster."""

import logging
import os
import secrets
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from span_aste_allennlp.errors import InputError

_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
_OBJECT_STORE_BYTES = 100_000_000  # only the names of files pass through it


@contextmanager
def connected(
    address: str | None, local_cores: int | None = None, wants_gpus: bool = False
) -> Iterator[None]:
    """Enter this before anything imports Ray, which reads its environment only once."""
    environment = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # At the usual level, every Ray Data job prints a false alarm about restarting its actors.
        "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal"),
    }
    if address is None:
        environment |= {
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, this keeps Ray on loopback
            # Whoever can reach Ray can run code in it, and a machine may have other users.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }
    with patch.dict(os.environ, environment):
        import ray

        on_sigterm = signal.getsignal(signal.SIGTERM)
        try:
            if address is None:
                _start(local_cores, wants_gpus)
            else:
                _join(address)
            signal.signal(signal.SIGTERM, on_sigterm)  # Ray's own gives another exit status
            yield
        finally:
            ray.shutdown()


def _start(cores: int | None, wants_gpus: bool) -> None:
    import ray

    # Even with the dashboard and usage statistics off, Ray's API server asks three cloud metadata
    # addresses where it is running. No setting stops that, and the job has no use for the server.
    with (
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        ray.init(
            "local",
            num_cpus=cores,
            num_gpus=None if wants_gpus else 0,
            resources={"TPU": 0},  # describing a TPU is another metadata look-up
            include_dashboard=False,
            object_store_memory=_OBJECT_STORE_BYTES,
            **_QUIET,
        )


def _join(address: str) -> None:
    import ray
    from ray.exceptions import RayError

    if "://" in address:
        raise InputError("Ray Data cannot run through a ray:// or http:// address; give HOST:PORT")
    try:
        ray.init(address, **_QUIET)
    except (ConnectionError, ValueError, RayError) as error:
        raise InputError(
            f"cannot join Ray at {address} ({error}); run this on one of the cluster's machines, "
            "or leave --address out to use this one alone"
        ) from None
