import pytest

from bobcrew.cli import adr, why
from bobcrew.runtime import questions
from bobcrew.runtime.errors import BadInput


@pytest.mark.parametrize("extra", [0, 1])
def test_so_many_reasons_are_listed_and_so_large_a_decision_is_shown(bob, repo, extra):
    bob("why", "--limit", why.MAX_LISTED + extra, code=2 * extra)
    (repo.root / "docs/decisions").mkdir(parents=True)
    (repo.root / "docs/decisions/0001-big.md").write_text("# Big\n".ljust(adr.MAX_SHOWN_BYTES + extra, "x"))
    bob("adr", "show", 1, code=2 * extra)


def test_an_answer_has_a_limit(home):
    with home.store.write() as session:
        asked = questions.put(session, workshop="w", topic="t", place=None, text="What?", why="", open_ended=True)
        with pytest.raises(BadInput, match="20,000"):
            questions.settle(session, asked, "x" * (questions.MAX_ANSWER_CHARACTERS + 1))
        questions.settle(session, asked, "x" * questions.MAX_ANSWER_CHARACTERS)
    assert len(asked.answer) == questions.MAX_ANSWER_CHARACTERS
