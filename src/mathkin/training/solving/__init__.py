"""Train solvers, and run the GSF paper's experiments."""
