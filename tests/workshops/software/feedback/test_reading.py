"""The rules that read feedback. The examples are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software.feedback import consulting, reading, vetting, wording
from bobcrew.workshops.software.feedback.points import Board, Card

CARDS = (
    Card(id="t1", title="Add CSV export", status="done", landed="commit abc"),
    Card(id="t2", title="Add the login page"),
    Card(id="t3", title="Dark mode toggle"),
)
BOARD = Board(cards={card.id: card for card in CARDS})


def read(*answers):
    return reading.read([{"text": answer} if isinstance(answer, str) else answer for answer in answers], BOARD)


@pytest.mark.parametrize(
    ("said", "about", "action", "tasks"),
    [
        ("The export crashes on empty files", "project", "add", "t1"),
        ("The login page needs a reset link", "project", "note", "t2"),
        ("The dark mode is too grey", "project", "note", "t3"),
        ("The settings page is ugly", "project", "add", "t2"),
        ("The toggle in the editor is tiny", "project", "add", ""),
        ("T3 should follow the system setting", "project", "note", "t3"),
        ("Please drop t2 and t3", "project", "remove", "t2 t3"),
        ("Don't drop t2", "project", "note", "t2"),
        ("Remove t2's captcha", "project", "note", "t2"),
        ("t3 first", "project", "up", "t3"),
        ("t2 can wait", "project", "down", "t2"),
        ("t1 is not done", "project", "reopen", "t1"),
        ("The CSV export is great", "project", "none", "t1"),
        ("The CSV export is great but it needs headers", "project", "add", "t1"),
        ("The export is not good", "project", "add", "t1"),
        ("Mail to bob@example.com bounces", "project", "add", ""),
        ("The user agent header is missing", "project", "add", ""),
        ("Bob asks too many questions", "bob", "add", ""),
        ("bob status should show the cost", "bob", "add", ""),
        ("Sprints take too long", "bob", "add", ""),
        ("Smaller milestones, please", "bob", "none", ""),
        ("Bob broke the CSV export", "unclear", "add", "t1"),
        ("Bob forgot the footer", "unclear", "add", ""),
        ("The user Bob sees nothing", "unclear", "add", ""),
        ("The commit messages are too long", "unclear", "add", ""),
    ],
)
def test_a_line(said, about, action, tasks):
    [point] = read(said)
    assert (point.about, point.action, " ".join(point.tasks), point.words) == (about, action, tasks, said)


def test_sentences_stay_together_until_the_subject_turns():
    points = read("Search is slow. It takes a minute. Bob nags. It never stops. The menu is ugly. Also no icon.")
    assert [(point.words, point.about) for point in points] == [
        ("Search is slow. It takes a minute.", "project"),
        ("Bob nags. It never stops.", "bob"),
        ("The menu is ugly.", "unclear"),
        ("Also no icon.", "project"),
    ]


def test_a_sentence_on_another_task_is_a_point_of_its_own():
    points = read("The CSV looks odd. Login forgets me.")
    assert [point.tasks for point in points] == [("t1",), ("t2",)]


def test_a_follow_up_joins_the_point_that_it_asks_about():
    more = {"topic": "more", "question": "How slow is search?", "text": "a minute"}
    assert [point.words for point in read("No icon", "Search is slow", more)] == ["No icon", "Search is slow\na minute"]


def test_an_interview_is_read_by_its_questions():
    works, wrong, most = ({"topic": topic} for topic in ("works", "wrong", "most"))
    points = read(works | {"text": "the export"}, wrong | {"text": "Nothing."}, most | {"text": "dark mode"})
    assert [(point.action, point.tasks, point.sentiment) for point in points] == [
        ("none", ("t1",), 1),
        ("up", ("t3",), 0),
    ]


def test_a_hint_hides_no_complaint():
    assert wording.is_only_a_hint("Too many conflicts, so use fewer agents")
    assert not wording.is_only_a_hint("Search crashes, and use fewer agents")


def test_a_title_is_cut_only_past_its_limit():
    fitting = "x" * wording.TITLE_CHARACTERS
    assert wording.title_of(fitting) == wording.title_of(f"{fitting}x") == fitting
    assert wording.title_of(f"Thanks! Go {fitting}") == "Go..."


def test_a_quote_becomes_the_users_own_words():
    answers = ["The  Export is slow. Search crashes."]
    assert consulting.words_of(['"the export is slow"', "x"], answers) == "The  Export is slow"
    assert consulting.words_of(["it capitalises 'of'"], ["Odd: it capitalises 'of'."]) == "it capitalises 'of'"
    assert consulting.words_of(["searching crashed"], answers) == "Search crashes."
    assert consulting.words_of(["string", ""], answers) == consulting.words_of([], answers) == answers[0]


@given(st.lists(st.sampled_from(["t1", "t9", "drop", "Bob", "first", "good", "not", *".!\n\t\x1b-é字"])))
def test_any_text_is_read_in_its_own_words(parts):
    points = read(text := " ".join(parts))
    assert all(point.words in text for point in points)
    assert set("".join(text.split())) == set("".join("".join(point.words for point in points).split()))
    assert all(change.title.strip() for change in vetting.vet(points, BOARD)[0].changes)
