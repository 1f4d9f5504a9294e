"""Draws docs/channels/web.png: Chromium on a real `bob serve`, in a home of its own.

The sprints' agent is a few lines of shell, and their forge is the tests' stand-in for GitHub. With a folder as its
argument, it also leaves pictures there of other widths, the dark theme and the 3D view.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support import browser, tools  # noqa: E402
from support.bob import Repository, eventually  # noqa: E402
from support.github_server import GitHubServer  # noqa: E402

AGENT = """command:case "$BOB_TASK" in Show*) sleep 300;; Speed*) echo 'retries = 0' >> .bob/config.toml;; esac
echo "$BOB_TASK" > "$(echo "$BOB_TASK" | cksum)"
"""
PROJECT = {"Makefile": "check:\n\ttest -f Makefile\n"}


def bob(*arguments: str, folder: Path | None = None) -> dict:
    return json.loads(subprocess.run(["bob", *arguments, "--json"], cwd=folder, stdout=subprocess.PIPE).stdout)


def project(root: Path) -> Repository:
    made = Repository.create(root, PROJECT)
    bob("init", "--check", "make check", folder=root)
    made.commit({})
    return made


def sprint(root: Path, milestone: str, *titles: str, detach: bool = False) -> None:
    for title in titles:
        bob("backlog", "add", title, "--milestone", milestone, folder=root)
    bob("sprint", "run", "--agent", AGENT, "--parallel", "2", *["--detach"] * detach, folder=root)


def stage(folder: Path, hub: GitHubServer) -> None:
    sprint(project(folder / "recipes").root, "Recipe cards", "Speed up the checks")
    hub.attach(shop := project(folder / "bakery"))
    shop.git("push", "origin", "main")
    sprint(shop.root, "Opening hours", "List the hours", "Mark holidays")
    sprint(project(folder / "orders").root, "Online orders", "Add a basket", "Show pick-up times", detach=True)
    bob("room", "create", "garden")


def draw(link: str, others: Path | None) -> None:
    with browser.chromium() as chromium:
        page = chromium.new_page(viewport={"width": 1360, "height": 980}, locale="en-GB")
        page.set_default_timeout(120_000)
        page.goto(link)
        page.get_by_label("Message", exact=True).fill("Build a Minecraft castle with four towers")
        if others:
            page.screenshot(path=others / "empty.png")
        page.keyboard.press("Enter")
        page.wait_for_selector("article.bot")
        if not page.query_selector(".brief"):
            page.keyboard.type("You choose the rest\n")
        page.wait_for_selector(".brief img[src]")
        page.wait_for_selector(".job:has(.running) .tasks .done")
        page.wait_for_selector("#busy", state="hidden")
        page.screenshot(path=ROOT / "docs" / "channels" / "web.png")
        if others:
            draw_others(page, others)


def draw_others(page, folder: Path) -> None:
    page.get_by_role("button", name="View in 3D").click()
    page.frame_locator("iframe").locator("#view[aria-busy=false]").wait_for()
    page.screenshot(path=folder / "3d.png", timeout=120_000)
    page.get_by_role("button", name="Close").click()
    page.set_viewport_size({"width": 390, "height": 800})
    for pane in ("rooms", "work", "talk"):
        page.click(f"#panes [data-pane={pane}]")
        page.screenshot(path=folder / f"phone-{pane}.png")
    page.get_by_role("button", name="Approve").click()
    page.get_by_text("Are you happy with it?").wait_for()
    page.emulate_media(color_scheme="dark")
    page.screenshot(path=folder / "phone-dark.png")
    page.set_viewport_size({"width": 1360, "height": 900})
    page.screenshot(path=folder / "dark.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, GitHubServer(Path(name) / "github") as hub:
        for variable in [variable for variable in os.environ if variable.startswith("BOB_")]:
            del os.environ[variable]
        home = Path(name) / "home"
        os.environ.update(hub.settings, BOB_HOME=str(home), BOB_MODEL="none", BOB_NOTIFY="false")
        os.environ["BOB_ENCODER"] = str(tools.TOOLS / "encoder")
        with subprocess.Popen(["bob", "serve", "--port", "0"]) as serving:
            try:
                eventually((home / "serve.json").exists)
                stage(Path(name), hub)
                draw(bob("serve", "link")["link"], Path(sys.argv[1]) if sys.argv[1:] else None)
            finally:
                serving.terminate()


if __name__ == "__main__":
    main()
