from base64 import b64decode
from contextlib import contextmanager

import numpy as np
import pytest

from bobcrew.workshops.minecraft.preview import viewer
from support import browser
from support.pictures import grid, lime, pixels, red, room

HOUSE = room(("lime_wool", np.s_[2:5, 1, 2:5]), ("oak_planks", np.s_[:2, 3:5, 6]))


@pytest.fixture(scope="module")
def context():
    with browser.chromium() as chromium:
        yield chromium.new_context(viewport={"width": 260, "height": 260}, has_touch=True, offline=True)


@pytest.fixture
def opened(context, tmp_path):
    """Opens a build's page, and on leaving checks that it asked for nothing and logged no error."""

    @contextmanager
    def open_page(build, title="test", before=""):
        file, page, requests, errors = tmp_path / "build.html", context.new_page(), [], []
        file.write_text(viewer.html(build, title), encoding="utf-8")
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.add_init_script(before)
        page.goto(file.as_uri())
        yield page
        page.close()
        assert (requests, errors) == ([file.as_uri()], [])

    return open_page


def seen(page):
    page.wait_for_selector("#view[aria-busy=false]", timeout=120_000)
    return pixels(b64decode(page.evaluate("document.querySelector('#view').toDataURL()").partition(",")[2]))


def differs(one, other):
    return (abs(one - other).max(axis=-1) > 40).mean() > 0.04


def area(picture):
    return np.count_nonzero(picture[..., 2] < 180)


@pytest.mark.slow
def test_mouse_touch_keys_and_slider(opened, context):
    with opened(HOUSE) as page:
        start = seen(page)
        assert area(start) > 5000
        assert not lime(start).any()
        assert page.locator("#problem").is_hidden()

        page.fill("#layer", "2")
        assert lime(cut := seen(page)).sum() > 200
        assert red(cut).sum() > 500
        assert page.inner_text("#shown") == "2 of 6"
        page.press("#view", "PageDown")
        assert not lime(seen(page)).any()
        page.click("#reset")
        assert not differs(seen(page), start)

        page.mouse.move(100, 60)
        page.mouse.down()
        page.mouse.move(200, 90)
        page.mouse.up()
        assert differs(dragged := seen(page), start)
        for _ in range(3):
            page.press("#view", "ArrowUp")
        assert differs(keyed := seen(page), dragged)
        page.press("#view", "-")
        assert area(far := seen(page)) < 0.8 * area(keyed)

        touch = context.new_cdp_session(page)

        def swipe(*steps):
            for kind, places in zip(("touchStart", "touchMove", "touchEnd"), (*steps, []), strict=True):
                points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            return seen(page)

        assert differs(swiped := swipe([(100, 40)], [(190, 130)]), far)
        assert area(swipe([(70, 70), (190, 70)], [(90, 70), (170, 70)])) < 0.7 * area(swiped)


@pytest.mark.slow
def test_shapes_and_glass_are_drawn_across_empty_space(opened):
    def boxed(cover, core, x, z):
        return (cover, np.s_[x : x + 7, :7, z : z + 7]), (core, np.s_[x : x + 6, :6, z : z + 6])

    fills = (
        *boxed("glass", "lime_wool", 0, 18),
        *boxed("iron_bars", "red_wool", 9, 9),
        *boxed("stone", "blue_wool", 18, 0),
    )
    with opened(grid((25, 12, 25), *fills)) as page:
        picture = seen(page)
    assert lime(picture).sum() > 100
    assert red(picture).sum() > 100
    assert not (picture[..., 2] > 1.8 * picture[..., 1]).any()


@pytest.mark.slow
def test_without_webgl_the_page_says_so_and_text_stays_text(opened):
    title = '</title></h1><b id=x>$title & "more"</b><!-- \udc80'
    build = grid((70, 1, 1), ("stone", np.s_[:]), ("mod:<b>odd</b></script>", np.s_[0]))
    with opened(build, title, before="HTMLCanvasElement.prototype.getContext = () => null") as page:
        assert "needs WebGL 2" in page.inner_text("#problem")
        assert page.title() == page.inner_text("h1") == title.replace("\udc80", "?")
        assert page.inner_text("#size") == "70 wide, 1 deep and 1 high: 70 blocks"
        assert page.locator("#materials td").all_inner_texts() == [
            "stone",
            "1 stack + 5",
            "mod:<b>odd</b></script>",
            "1",
        ]
        assert page.locator("b").count() == 0


def test_the_policy_allows_only_the_pages_own_script_and_style():
    policy = viewer.html(HOUSE, "house").partition('Content-Security-Policy" content="')[2].partition('"')[0]
    rules = dict(rule.split(maxsplit=1) for rule in policy.split("; "))
    assert rules.pop("img-src") == "data:"
    assert [rules.pop(name)[:8] for name in ("script-src", "style-src")] == ["'sha256-"] * 2
    assert rules == dict.fromkeys(("default-src", "base-uri", "form-action"), "'none'")


@pytest.mark.parametrize(("limit", "needed"), [("MAX_SIDE", 7), ("MAX_CELLS", 7 * 6 * 7)])
@pytest.mark.slow
def test_a_build_past_a_limit_is_coarser_and_says_so(monkeypatch, limit, needed):
    monkeypatch.setattr(viewer, limit, needed)
    assert "each block drawn" not in viewer.html(HOUSE, "house")
    monkeypatch.setattr(viewer, limit, needed - 1)
    assert "each block drawn is 2 wide" in viewer.html(HOUSE, "house")
