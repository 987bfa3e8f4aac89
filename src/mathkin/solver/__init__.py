"""Solve word problems and worksheet items, with working and an honest confidence."""

from mathkin.solver.api import solve, solve_each, solve_many
from mathkin.solver.solution import Alternative, Solution, Step

__all__ = ["Alternative", "Solution", "Step", "solve", "solve_each", "solve_many"]
