"""The files of a model folder."""

from pathlib import Path

SHIPPED = Path(__file__).parent / "shipped"

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
DECODER_START = "decoder-start.onnx"
DECODER_STEP = "decoder-step.onnx"
HEADS = "heads.onnx"
REST = "rest.safetensors"  # weights that the graphs' optimiser merged or folded away; only training reads it
CENTRE = "centre.json"
TOPICS = "topics.npz"
CALIBRATION = "calibration.json"

GRAPHS = (ENCODER, DECODER_START, DECODER_STEP, HEADS)
