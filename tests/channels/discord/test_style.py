import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.discord.style import MESSAGE_CHARACTERS, STYLE
from bobcrew.channels.messaging.formatting import pieces
from support.services.discord.markup import parsed

SIGNS = [*"\\*_~`|[]()<>#-@:&! \na1", "```", "**", "> ", "# ", "-# ", "@everyone", "<@12>", "<t:1>", "||"]
signs = st.lists(st.sampled_from(SIGNS), min_size=1, max_size=25).map("".join)


def shown(marked):
    text = parsed(marked, found := [])
    return text.replace("\u200b", ""), [(kind, inner.replace("\u200b", "")) for kind, inner in found]


@given(signs)
def test_text_stays_text_and_pings_nobody(words):
    assert shown(marked := STYLE.text(words)) == (words, [])
    assert not re.search(r"@everyone|<@\d", marked)


@given(signs.filter(str.strip))
def test_code_stays_inside_its_block(code):
    code = code.strip("\n")
    assert shown(STYLE.block(code, "md") + "\nafter") == (f"{code}\nafter", [("block", code)])


@given(signs.map(lambda code: code.replace("\n", "").strip()).filter(bool))
def test_code_stays_inside_its_span(code):
    text, found = shown(STYLE.bold(STYLE.code(code)) + " after")
    assert (text.split(), found[0][0], found[0][1].strip()) == ([*code.split(), "after"], "code", code)


@pytest.mark.parametrize(
    ("markdown", "marked"),
    [
        ("See https://a.test/x_y_z?a=1#b, then_go.", r"See <https://a.test/x_y_z?a=1#b>, then\_go."),
        ("(https://a.test/Well_(hole))", "(<https://a.test/Well_(hole)>)"),
        ("[my bank](https://b.test/a*b>c)", "my bank (<https://b.test/a%2Ab%3Ec>)"),
        ("<https://a.test/@everyone>", "<https://a.test/%40everyone>"),
        ("[write](mailto:a_b@c.test)", r"write (mailto:a\_b@c.test)"),
        ("# Plan\n\n- *one* ~~two~~ #3\n\n> a\n> b", "**Plan**\n\n- *one* ~~two~~ #3\n\n> a\n> b"),
        ("**use `**kwargs`**", "use `**kwargs`"),
        ("````md\n```py\nx\n```\n````", "```md\n`\u200b``py\nx\n`\u200b``\n```"),
    ],
)
def test_markdown_becomes_discords(markdown, marked):
    assert [piece.text for piece in pieces(markdown, STYLE)] == [marked]


@pytest.mark.parametrize(("letter", "fits"), [("a", MESSAGE_CHARACTERS), ("🏰", MESSAGE_CHARACTERS // 2)])
def test_a_message_is_filled_to_the_limit(letter, fits):
    assert [len(pieces(letter * count, STYLE)) for count in (fits, fits + 1)] == [1, 2]
