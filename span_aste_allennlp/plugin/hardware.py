"""Making the most of the machine: its device, its number formats and its allocator."""

import ctypes
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.encoders import WordEncoder

PRECISIONS = ("auto", "float32", "bfloat16", "float16")
_VOLTA, _AMPERE = 7, 8  # the first GPUs with fast float16, and with bfloat16
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def cuda_number(device: str | None) -> int:
    """AllenNLP's number for a device, which is -1 for the CPU. None takes a GPU if there is one."""
    if device is None:
        return 0 if torch.cuda.is_available() else -1
    if device == "cpu":
        return -1
    if not (named := re.fullmatch(r"cuda(?::([0-9]+))?", str(device))):
        raise InputError(f"unknown device {device!r}; use cpu, cuda, or cuda:N for GPU number N")
    number, count = int(named[1] or 0), torch.cuda.device_count()
    if not torch.cuda.is_available():
        cause = "finds no GPU" if torch.backends.cuda.is_built() else "was built without CUDA"
        raise InputError(f"the device {device} can't be used: torch {cause}; choose the CPU")
    if number >= count:
        raise InputError(f"the device {device} can't be used: the last GPU is cuda:{count - 1}")
    return number


def device_name(number: int | None) -> str | None:
    """The reverse of `cuda_number`."""
    if number is None:
        return None
    return "cpu" if number < 0 else f"cuda:{number}"


def number_format(precision: str, device: torch.device) -> torch.dtype:
    """`auto` takes 16 bits only where the hardware has them, since emulating them is slow."""
    if precision not in PRECISIONS:
        raise InputError(f"unknown precision {precision!r}; use one of {', '.join(PRECISIONS)}")
    if precision != "auto":
        return getattr(torch, precision)
    if device.type != "cuda":
        return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    generation, _ = torch.cuda.get_device_capability(device)
    if generation >= _AMPERE:
        return torch.bfloat16
    return torch.float16 if generation >= _VOLTA else torch.float32


def scoring_batch_size(number: int) -> int:
    """Sentences a batch where nothing is learned, so that the size changes only the speed."""
    gibibytes = 0 if number < 0 else torch.cuda.get_device_properties(number).total_memory >> 30
    return min(max(32, 4 * gibibytes), 256)


@contextmanager
def one_core_a_batch() -> Iterator[int]:
    """Gives the number of batches to run at once. That beats sharing each among all cores."""
    cores = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield cores
    finally:
        torch.set_num_threads(cores)


def keep_freed_memory() -> None:
    """glibc hands each freed tensor back to the kernel, and every batch pays to fault it in again.

    This affects the whole process, so only training and the commands call it, on a CPU.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)


def set_precision(encoder: WordEncoder, precision: str) -> None:
    encoder.precision = number_format(precision, next(encoder.parameters()).device)


def shorten_weights(encoder: WordEncoder, precision: str, for_training: bool) -> None:
    """On a CPU, cast the encoder's matrices to bfloat16 once, as autocast would for every batch.

    Prediction casts the embeddings and norms too, which saves the casts between layers.
    """
    kinds = (nn.Linear,) if for_training else (nn.Linear, nn.Embedding, nn.LayerNorm)
    device = next(encoder.parameters()).device
    if device.type == "cpu" and number_format(precision, device) == torch.bfloat16:
        for module in encoder.modules():
            if isinstance(module, kinds):
                module.bfloat16()
