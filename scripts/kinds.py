"""Writes docs/minecraft/kinds.md and draws its picture. Run it after adding or changing a kind of build."""

from collections.abc import Iterator
from pathlib import Path

from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.design import dwellings, groups, kinds, parametric
from bobcrew.workshops.minecraft.design.kinds import village
from bobcrew.workshops.minecraft.design.kinds.kind import Kind
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.minecraft.preview import sheet
from bobcrew.workshops.minecraft.voxels import Grid

DOCS = Path(__file__).parent.parent / "docs" / "minecraft"
PAGE = """\
# Kinds of Minecraft build

Bob designs these with no model. The same prompt and `--seed` give the same build, and most kinds vary with the seed.
`python scripts/kinds.py` writes this page and its picture.

![Every kind and variant, from the front and from the back](kinds.jpg)

## Words and sizes

A size is width x height x depth in blocks, and covers the whole build, with its eaves, flags and ground. A stated size
is met exactly. One outside the limits is declined, with the range; some kinds narrow it by their other measures, as a
house of several floors needs 4 blocks of height for each and 4 more. The entrance faces south.

| kind | words | variants | default | width | height | depth | also takes |
| --- | --- | --- | --- | --- | --- | --- | --- |
{sizes}

## What each has

| kind | features |
| --- | --- |
{features}

A house or a cottage has up to {floors} floors, joined by stairs where a flight fits and by a ladder elsewhere.

## Several at once

"Three huts" or "five oak trees" gives up to {count} of a kind, in rows, each at the stated size. Buildings are
joined by a path. The boxes around them may hold {volume:,} cells in all, so fewer of a very large build fit. Each is
designed anew until the blueprint's limit on steps is reached, and after that the designs return.

A village has {houses[0]} to {houses[1]} houses. Where there is room, it gets a church from {church} houses and a barn
from {barn}, unless the prompt says otherwise.
Its houses shrink to fit a stated size, and a number that cannot fit is declined, with the most that can.
"""


def page() -> str:
    every = kinds.every().values()
    return PAGE.format(
        sizes="\n".join(map(_row, every)),
        features="\n".join(f"| {kind.name} | {kind.features} |" for kind in every),
        floors=dwellings.MAX_FLOORS,
        count=groups.MAX_COUNT,
        volume=groups.MAX_VOLUME,
        houses=village.HOUSES,
        church=village.CHURCH_FROM,
        barn=village.BARN_FROM,
    )


def _row(kind: Kind) -> str:
    usual = kinds.measures(Wish(kind=kind.name), kind.name)
    height = usual.height or _built(Wish(kind=kind.name)).size[1]
    cells = (
        kind.name,
        ", ".join(kind.nouns),
        ", ".join(words[0] for words in kind.variants.values()),
        f"{usual.width} x {height} x {usual.depth}",
        *(f"{least} to {most}" for least, most in (kind.widths, kind.heights, kind.depths)),
        ", ".join(sorted(kind.takes)),
    )
    return f"| {' | '.join(cells)} |"


def _built(wish: Wish) -> Grid:
    return compile_blueprint(parametric.design(wish))


def _builds() -> Iterator[tuple[str, Grid]]:
    for kind in kinds.every().values():
        for variant in [*kind.variants] or [None]:
            word = kind.variants[variant][0] if variant else kind.name
            label = kind.name if word == kind.name else f"{kind.name}: {word}"
            yield label, _built(Wish(kind=kind.name, variant=variant))


if __name__ == "__main__":
    (DOCS / "kinds.md").write_text(page(), encoding="utf-8")
    (DOCS / "kinds.jpg").write_bytes(sheet.contact(_builds()))
