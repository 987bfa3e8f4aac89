"""Choose the unit that is written after a result. None is better than a wrong one."""

from mathkin.solver.network.candidates import Candidate
from mathkin.solver.reading.amounts import raised
from mathkin.solver.reading.story import Story
from mathkin.solver.writing import rate_spelling, spelling
from mathkin.text.asking import POWER_OF_LENGTH, as_meant, asked_dimension
from mathkin.text.cues import cues
from mathkin.text.expression import Expression
from mathkin.text.units import Unit

ASKS_BARE_NUMBER = cues(
    r"(?:的多少|(?:商|(?<![面体容])积|[个的]数)(?:[是为=]|等于)(?:多少|几|_+|\( ?\))?)\W*$"
)

_ASKS_SPEED = cues(r"速度|\bspeed\b|how fast")


def named_unit(unit: Unit | None, story: Story) -> str | None:
    """Spell a unit that was read in the problem, if it is truly one."""
    return spelling(unit and as_meant(unit, story.units.original))


def step_unit(step: Expression, candidate: Candidate, story: Story) -> str | None:
    """Return the unit of a part of the working."""
    unit = candidate.dimensions.unit(step)
    return rate_spelling(unit and as_meant(unit, story.text), candidate.dimensions.per(step))


def derived_unit(candidate: Candidate, story: Story) -> str | None:
    """Return the unit that follows from the working, where the question names none and does not belie it."""
    expression = candidate.expression
    unit = candidate.dimensions.unit(expression)
    unit = unit and as_meant(unit, story.text)
    if unit is None or ASKS_BARE_NUMBER.search(story.question):
        return None
    if _ASKS_SPEED.search(story.question):
        per = candidate.dimensions.per(expression)
        return rate_spelling(unit, per) if per else None
    asked = asked_dimension(story.question)
    if asked is None or any(sense.dimension == asked for sense in unit.senses):
        return None if unit.indivisible and expression.value.denominator > 1 else spelling(unit)
    # In the 6 × 6 × 6 of a cube's surface, nothing but the question tells the faces from the edges.
    sizes = {given.unit for given in story.givens if given.unit and given.unit.dimension in POWER_OF_LENGTH}
    if asked in POWER_OF_LENGTH and unit.dimension in POWER_OF_LENGTH and len(sizes) == 1:
        [size] = sizes
        return spelling(raised(size.spelling, POWER_OF_LENGTH[asked])) if size.dimension == "length" else None
    return None
