"""Open graphs in ONNX Runtime, with its telemetry off."""

import os
from pathlib import Path
from typing import TypeAlias

from mathkin.errors import ModelError

# Official builds report usage to Microsoft and store a device id, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()

Session: TypeAlias = onnxruntime.InferenceSession
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # fused, these take a sixth of the encoder's time


def open_session(path: Path, threads: int) -> Session:
    """Load a graph to run on the processor."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # shapes change on every call, so planning for them is wasted
    # Threads left spinning after one graph's run would take the next one's core.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # x86 processors without VNNI overflow on signed weights; this has them, and only them, use unsigned ones.
    options.add_session_config_entry("session.x64quantprecision", "1")
    try:
        return Session(path, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"Cannot load {path}: {error}") from error
