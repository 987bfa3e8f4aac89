"""The same word problem in fresh numbers."""
