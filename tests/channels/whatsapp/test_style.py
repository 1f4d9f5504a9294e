import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.messaging.formatting import pieces
from bobcrew.channels.whatsapp.style import STYLE
from support.whatsapp_rules import shown

JOINER = "\u2060"


@pytest.mark.parametrize(
    ("markdown", "markup"),
    [
        ("**a** *b* ~~c~~ `d` ***e***", "*a* _b_ ~c~ `d` _*e*_"),
        ("[the PR](https://example.com/a_b_/~c)", "the PR (https://example.com/a_b_/~c)"),
        ("<https://example.com/_a_>", "https://example.com/_a_"),
        ("snake_case and 2 * 3", "snake_case and 2 * 3"),
        ("```python\na = *b\n```", "```a = *b```"),
        ("> one\n> two", "> one\n> two"),
        (r"\*a\*", f"{JOINER}*{JOINER}a{JOINER}*{JOINER}"),
    ],
)
def test_markdown_becomes_whatsapps_markup(markdown, markup):
    assert [piece.text for piece in pieces(markdown, STYLE)] == [markup]


@given(st.text("*_~` aé.\n"))
def test_text_is_shown_as_it_was_written(words):
    assert shown(STYLE.text(words)).text.replace(JOINER, "") == words


@given(st.text("*` a\n").filter(str.strip))
def test_no_code_can_end_its_block(code):
    assert STYLE.block(code, "").replace(JOINER, "") == f"```{code}```"
    assert "```" not in STYLE.block(code, "")[1:-1]


@pytest.mark.parametrize(("buttons", "most"), [(False, 4096), (True, 1024)])
def test_a_message_holds_so_many_utf_16_units(buttons, most):
    full = "😀" * (most // 2)
    assert [len(pieces(text, STYLE, buttons=buttons)) for text in (full, full + "a")] == [1, 2]
