import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from bobcrew.bots import themes
from bobcrew.bots.roster import SIX, Roster
from bobcrew.channels.exchanges import Line
from bobcrew.cli.chat.screen import Screen

STYLE = re.compile(r"\x1b\[[0-9;]*m")


def opened(width=80, height=24):
    console = Console(file=io.StringIO(), width=width, height=height, force_terminal=True, color_system="standard")
    return Screen(Roster(themes.named("woodland").bots), console), console


def shown(text, bot="coder", width=80, files=()):
    screen, console = opened(width)
    screen.show([Line(bot=bot, text=text, files=list(files))])
    return console.file.getvalue()


def test_a_bot_has_its_name_emoji_and_colour_and_a_notice_has_none():
    assert shown("It is **so**.", files=["/a.md"]).startswith("\x1b[1;32m🦫 Beaver\x1b[0m\nIt is \x1b[1mso\x1b[0m.\n")
    assert "/a.md" in shown("Done.", files=["/a.md"])
    assert STYLE.sub("", shown("Gone.", "chef")) == "Chef\nGone.\n\n"
    path = "/a-long" * 9
    assert STYLE.sub("", shown(f"No **model**.\n{path}", "system", 30)) == f"│ No **model**.\n│ {path}\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "[red]no[/red] [/] [link=x]y :smile:",
        "Dear <your name>,\nGoal: one\nScope: two",
        "<div>\nkept\n</div>",
        "tests/__init__.py",
        "[1]: http://127.0.0.1/source",
    ],
)
def test_what_is_not_markdown_shows_as_written(text):
    assert STYLE.sub("", shown(text)) == f"🦫 Beaver\n{text}\n\n"


def test_links_show_their_address_and_a_narrow_table_loses_nothing():
    assert "bank (http://127.0.0.1/x)" in STYLE.sub("", shown("[bank](http://127.0.0.1/x)"))
    assert "http://127.0.0.1/x.png" in shown("![cat](http://127.0.0.1/x.png)")
    assert shown(f"| a | b |\n|-|-|\n| {'x' * 40} | {'y' * 40} |", width=30).count("x") == 40


PIECES = ["\x1b[2J", "\x1b]8;;x\x07", "\x9b", "\r", "\b", "&#27;", "&#13;", "&#155;", "[a](", ")", "<", ">", "__", "**"]


@given(st.lists(st.sampled_from([*PIECES, *"a \n|-#`", "```\n"]), max_size=14), st.sampled_from(["coder", "system"]))
def test_no_text_sends_the_terminal_anything_but_styles(pieces, bot):
    text = "".join(pieces)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", STYLE.sub("", shown(text, bot, 20, [text])).expandtabs())


def frame(screen, console):
    return ["".join(part.text for part in row).strip() for row in console.render_lines(screen.frame())]


@pytest.mark.parametrize("height", [4, 8, 24])
def test_drafts_share_the_screen_and_never_overflow_it(height):
    screen, console = opened(30, height)
    for bot in SIX:
        screen.watch(bot, "\n".join(f"{bot} {number}" for number in range(50)))
    rows = frame(screen, console)
    assert len(rows) < height
    assert rows[0] == "🦡 Badger …"
    assert height < 24 or {f"{bot} 49" for bot in SIX} <= set(rows)


def test_a_reply_takes_the_place_of_its_draft_and_a_stopped_draft_is_marked():
    screen, console = opened()
    screen.watch("coder", "Half")
    screen.watch("auditor", "Not yet")
    screen.show([Line(bot="coder", text="Half and whole.", files=[])])
    assert frame(screen, console)[:-1] == ["🦔 Hedgehog …", "Not yet", ""]
    screen.show_unfinished()
    assert STYLE.sub("", console.file.getvalue()) == "🦫 Beaver\nHalf and whole.\n\n🦔 Hedgehog unfinished\nNot yet\n\n"
