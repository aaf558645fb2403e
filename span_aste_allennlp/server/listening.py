"""Runs the app on uvicorn."""

import logging
import os
import socket
from collections.abc import Callable

import uvicorn

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.server.app import create_app

_log = logging.getLogger(__name__)
_STOP_SECONDS = 600  # a client that never reads its answer must not keep the server up for ever


def serve(load: Callable[[], Extractor], host: str, port: int) -> None:
    """Serve until SIGINT or SIGTERM, and then finish the requests that were accepted."""
    # Bound first, so that a taken port shows before the wait for the model.
    with _bound(host, port) as listener:
        extractor = load()
        list(extractor.extract(["The first call is slow."]))
        config = uvicorn.Config(
            create_app(extractor),
            access_log=False,  # an address may hold a text
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        listener.listen(config.backlog)
        name = f"[{host}]" if ":" in host else host
        _log.info("serving on http://%s:%d", name, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Unless TCP is named, asyncio leaves Nagle's algorithm on, and each answer takes 40 ms more.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # on Windows this would let two servers share the port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise InputError(
            f"cannot listen on {host}, port {port} ({error}); choose another --port or --host"
        ) from None
    return listener
