import numpy as np
import pytest

from bobcrew.workshops.minecraft import turning
from bobcrew.workshops.minecraft.preview import isometric, scene
from bobcrew.workshops.minecraft.preview.scene import Scene
from support.pictures import grid, lime, pixels, red, room

ALL = np.s_[:]
ROOM = (240, 240)


def drawn(build, *, turn=0, cutaway=False):
    seen = Scene.of(build).cropped().turned(turn)
    drawing = (isometric.opened(seen, ROOM) if cutaway else None) or isometric.whole(seen, ROOM)
    picture = isometric.sky(drawing.size)
    picture.paste(drawing, mask=drawing)
    return pixels(isometric.encoded(picture))


def test_each_turn_looks_from_the_next_corner():
    east = grid((5, 5, 5), ("stone", ALL), ("lime_wool", np.s_[4, 2, 2]))
    assert [lime(drawn(east, turn=turn)).any() for turn in (0, 1, 2, 3, -1)] == [True, True, False, False, False]


@pytest.mark.parametrize("turn", [1, 2, 3])
def test_turning_the_camera_shows_what_turning_the_blocks_does(turn):
    states = ["quartz_stairs[facing=east,shape=inner_left]", "iron_door[facing=south,open=true,hinge=right]"]
    states += ["wall_torch[facing=west]", "glass_pane[north=true,east=false,south=false,west=false]"]
    build = grid((7, 1, 2), *((state, np.s_[2 * x, 0, x % 2]) for x, state in enumerate(states)))
    # The grain on a top may lie the other way.
    assert abs(drawn(build, turn=turn) - drawn(turning.turned(build, turn))).max() < 60


@pytest.mark.parametrize(
    ("cover", "shows"), [("glass", True), ("water", True), ("barrier", True), ("stone", False), ("oak_planks", False)]
)
def test_what_is_behind_glass_and_water_shows(cover, shows):
    one, other = (drawn(grid((3, 3, 3), (cover, ALL), (core, np.s_[1, 1, 1]))) for core in ("red_wool", "white_wool"))
    assert (abs(one - other).max() > 20) == shows


def test_a_body_of_water_has_no_surfaces_within():
    def opacities(size):
        alpha = np.asarray(isometric.whole(Scene.of(grid(size, ("water", ALL))), (900, 900)))[..., 3]
        return set(np.unique(alpha).tolist())

    assert opacities((3, 3, 3)) == opacities((1, 1, 1))
    assert len(opacities((1, 1, 1))) == 2


def test_a_post_casts_a_shadow_and_a_glass_one_does_not():
    def floor_in_shade(post):
        picture = drawn(grid((7, 4, 7), ("lime_concrete", np.s_[:, 0]), (post, np.s_[2, 1:, 5])))
        return np.count_nonzero(lime(picture) & (picture[..., 1] > 135) & (picture[..., 1] < 155))

    assert floor_in_shade("stone") > floor_in_shade("glass") + 150


def test_the_cutaway_shows_what_is_on_every_storey_and_marks_the_cut():
    storeys = [("stone", np.s_[:, y]) for y in (5, 10)]
    for floor in (1, 6, 11):
        house = room(*storeys, ("lime_carpet", np.s_[2:7, floor, 2:7]), size=(9, 16, 9))
        assert lime(cut := drawn(house, cutaway=True)).sum() > 30
    assert red(cut).any()
    assert not (lime(whole := drawn(house)) | red(whole)).any()


def test_what_has_no_inside_is_not_cut():
    solid = grid((4, 4, 4), ("stone", ALL))
    assert isometric.opened(Scene.of(solid), ROOM) is None


@pytest.mark.parametrize(
    ("size", "block"),
    [
        ((1, 1, 1), "stone"),
        ((3, 3, 3), "cave_air"),
        ((1, 256, 1), "stone"),
        ((9000, 1, 1), "stone"),
        ((1, 1, 1), "ladder"),
    ],
)
def test_any_grid_gives_a_picture_of_bounded_size(size, block, monkeypatch):
    monkeypatch.setattr(isometric, "MAX_CANVAS_PIXELS", 100_000)
    picture = drawn(grid(size, (block, ALL)), cutaway=True)
    assert max(picture.shape) <= max(ROOM)
    assert (picture.min() < 130) == (block != "cave_air")


@pytest.mark.parametrize(("limit", "needed"), [("MAX_EXPOSED", 37), ("MAX_CANVAS_PIXELS", 36 * 32)])
def test_blocks_are_merged_only_past_a_limit(monkeypatch, limit, needed):
    speck = grid((4, 4, 4), ("stone", ALL), ("lime_wool", np.s_[2, 3, 2]))
    monkeypatch.setattr(isometric, limit, needed)
    assert lime(drawn(speck)).any()
    monkeypatch.setattr(isometric, limit, needed - 1)
    assert not lime(drawn(speck)).any()


def test_merging_keeps_a_thin_wall():
    for x in range(5):
        halved = Scene.of(grid((5, 3, 3), ("poppy", ALL), ("stone", np.s_[x]))).halved()
        assert halved.each(lambda look: look.fills)[:, :, x // 2].all()


def test_rare_states_are_drawn_like_the_commonest_only_past_the_limit(monkeypatch):
    slabs = grid((3, 1, 1), ("oak_slab[type=top]", ALL), ("oak_slab[type=bottom]", np.s_[0]))
    monkeypatch.setattr(scene, "MAX_LOOKS", 2)
    assert Scene.of(slabs).cells.ravel().tolist() == [2, 1, 1]
    monkeypatch.setattr(scene, "MAX_LOOKS", 1)
    assert Scene.of(slabs).cells.ravel().tolist() == [1, 1, 1]
