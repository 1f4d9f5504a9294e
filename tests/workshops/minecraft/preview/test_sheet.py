import numpy as np
import pytest

from bobcrew.workshops.minecraft import formats
from bobcrew.workshops.minecraft.preview import sheet
from support import tools
from support.pictures import grid, lime, pixels, red, room

SCHEMATICS = tools.ROOT.parent / "shared" / "schematics"


@pytest.fixture
def small_views(monkeypatch):
    for name, size in {
        "FRONT": (200, 200),
        "SMALL": (160, 160),
        "SLENDER": (160, 180),
        "THUMBNAIL": (100, 100),
    }.items():
        monkeypatch.setattr(sheet, name, size)


def test_the_back_is_beside_the_front(small_views):
    picture = pixels(sheet.png(grid((4, 4, 4), ("stone", np.s_[:]), ("lime_wool", np.s_[1:3, 1:3, 0]))))
    assert np.nonzero(lime(picture))[1].min() > picture.shape[1] / 2
    assert not red(picture).any()


@pytest.mark.parametrize(("height", "beside"), [(14, False), (15, True)])
def test_the_inside_is_under_the_back_unless_the_build_is_slender(small_views, height, beside):
    picture = pixels(sheet.png(room(("lime_wool", np.s_[1:-1, 0, 1:-1]), size=(7, height, 7))))
    assert np.nonzero(lime(picture))[1].min() > picture.shape[1] / 2
    assert (picture.shape[0] <= 200 + 34) == beside


@pytest.mark.slow
@pytest.mark.parametrize("size", [(60, 6, 60), (30, 30, 30), (30, 60, 30), (30, 61, 30), (8, 200, 8)])
def test_no_shape_gives_a_picture_past_the_stated_size(size):
    height, width, _ = pixels(sheet.png(room(size=size))).shape
    assert (width <= 1700, height <= 1268, max(width, height) > 1000) == (True, True, True), (width, height)


def test_air_gives_a_picture_with_only_a_caption(small_views):
    picture = pixels(sheet.png(grid((2, 2, 2))))
    assert picture[:-34].min() > 150 > picture[-34:].min()


def test_a_contact_sheet_has_two_sides_and_a_label_of_each_build(small_views):
    marked = grid((3, 3, 3), ("stone", np.s_[:]), ("lime_wool", np.s_[1, 1, 0]))
    labels = ["house", "long " * 500, "two\nlines", "\u57ce \udc80", "last"]
    picture = pixels(sheet.contact((label, marked) for label in labels))
    assert picture.shape == (2 * 134, sheet.CONTACT_COLUMNS * 200, 3)
    for index in range(len(labels) + 1):
        row, column = divmod(index, sheet.CONTACT_COLUMNS)
        entry = picture[row * 134 : (row + 1) * 134, column * 200 : (column + 1) * 200]
        shown = (lime(entry[:100, :100]).any(), lime(entry[:100, 100:]).any(), entry[100:].min() < 150)
        assert shown == (False, index < len(labels), index < len(labels))


@pytest.mark.slow
@pytest.mark.skipif(not SCHEMATICS.exists(), reason="the shared schematics are not here")
def test_a_players_house_at_full_size():
    picture = pixels(sheet.png(formats.read(SCHEMATICS / "smallhouse1.schem").grid))
    assert 1200 < picture.shape[1] <= sheet.FRONT[0] + sheet.SMALL[0]
    assert red(picture[650:, -600:]).sum() > 10 * red(picture[:600, -600:]).sum() + 5000
