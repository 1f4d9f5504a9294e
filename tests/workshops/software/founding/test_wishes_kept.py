import pytest

from bobcrew.runtime import questions
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software.founding import approving, beginnings, draft, wishes
from bobcrew.workshops.software.planning import site_of


def test_words_wait_once_and_within_their_limit(home, repo):
    with home.store.write() as session:
        assert not wishes.waiting(session, repo.root)
        for words in ("x" * (wishes.MAX_CHARACTERS + 1), " "):
            with pytest.raises(BadInput, match="Say what to build"):
                wishes.leave(session, repo.root, words)
        for _ in range(2):
            wishes.leave(session, repo.root, "x" * wishes.MAX_CHARACTERS)

        assert len(wishes.waiting(session, repo.root)) == 1


def test_a_yes_that_is_heeded_twice_applies_once_and_overwrites_nothing(bob, home, repo):
    task = draft.Task(title="a", details="", after=(), milestone="m", agent="claude")
    made = draft.Draft(project="notes", title="Notes", tasks=(task,), checks=("make",), writes_intent=True)
    theirs = {"docs/intents/notes.md": "Mine.\n", ".bob/config.toml": 'checks = ["mine"]\n'}
    repo.commit(theirs)
    with home.store.write() as session:
        about = {"wish": wishes.leave(session, repo.root, "notes").id, "draft": made.model_dump(mode="json")}
    question = questions.Question(place=str(repo.root), about=about, answer="approve")

    assert "Added t1" in approving.heed(home, question)
    assert "already" in approving.heed(home, question)
    assert len(bob("backlog")["tasks"]) == 1
    assert {name: (repo.root / name).read_text() for name in theirs} == theirs


def test_the_untracked_files_are_no_code_and_limited_to_the_shallowest(home, repo):
    (repo.root / "docs").mkdir()
    names = [f"{number:03}.md" for number in range(beginnings.MAX_UNTRACKED)]
    for name in (*names, "docs/deep.md", "0.py"):
        (repo.root / name).touch()

    assert beginnings.untracked(site_of(home, repo.root, agent="command:true")) == tuple(names)
