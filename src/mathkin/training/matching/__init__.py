"""ExerciseBERT (Huang and Li, 2021): from a bank, through labelled pairs, to a model that ranks by pairs."""
