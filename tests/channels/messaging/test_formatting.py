import html
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bobcrew.channels.messaging.formatting import Style, pieces
from bobcrew.channels.messaging.formatting.dialect import MAX_DEPTH, PATH_CHARACTERS
from bobcrew.channels.messaging.formatting.reading import WIDEST_COLUMN


def escaped(text):
    return html.escape(text, quote=False)


def units(text):
    return len(text.encode("utf-16-le")) // 2


TAGS = Style(
    limit=100_000,
    text=escaped,
    bold="<b>{}</b>".format,
    italic="<i>{}</i>".format,
    struck="<s>{}</s>".format,
    code=lambda code: f"<c>{escaped(code)}</c>",
    block=lambda code, language: f'<p l="{language}">{escaped(code)}</p>',
    link=lambda label, address: f'<a h="{html.escape(address)}">{label}</a>',
    quote="<q>{}</q>".format,
    length=units,
)


def cut(markdown, limit=TAGS.limit, last=None):
    return [piece.text for piece in pieces(markdown, replace(TAGS, limit=limit, limit_with_buttons=last), buttons=True)]


@pytest.mark.parametrize(
    "text",
    [
        r"C:\Users\_me\.bob\*.txt and \\server\share\_x_ and C:\Program Files\[old]\#1",
        r"..\_build and %TEMP%\~a and \d+\.\d",
        "C:\\dir\\\nnext",
        "a_b_c, __init__.py, __main__ and _private",
        "2 * 3 * 4, 2*3*4, 2**8 + 3**2, a*(b+c)*d and f(*args, **kwargs)",
        "src/*.py, tests/*.py, a/**/b/**/c and https://a.example/_x_/",
        "<b>raw</b> <script>x</script> &amp; &#64;everyone <!channel>",
        "<div>\nblock\n</div>",
        "one\ntwo\n  indented\n\nthree",
        "3. three\n7. seven\n   - inner\n     more\n   + other\n\n10) ten\n* star",
        "42.",
        "- - a\n  - b\n-",
        "Title\n---\n\n***",
        "[1]: https://a.example\n[1]",
        "[a](javascript:alert(1)) [b](tg://user?id=1) ![c](file:///x) [d](src/a.py) <tel:12>",
        "[a](https://a.example/&#10;b)",
        "#",
        ">",
    ],
)
def test_what_is_no_markup_stays_as_it_was_written(text):
    assert [(piece.text, piece.plain) for piece in pieces(text, TAGS)] == [(escaped(text), text)]


@pytest.mark.parametrize(
    ("markdown", "text", "plain"),
    [
        ("**a *b*** _c_ ~~d~~ `<e>`", "<b>a <i>b</i></b> <i>c</i> <s>d</s> <c>&lt;e&gt;</c>", "a b c d <e>"),
        ("**a\nb** **src/** **/help**", "<b>a</b>\n<b>b</b> <b>src/</b> <b>/help</b>", "a\nb src/ /help"),
        (r"\*a\* b\_c", "*a* b_c", "*a* b_c"),
        ("# A **b**\r\nc", "<b>A b</b>\nc", "A b\nc"),
        ("[*a*](https://a.b/ä?x&y)", '<a h="https://a.b/ä?x&amp;y"><i>a</i></a>', "a (https://a.b/ä?x&y)"),
        ('![a](http://a.b "t")', '<a h="http://a.b">a</a> (t)', "a (http://a.b) (t)"),
        ("![](http://a.b)", '<a h="http://a.b">http://a.b</a>', "http://a.b"),
        ("[![a](http://p)](http://q)", '<a h="http://q">a (http://p)</a>', "a (http://p) (http://q)"),
        ("<a@b.example>", '<a h="mailto:a@b.example">a@b.example</a>', "a@b.example"),
        ("> a\n>\n> > b\n\nc", "<q>a\n\nb</q>\n\nc", "> a\n> \n> b\n\nc"),
        ("> a\n> ```\n> b\n> ```", '<q>a</q>\n<p l="">b</p>', "> a\nb"),
        ("1. a\n   ```c++\n    b\n   ```\n2. c", '1. a\n<p l="c++"> b</p>\n2. c', "1. a\n b\n2. c"),
        ('```"><x\na', '<p l="">"&gt;&lt;x\na</p>', '"><x\na'),
        ("\ud83d", "\ufffd", "\ufffd"),
    ],
)
def test_markup_is_converted(markdown, text, plain):
    assert [(piece.text, piece.plain) for piece in pieces(markdown, TAGS)] == [(text, plain)]


def test_a_table_is_a_block_that_keeps_every_cell():
    table = "Costs\n| item | n |\n|---|--:|\n| **rye** \\| oat | 4 | extra |\n| a |\nDone"
    assert cut(table) == ['Costs\n<p l="">item      | n\n--------- | - | -----\nrye | oat | 4 | extra\na</p>\nDone']


@pytest.mark.parametrize("width", [WIDEST_COLUMN, WIDEST_COLUMN + 1])
def test_a_column_is_only_so_wide(width):
    assert f"\n{'c':{WIDEST_COLUMN}} | d" in cut(f"{'a' * width}|b\n-|-\nc|d")[0]


def test_nesting_past_the_limit_stays_as_text():
    assert [cut(">" * depth + "a") for depth in (MAX_DEPTH, MAX_DEPTH + 1)] == [["<q>a</q>"], ["<q>&gt;a</q>"]]


