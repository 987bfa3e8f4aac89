"""Layers over stored vectors and wording: a model's topic layer, and a bank's own adaptation."""
