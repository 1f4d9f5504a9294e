"""The page, in Chromium."""

import threading
from contextlib import ExitStack, contextmanager

import pytest

from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow, Reply
from support import browser, model_server
from support.bob import eventually, read_independently
from support.served import served
from support.services import rows

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."
PHONE = {"width": 360, "height": 640}
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
PRYING = """<p id="found"></p><script>
const attempt = async (what) => { try { return String(await what()); } catch { return "refused"; } };
Promise.all([
  () => origin, () => localStorage.getItem("bob.token"), () => parent.document.title, () => fetch("/api/health"),
].map(attempt)).then((got) => (found.textContent = got.join(" ")));
</script>"""


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as launched:
        yield launched


@pytest.fixture
def opened(chromium):
    """On leaving, checks that the page asked no other host for anything, and that no script of its own failed."""

    @contextmanager
    def open_page(web, *, signed=True, **options):
        context = chromium.new_context(**{"viewport": {"width": 1200, "height": 700}, **options})
        context.set_default_timeout(60_000)
        page, url, requests, errors = context.new_page(), f"http://127.0.0.1:{web.port}/", [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        try:
            page.goto(url + f"#token={web.token}" * signed)
            yield page
        finally:
            context.close()
        assert (errors, [one for one in requests if not one.removeprefix("blob:").startswith(url)]) == ([], [])

    return open_page


def say(page, text):
    page.wait_for_function("() => !document.getElementById('text').value")
    page.fill("#text", text)
    page.keyboard.press("Enter")


def press(page, name):
    """By keyboard alone."""
    wanted = page.get_by_role("button", name=name, exact=True).element_handle()
    for _ in range(60):
        if wanted.evaluate("one => one === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Shift+Tab")
    raise AssertionError(f"Tab does not reach {name}")


def test_by_keyboard_on_a_phone_a_brief_is_changed_seen_in_3d_approved_and_downloaded(bob, home, opened, tmp_path):
    with served(worker=True) as web, opened(web, viewport=PHONE) as page:
        say(page, "build a small minecraft well, you choose the rest")
        page.wait_for_function("() => document.querySelector('.brief img')?.naturalWidth")
        assert ("#room=project-" in page.url, web.token in page.url) == (True, False)
        page.wait_for_function("() => document.querySelector('.brief img').getBoundingClientRect().top > 100")
        press(page, "Change")
        page.get_by_text("What should be different?").wait_for()
        page.keyboard.type("make it brick\n")
        page.get_by_role("heading", name="brick").wait_for()
        assert (page.locator("summary").count(), page.get_by_role("button", name="Approve").count()) == (1, 1)
        # Drawing it is the viewer's own test, and takes seconds without a graphics card.
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        press(page, "View in 3D")
        page.frame_locator("iframe").get_by_text("needs WebGL").wait_for()
        assert "brick" in page.frame_locator("iframe").locator("#materials").inner_text()
        page.frame_locator("iframe").locator("h1").click()
        page.keyboard.press("Escape")
        page.wait_for_selector("iframe", state="detached")
        assert not rows(home, Job)
        press(page, "Approve")
        page.get_by_text("Are you happy with it?").wait_for()
        with page.expect_download() as download:
            press(page, "Download well.schem")
        download.value.save_as(tmp_path / "well.schem")
        assert "minecraft:bricks" in {name for name, _ in read_independently(tmp_path / "well.schem").values()}
        assert page.evaluate("['scroll', 'app'].every(id => document.getElementById(id).scrollWidth <= innerWidth)")
        assert page.get_by_role("button", name="Approve").count() == 0
        eventually(lambda: all(row.delivered for row in rows(home, OutboxRow)))
        press(page, "Work")
        page.wait_for_selector(".job .status.done")


def test_a_reply_streams_text_stays_text_and_a_models_page_has_no_origin(model, home, opened, monkeypatch):
    shown, stream = threading.Event(), model_server._Handler._stream

    def held(events):
        *most, last = events
        yield from most
        shown.wait(60)
        yield last

    monkeypatch.setattr(model_server._Handler, "_stream", lambda self, events, pause: stream(self, held(events), pause))
    model.script(f"**Mind** {MARKUP} [click](javascript:alert(1)) ![x](http://127.0.0.1:9/x.png) and so on")
    files = {"page.html": PRYING, "logo.svg": "<svg onload='document.title=1'/>", f"{MARKUP}.txt": MARKUP}
    with served() as web, opened(web) as page:
        page.fill("#room-name", MARKUP)
        page.keyboard.press("Enter")
        page.get_by_role("heading", name=MARKUP).wait_for()
        say(page, f"@coder what is {MARKUP}")
        page.wait_for_selector("#drafts strong:text('Mind')")
        assert not rows(home, OutboxRow)
        shown.set()
        page.wait_for_selector("#lines strong:text('Mind')")
        page.wait_for_selector("#drafts article", state="detached")
        kept = [artifacts.keep(home.store, name, text.encode()) for name, text in files.items()]
        with home.store.write() as session:
            outbox.post(session, MARKUP, Reply(text="Done.", files=kept))
        page.get_by_role("button", name="Open the preview").click()
        assert page.frame_locator("iframe").locator("#found:not(:empty)").inner_text() == "null refused refused refused"
        assert page.inner_text("#lines").count(MARKUP) == 4
        assert page.locator("#lines :is(img, script, svg, a[href^=javascript])").count() == 0
        assert page.title() == f"{MARKUP} · Bob"
        got = web.request("GET", f"/page/files/{kept[0].hash}")
        assert (got.headers["Content-Type"], got.body) == ("application/octet-stream", PRYING.encode())


def test_signing_in_attaching_a_command_and_a_restart_lose_nothing(home, opened):
    with ExitStack() as first, opened(web := first.enter_context(served()), signed=False) as page:
        for given, then in (("wrong", "#refused"), (f"http://127.0.0.1:1/#token={web.token}", "#empty")):
            page.fill("#token", given)
            page.keyboard.press("Enter")
            page.wait_for_selector(then)
        say(page, "/status")
        page.wait_for_selector("#printed")
        first.close()
        page.get_by_text("This page keeps trying").wait_for()
        page.set_input_files("#picker", {"name": "prices.csv", "mimeType": "text/csv", "buffer": b"rye,4\n"})
        say(page, "cancel")
        page.wait_for_selector("#problem")
        with home.store.write() as session:
            outbox.post(session, "general", Reply(text="While you were away."))
            outbox.post(session, "barn", Reply(text="Elsewhere."))
        with served(web.port):
            page.get_by_text("While you were away.").wait_for()
            assert (page.is_hidden("#trouble"), page.input_value("#text")) == (True, "cancel")
            page.keyboard.press("Enter")
            page.get_by_text(NOTHING).wait_for()
            eventually(lambda: [row.room for row in rows(home, OutboxRow) if not row.delivered] == ["barn"])
            page.get_by_role("link", name="barn 1 unread").click()
            page.get_by_text("Elsewhere.").wait_for()
            eventually(lambda: all(row.delivered for row in rows(home, OutboxRow)))
    (message,) = rows(home, Message)
    assert [(one.name, artifacts.read(home.store, one)) for one in message.attached] == [("prices.csv", b"rye,4\n")]


def test_a_jobs_question_is_answered_from_the_list_and_a_protected_change_after_its_diff(bob, repo, crew, opened):
    crew.configure(checks=["test -f absent"], retries=0)
    crew.task("Loosen", "echo '# loosened' >> .bob/config.toml")
    assert "ignore" in bob("sprint", "run", code=3)["options"]
    with served(worker=True) as web, opened(web) as page:
        page.locator(".question").get_by_role("button", name="Ignore").click()
        page.wait_for_selector(".job .status:text('waits for approval')")
        page.get_by_role("button", name="Review the change").click()
        page.wait_for_selector(".diff .added:text('+# loosened')")
        assert (page.title().startswith("(1)"), len(bob("answer")["waiting"])) == (True, 1)
        page.locator("#lines").get_by_role("button", name="Approve").click()
        page.get_by_role("button", name="Review the change").wait_for(state="detached")
        assert page.get_by_role("button", name="Approve").count() == 0
        assert "was approved" in bob.text("why", "--all").out