def test_a_backslash_is_part_of_a_path_only_so_far_from_its_start():
    near, far = (cut("C:\\" + "a " * 128 + "a" * more + r"\*")[0] for more in (PATH_CHARACTERS - 259, 2))
    assert (near[-2:], far[-2:]) == (r"\*", "a*")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (" \n\t", []),
        ("a" * 30, ["a" * 30]),
        ("a" * 31, ["a" * 30, "a"]),
        ("aaaa bbbb\n\ncccc\ndddd. eeee ffff gg", ["aaaa bbbb", "cccc\ndddd. eeee ffff gg"]),
        ("aaaa bbbb\ncccc dddd. eeee ffff gg", ["aaaa bbbb", "cccc dddd. eeee ffff gg"]),
        ("aaaa bbbb cccc dddd. eeee ffff gg", ["aaaa bbbb cccc dddd.", "eeee ffff gg"]),
        ("aaaa bbbb cccc dddd eeee ffffff gg", ["aaaa bbbb cccc dddd eeee", "ffffff gg"]),
        ("aaaaaaaa\n\nbbbb cccc dddd eeee ffff", ["aaaaaaaa", "bbbb cccc dddd eeee ffff"]),
        ("aaaaaaa\n\nbbbb cccc dddd eeee ffff", ["aaaaaaa\n\nbbbb cccc dddd eeee", "ffff"]),
        ("城" * 20 + "。" + "塔" * 20, ["城" * 20 + "。", "塔" * 20]),
        ("aaaa bbbb **cccc dddd eeee**", ["aaaa bbbb", "<b>cccc dddd eeee</b>"]),
        ("**aaaa bbbb cccc dddd eeee**", ["<b>aaaa bbbb cccc dddd</b>", "<b>eeee</b>"]),
        ("a" + "&" * 6, ["a" + "&amp;" * 5, "&amp;"]),
        ("aaaa bbbb\n```\nc\n\nd\neeee ffff\n```", ["aaaa bbbb", '<p l="">c\n\nd\neeee ffff</p>']),
        ("```c\naaa bbb\n  ccc ddd\n  eee\n```", ['<p l="c">aaa bbb\n  ccc ddd</p>', '<p l="c">  eee</p>']),
    ],
)
def test_a_reply_is_cut_at_the_best_boundary(markdown, expected):
    assert cut(markdown, 30) == expected


@pytest.mark.parametrize("grapheme", ["👨‍👩‍👧", "🇩🇪", "e\u0301\u0323", "👍🏽", "\u1112\u1161\u11ab"])
def test_a_grapheme_is_never_cut(grapheme):
    made = cut(grapheme * 40, 31)
    assert ("".join(made), {piece.replace(grapheme, "") for piece in made}) == (grapheme * 40, {""})


def test_an_address_that_takes_over_half_a_message_is_given_as_text():
    assert cut("[a](http://a.bcd)", 50) == ['<a h="http://a.bcd">a</a>']
    assert cut("[a](http://a.bcde)", 50) == ["a (http://a.bcde)"]


def test_only_the_last_piece_leaves_room_for_buttons():
    brief = "A well of stone.\n\nIt has a roof.\n\nShall I?"
    assert cut(brief, 100, 20) == ["A well of stone.\n\nIt has a roof.", "Shall I?"]
    assert len(pieces(brief, replace(TAGS, limit_with_buttons=20))) == 1


SIGNS = [*"*_`~[]()<>&|\\#!-. \n", "**", "~~", "\n\n", "\n```\n", "\n> ", "\n- ", "\n   ", "\n|-|-|\n", "](http://.)"]
WORDS = ["ä", "öö ", " üüüüü", "ß" * 70, "😀", "城。"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(SIGNS + WORDS), min_size=20, max_size=120).map("".join), st.integers(70, 200))
def test_nothing_is_lost_and_every_piece_is_whole_and_within_the_limit(markdown, limit):
    made = pieces(markdown, replace(TAGS, limit=limit, limit_with_buttons=70), buttons=True)
    read = ["".join(ElementTree.fromstring(f"<r>{piece.text}</r>").itertext()) for piece in made]
    assert all(text.strip() for text in read)
    assert all(max(units(piece.text), units(piece.plain)) <= limit for piece in made)
    assert all(units(piece.text) <= 70 for piece in made[-1:])
    for texts in (read, [piece.plain for piece in made]):
        assert re.findall("[äöüß😀城]", "".join(texts)) == re.findall("[äöüß😀城]", markdown)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 40), st.lists(st.sampled_from(["a", "    b < c", "  *d* e", "# f. g"]), min_size=1, max_size=30))
def test_code_is_cut_only_if_it_must_be_and_then_at_line_ends(words, lines):
    code = "\n".join(lines)
    made = cut(f"{'word ' * words}\n```py\n{code}\n```\nThe end", 100)
    blocks = [html.unescape(block) for piece in made for block in re.findall('<p l="py">(.*?)</p>', piece, re.DOTALL)]
    assert "\n".join(blocks) == code
    assert (len(blocks) == 1) == (units(TAGS.block(code, "py")) <= 100)


@pytest.mark.parametrize("sign", ["*a **b ", "[", "![a", "> ", "- ", "\\", "`a``", "a|", "\u0301"])
def test_a_heap_of_signs_is_kept_and_the_work_grows_with_its_length(sign):
    def work(times):
        measured = []
        style = replace(TAGS, limit=200, length=lambda text: measured.append(len(text)) or len(text))
        assert pieces(sign * times + " end", style)[-1].plain.endswith("end")
        return sum(measured)

    assert work(1600) < work(800) * 2.5
