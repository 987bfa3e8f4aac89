"""Masked-language pre-training on a bank's own text: ExerciseBERT's BERT_Edu (section 3.1)."""
