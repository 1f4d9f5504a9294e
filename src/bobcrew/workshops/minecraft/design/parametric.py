"""The designer that needs no model: the same wish and seed always give the same blueprint."""

from bobcrew.workshops.minecraft.blueprint import Blueprint
from bobcrew.workshops.minecraft.design import castle, house, styles, tower
from bobcrew.workshops.minecraft.design.sketch import Sketch
from bobcrew.workshops.minecraft.design.wishes import DEFAULT_MATERIAL, Wish, cannot_build, check, measures
from bobcrew.workshops.protocol import Declined

_DESIGNS = {"house": house.design, "tower": tower.design, "castle": castle.design}


def design(wish: Wish, seed: int = 0) -> Blueprint:
    if wish.kind is None:
        raise Declined(f"{cannot_build(wish)} Ask for one of those.")
    check(wish, wish.kind)
    sketch = Sketch()
    _DESIGNS[wish.kind](sketch, measures(wish, wish.kind))
    material = wish.material or DEFAULT_MATERIAL[wish.kind]
    palette = styles.palette(material, roof=wish.roof, flag=wish.flag, plastered=wish.kind != "house")
    return Blueprint(name=wish.kind, seed=seed, palette=palette, steps=sketch.steps)
