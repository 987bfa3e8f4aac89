"""What the settings of every kind of run have in common."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from mathkin.training.schedule import Schedule


@dataclass(frozen=True, kw_only=True)
class Adjustable:
    """Settings with a schedule, whose own settings are named as if they were theirs."""

    schedule: Schedule

    def but(self, **changes: Any) -> Self:  # noqa: ANN401
        """Return these settings with some changed. None changes nothing, and epochs replace any steps."""
        given = {name: value for name, value in changes.items() if value is not None}
        timing = {item.name: given.pop(item.name) for item in fields(Schedule) if item.name in given}
        if "epochs" in timing:
            timing.setdefault("steps", None)
        return replace(self, **{"schedule": replace(self.schedule, **timing)} | given)

    def flat(self) -> dict[str, Any]:
        """Return every setting by its name."""
        named = asdict(self)
        schedule: dict[str, Any] = named.pop("schedule")
        return named | schedule
