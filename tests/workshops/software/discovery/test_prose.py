"""Words stay words in the documents, secrets stay out, and existing text stays in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bobcrew.workshops.software import layout, markdown
from bobcrew.workshops.software.discovery import direction, prose, secrecy
from bobcrew.workshops.software.gates.protection import only_adds

PIECES = (
    "# ",
    "Parts",
    "\n",
    "`",
    "```",
    "<!--",
    "-->",
    "<b>",
    "![a](b)",
    "[a]: b",
    "1. ",
    "- ",
    "\\",
    "***",
    "_",
    " ",
)
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(MARKDOWN)
def test_any_words_make_one_paragraph_with_no_link_or_html(words):
    tokens = MarkdownIt().parse(prose.inline(words))
    kinds = {token.type for token in (*tokens, *(child for token in tokens for child in token.children or ()))}
    assert {kind.partition("_")[0] for kind in kinds} <= {"paragraph", "inline", "text", "code", "em", "strong"}
    assert "code_block" not in kinds


@given(MARKDOWN)
def test_merging_only_adds_lines_and_they_show(existing):
    text = prose.merged(existing, "Title", "Opening.", {"Parts": "Some parts.", "Other": "More.", "Empty": ""})
    assert only_adds(existing.encode(), text.encode())
    assert {"Opening.", "Some parts.", "More."} <= {line.text for line in markdown.lines(text) if not line.code}
    assert "Empty" not in text


def test_the_placeholders_headings_are_filled_and_not_repeated():
    placeholder = layout.placeholders()["docs/architecture.md"].decode()
    text = prose.merged(placeholder, "Architecture", "By Bob.", {"Parts": "Two.", "Other": "More.", "Purpose": "Shop."})
    shown = [line.text for line in markdown.lines(text) if line.text]
    assert shown[:6] == ["# Architecture", "By Bob.", "## Purpose", "Shop.", "## Parts", "Two."]
    assert shown[-2:] == ["## Other", "More."]


@pytest.mark.parametrize(
    "line",
    [
        'db_password: str = "{}"',
        '"apiKey": "{}",',
        "export AUTH_TOKEN={}",
        "postgres://me:{}@db/shop",
        "use(ghp_{})",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_what_looks_like_a_secret_is_blanked_and_lines_keep_their_numbers(line):
    text = f"first\n{line.format('not4real0000000000')}\nlast"
    clean = secrecy.scrubbed(text)
    assert ("not4real" in clean, clean.count("\n"), clean[-4:]) == (False, text.count("\n"), "last")


def test_ordinary_code_is_left_as_it_is():
    text = "token = next_token()\ncall(password=password, token=sha256_of(x))\nkey = 'name-of-it'\n"
    assert secrecy.scrubbed(text) == text


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("Pay debt", "debt"),
        ("let's pay down the technical debt first.", "debt"),
        ("add a feature", "feature"),
        ("add a debt calculator", None),
        ("a feature that exports CSV", None),
    ],
)
def test_words_that_only_spell_out_an_option_are_no_feature(answer, meant):
    assert direction.meant(answer) == meant
