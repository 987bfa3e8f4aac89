"""One encoder that carries a decoder and the similarity heads."""

from mathkin.training.networks.decoder import Decoder
from mathkin.training.networks.joint import JointNetwork, padded
from mathkin.training.networks.similarity import SimilarityHeads

__all__ = ["Decoder", "JointNetwork", "SimilarityHeads", "padded"]
