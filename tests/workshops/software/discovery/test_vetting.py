"""Code decides which of a model's words are kept."""

import pytest

from bobcrew.workshops.software.discovery import vetting
from bobcrew.workshops.software.discovery.vetting import Analysis, Vetting

LINES = {"src/cart.py": 10, "src/my file.py": 2, "vendor/lib.js": 5, "empty.py": 0, ".github/ci.yml": 3}


def vetted(**analysis):
    judge = Vetting(files=LINES, lines=LINES.get, foreign=lambda path: "vendor" in path, libraries={"chart.js"})
    return judge.account(Analysis(**{"overview": "A shop."} | analysis), "a model")


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("src/cart.py:10", "src/cart.py:10"),
        ("`./src/cart.py:2-10`", "src/cart.py:2"),
        ("src/cart.py", "src/cart.py:1"),
        ("src/cart.py#L3", "src/cart.py:3"),
        ("src/cart.py:3:80", "src/cart.py:3"),
        ("src/my file.py:2", "src/my file.py:2"),
    ],
)
def test_a_true_reference_is_kept_however_it_is_spelt(written, kept):
    account = vetted(debt=[{"title": "Mend it", "references": [written]}])
    assert (list(map(str, account.debt[0].references)), account.debt[0].measured, account.vetoes) == ([kept], False, ())


@pytest.mark.parametrize(
    "written",
    [
        "src/cart.py:11",
        "src/cart.py:0",
        "src/cart.py:-1",
        "src/cart.py:2-11",
        "src/ghost.py:1",
        "SRC/cart.py:1",
        "src/",
        "../src/cart.py:1",
        "/src/cart.py:1",
        "vendor/lib.js:1",
        "empty.py",
        "",
        "src/cart.py:" + "9" * 5000,
    ],
    ids=lambda written: written[:20],
)
def test_an_item_without_a_true_reference_is_one_veto(written):
    account = vetted(debt=[{"title": "Mend it", "references": [written]}])
    assert (account.debt, [what for what, _ in account.vetoes]) == ((), ["the debt item 'Mend it'"])


def test_an_item_loses_only_its_false_reference_unless_its_title_is_false():
    references = ["src/ghost.py:1", "src/cart.py:1"]
    account = vetted(debt=[{"title": title, "references": references} for title in ("Mend it", "Mend ghost.py")])
    assert [(item.title, len(item.references)) for item in account.debt] == [("Mend it", 1)]
    assert [why for _, why in account.vetoes] == [
        f"The commit has no file '{n}'." for n in ("src/ghost.py", "ghost.py")
    ]


@pytest.mark.parametrize(
    ("words", "true"),
    [
        *(
            (words, True)
            for words in (
                *("`src/cart.py:10`", "cart.py", "`src/`", ".github/ci.yml:3", "Node.js and chart.js", "`os.path`"),
                *("read/write, e.g. v1.2", "`/api/x.json`", "`~/x.py`", "`test_*.py`", "`self.c`", "`res.json()`"),
                "https://example.invalid/a/b.html",
            )
        ),
        *(
            (words, False)
            for words in ("`src/cart.py:11`", "(ghost.py)", "lib/cart.py", "`lib/`", "a.txt:3", "../x.py")
        ),
    ],
)
def test_a_sentence_that_names_what_is_not_there_is_dropped(words, true):
    account = vetted(overview=f"First. It uses {words}. Last.")
    assert (account.overview, len(account.vetoes)) == ((f"First. {f'It uses {words}. ' * true}Last.",), int(not true))


def test_a_part_must_be_a_file_or_a_folder():
    account = vetted(parts=[{"path": path, "role": "It works."} for path in ("src", "./src/cart.py", "lib/")])
    assert (list(account.roles), len(account.vetoes)) == (["src/", "src/cart.py"], 1)


def test_an_answer_of_which_nothing_is_left_has_no_author():
    account = vetted(overview="It is all in ghost.py.")
    assert (account.author, account.absence) == ("", "Nothing that a model proposed could be used.")


@pytest.mark.parametrize("over", [0, 1])
def test_what_is_past_a_limit_is_vetoed(over):
    items = [{"title": str(number), "references": ["src/cart.py"]} for number in range(vetting.MAX_ITEMS + over)]
    account = vetted(debt=items, knowledge=["a" * (vetting.MAX_CHARACTERS + over)])
    assert (len(account.debt), len(account.knowledge), len(account.vetoes)) == (vetting.MAX_ITEMS, 1 - over, 2 * over)
