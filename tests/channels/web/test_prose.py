import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.web.prose import MAX_DEPTH, tree

PIECES = (*"*_`[]()<>#|-\n 1.!:", "**", "```", "javascript:x", "https://a.test/b", "<b>", "word", "\n\n")


def walk(nodes):
    for node in nodes:
        yield node
        if not isinstance(node, str):
            yield from walk(node[2])


def words(nodes):
    return "".join(node for node in walk(nodes) if isinstance(node, str))


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "see __init__.py", "[1]: the source", "2 * 3 & a_b_c"])
def test_what_is_no_markup_stays_as_written(text):
    assert words(tree(text)) == text


def test_a_link_shows_where_it_leads_and_only_the_web_is_linked():
    web = ("a", "https://a.test/b", ["https://a.test/b"])
    assert tree("[your bank](https://a.test/b)") == [("p", "", ["your bank", " (", web, ")"])]
    assert tree("At https://a.test/b.") == [("p", "", ["At ", web, "."])]
    assert tree("<https://a.test/b>") == [("p", "", [web])]
    assert words(tree("[mail](mailto:a@b.test)")) == "mail (mailto:a@b.test)"


def test_lists_and_code_keep_their_shape():
    assert tree("3. a\n\n```py\n  <x>\n```") == [("ol", "3", [("li", "", ["a"])]), ("pre", "", ["  <x>"])]


def test_what_nests_too_deeply_is_shown_as_written():
    assert tree(">" * (MAX_DEPTH - 1) + "deep")[0][0] == "blockquote"
    for text in (">" * MAX_DEPTH + "deep", ">" * 5000 + "deep", "*a **b " * 300 + "c** d*" * 300):
        assert tree(text) == [("pre", "", [text])]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_word_is_lost_and_every_link_is_its_own_address(text):
    nodes = tree(text)
    for _, address, shown in (node for node in walk(nodes) if node[0] == "a" and not isinstance(node, str)):
        assert (bool(re.match("https?://", address)), shown) == (True, [address])
    if not re.search(r"```|\|", text):
        assert words(nodes).count("word") >= text.count("word")
