"""Open graphs in ONNX Runtime, with its telemetry off."""

import os
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from mathkin.errors import ModelError

# Official builds report usage to Microsoft and store a device id, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()

Session: TypeAlias = onnxruntime.InferenceSession
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # fused, these take a sixth of the encoder's time
_PROVIDERS = ["CPUExecutionProvider"]
_PRODUCT = bytes.fromhex(  # the ONNX graph y = MatMulInteger(uint8 a, int8 b)
    "08073a400a1a0a01610a0162120179220d4d61744d756c496e74656765723a001201675a090a016112040a0208025a090a01"
    "6212040a02080362090a017912040a02080642040a00100d"
)


def open_session(path: Path, threads: int) -> Session:
    """Load a graph to run on the processor."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # shapes change on every call, so planning for them is wasted
    # Threads left spinning after one graph's run would take the next one's core.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if signed_products_overflow():  # Weights are then made unsigned, which is exact but slower.
        options.add_session_config_entry("session.x64quantprecision", "1")
    try:
        return Session(path, options, providers=_PROVIDERS, disabled_optimizers=_SLOWER_FUSED)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"Cannot load {path}: {error}") from error


@cache
def signed_products_overflow() -> bool:
    """Try whether this processor sums 8-bit products in 16 bits, as x86 ones without VNNI do."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    a, b = np.full((16, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    [product] = Session(_PRODUCT, options, providers=_PROVIDERS).run(None, {"a": a, "b": b})
    return not np.array_equal(product, a.astype(np.int32) @ b)
