"""The one speed benchmark: every feature through Python, the command line and HTTP, beside its peers."""
