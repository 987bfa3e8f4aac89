"""What the solver can tell about the exercises that a task chooses among."""

from mathkin.exercise import Exercise
from mathkin.model import ModelSource
from mathkin.solver import Solution, solve
from mathkin.teaching.auditing import examined, solving_model
from mathkin.teaching.working import Method, method_of


class Worker:
    """Solves each text once, and only when asked."""

    def __init__(self, model: ModelSource) -> None:
        self._model = solving_model(model)
        self._solutions: dict[tuple[str, ...], Solution] = {}
        self._doubts: dict[str, bool] = {}

    def solution(self, exercise: Exercise) -> Solution:
        """Return what `solve` does."""
        text = (exercise.stem, *exercise.options)
        if text not in self._solutions:
            self._solutions[text] = solve(exercise, model=self._model)
        return self._solutions[text]

    def method(self, exercise: Exercise) -> Method | None:
        """Return how an exercise is worked, where that is known."""
        return method_of(exercise, self.solution(exercise))

    def doubts_key(self, exercise: Exercise) -> bool:
        """Tell whether an audit would list an exercise of the bank for its working or its options."""
        if exercise.id not in self._doubts:
            finding = exercise.answer.strip() and examined(exercise, self.solution(exercise), [], "en")
            self._doubts[exercise.id] = bool(finding)
        return self._doubts[exercise.id]
