"""The recipe of the shipped model: from a public encoder to a model folder, in stages that resume."""
