import pytest
from pydantic import ValidationError

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.minecraft.blueprint import operations
from bobcrew.workshops.minecraft.design import dwellings, parametric
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.minecraft.placement.job import reports


def test_the_most_corners_of_a_sheet():
    corners = [(x, x * x, 0) for x in range(operations.MAX_CORNERS + 1)]
    operations.Sheet(points=corners[:-1], block="stone")
    with pytest.raises(ValidationError, match=f"at most {operations.MAX_CORNERS}"):
        operations.Sheet(points=corners, block="stone")


@pytest.mark.parametrize("kind", ["house", "cottage"])
def test_a_floor_past_the_most_is_declined(kind):
    with pytest.raises(BadInput, match=f"not {dwellings.MAX_FLOORS + 1}"):
        parametric.design(Wish(kind=kind, floors=dwellings.MAX_FLOORS + 1))


@pytest.mark.slow
def test_only_a_few_differences_are_listed(bob, rcon):
    rcon.game.before = lambda command: "" if command.startswith(("fill", "setblock")) else None
    ran = bob("mc", "build", "a 2x2x2 cube", "--at", "0,70,0", "--rcon", rcon.address, code=1)
    assert (ran["failed"], len(ran["differences"])) == (8, reports.EXAMPLES)
