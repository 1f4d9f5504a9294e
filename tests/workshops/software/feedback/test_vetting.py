"""What code makes of a reader's points."""

import pytest

from bobcrew.workshops.software.backlog import MAX_TITLE_CHARACTERS
from bobcrew.workshops.software.feedback import completing, vetting
from bobcrew.workshops.software.feedback.points import Board, Card, Point

CARDS = (
    Card(id="t1", title="Export", status="done", landed="commit abc"),
    Card(id="t2", title="Login", held=True),
    Card(id="t3", title="Theme", milestone="Looks"),
    Card(id="t4", title="Toggle", after=("t3",)),
)
BOARD = Board(cards={card.id: card for card in CARDS}, name="shop")
SAID = "Search crashes"


def vet(*points):
    return vetting.vet([Point(**{"words": SAID} | point) for point in points], BOARD)[0]


@pytest.mark.parametrize(
    ("point", "changes", "veto"),
    [
        ({"action": "note", "tasks": ["#3"]}, [("note", "t3", ())], None),
        ({"action": "note", "tasks": ["t2"]}, [("add", None, ("t2",))], "unfinished sprint"),
        ({"action": "note", "tasks": ["t1"]}, [("add", None, ("t1",))], "It is done"),
        ({"action": "note", "tasks": ["t9"]}, [], "no such task"),
        ({"action": "note"}, [], "names no task"),
        ({"action": "reopen", "tasks": ["t1"]}, [("reopen", "t1", ())], None),
        ({"action": "reopen", "tasks": ["t3"]}, [("note", "t3", ())], "not done"),
        ({"action": "remove", "tasks": ["t2"]}, [], "unfinished sprint"),
        ({"action": "remove", "tasks": ["t3"]}, [], "come after it: t4"),
        ({"action": "remove", "tasks": ["t4", "t3"]}, [("remove", "t4", ()), ("remove", "t3", ())], None),
        ({"action": "up", "tasks": ["t2"]}, [], "first already"),
        ({"action": "down", "tasks": ["t2"]}, [("down", "t2", ())], None),
        ({"action": "up", "tasks": ["t3", "t4"]}, [("up", "t4", ()), ("up", "t3", ())], None),
        ({"title": " THEME "}, [("note", "t3", ())], "t3 has that title"),
        ({"title": "Export"}, [("reopen", "t1", ())], "t1 has that title"),
        ({"title": "Login"}, [], "t2 has that title"),
        ({"title": "Fix", "after": ["Fix", "T4"]}, [("add", None, ("t4",))], "no such task"),
        ({"title": "x" * MAX_TITLE_CHARACTERS}, [("add", None, ())], None),
        ({"title": "x" * (MAX_TITLE_CHARACTERS + 1)}, [("add", None, ())], "at most"),
    ],
)
def test_one_point(point, changes, veto):
    made = vet(point)
    assert [(change.action, change.task, change.after) for change in made.changes] == changes
    assert veto in made.vetoes[0].why if veto else not made.vetoes


def test_new_tasks_make_no_cycle_and_no_twin():
    made = vet({"title": "A", "after": ["B"]}, {"title": "B", "after": ["a"]}, {"title": "b", "words": "Twice"})
    assert [(change.title, change.after) for change in made.changes] == [("A", ()), ("B", ("A",))]
    assert "> Twice" in made.changes[1].details


def test_what_a_reopened_task_was_done_in_is_kept():
    assert "commit abc" in vet({"action": "reopen", "tasks": ["t1"]}).changes[0].details


def test_long_fields_are_cut_and_a_known_milestone_keeps_its_spelling():
    long = {"milestone": "m" * (vetting.MAX_MILESTONE_CHARACTERS + 1), "details": "z" * 9999}
    known, cut, none = vet({"title": "A", "milestone": "looks"}, {"title": "B"} | long, {"title": "C"}).changes
    assert (known.milestone, len(cut.milestone), none.milestone) == (
        "Looks",
        vetting.MAX_MILESTONE_CHARACTERS,
        "Feedback",
    )
    assert cut.details.count("z") == vetting.MAX_DETAILS_CHARACTERS


@pytest.mark.parametrize("title", ["Fix src/cart", "Fix cart.py", "Fix addToCart", "Plan Shop better", "Redo t3"])
def test_a_task_on_bob_has_nothing_of_the_project(title):
    [change] = vet({"about": "bob", "title": title, "details": "def add_to_cart()", "tasks": ["t3"]}).changes
    assert (change.backlog, change.title, change.details) == ("system", SAID, f"The user said:\n> {SAID}")


@pytest.mark.parametrize(
    "point",
    [
        {"action": "none"},
        {"action": "none", "sentiment": 1},
        {"action": "remove", "tasks": ["t9"]},
        {"action": "up", "tasks": ["t2"]},
        {"action": "note", "tasks": ["t3"], "words": "Theme"},
    ],
)
def test_a_complaint_outlives_a_model_that_did_nothing_about_it(point):
    points = completing.completed([Point(**{"words": SAID} | point)], [{"text": SAID}], BOARD)
    assert [change.title for change in vetting.vet(points, BOARD)[0].changes if change.action == "add"] == [SAID]


def test_the_rules_add_nothing_to_a_model_that_covered_it():
    proposed = [Point(words=SAID, title="Fix search"), Point(words="Snappy!", action="none", sentiment=1)]
    assert completing.completed(proposed, [{"text": f"{SAID}."}, {"text": "Snappy!"}], BOARD) == proposed


def test_a_sentence_that_a_model_passed_over_is_read_by_the_rules():
    answers = [{"text": f"{SAID}. It never starts. The menu is ugly."}]
    assert [point.words for point in completing.completed([Point(words=SAID)], answers, BOARD)] == [
        SAID,
        "The menu is ugly.",
    ]
