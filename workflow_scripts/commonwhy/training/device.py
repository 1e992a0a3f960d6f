"""Where a model runs, and in which precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from commonwhy.errors import UserError
from commonwhy.training.settings import Hardware


@dataclass(frozen=True)
class Device:
    torch_device: torch.device
    bf16: bool

    @property
    def is_gpu(self) -> bool:
        return self.torch_device.type == "cuda"

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.torch_device.type, torch.bfloat16, enabled=self.bf16)

    @contextmanager
    def inference(self, model: nn.Module) -> Iterator[None]:
        model.to(self.torch_device).eval()
        with torch.no_grad(), self.autocast():
            yield

    def __str__(self) -> str:
        name = torch.cuda.get_device_name() if self.is_gpu else f"CPU ({torch.get_num_threads()} threads)"
        return f"{name}, {'bf16' if self.bf16 else 'fp32'}"


def choose_device(hardware: Hardware) -> Device:
    """The GPU if there is one, and mixed precision wherever the processor computes bf16 natively."""
    gpu = hardware.device != "cpu" and torch.cuda.is_available()
    if hardware.device == "gpu" and not gpu:
        raise UserError("these settings need a GPU, and torch finds none: use --config preset=cpu")
    if gpu:
        # cuDNN's attention builds a plan for each new shape, and nearly every batch of ours has one.
        torch.backends.cuda.enable_cudnn_sdp(False)
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    bf16 = native if hardware.precision == "auto" else hardware.precision == "bf16"
    if not bf16:
        # oneDNN keeps a kernel for each new shape. They lie strewn over the heap, which then keeps growing.
        # In fp32 it runs no matrix product, so making them anew costs nothing.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    return Device(torch.device("cuda" if gpu else "cpu"), bf16)


def send(values: Any, to: nn.Module | Tensor, dtype: torch.dtype = torch.long) -> Tensor:
    """Host values as a tensor beside a model or another tensor, without waiting for the device."""
    device = to.device if isinstance(to, Tensor) else next(to.parameters()).device
    return torch.as_tensor(values, dtype=dtype).to(device, non_blocking=True)
