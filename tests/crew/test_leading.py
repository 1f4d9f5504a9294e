import pytest

from bobcrew.crew import exploring, finding, intent, leading, quick
from bobcrew.crew.flow import Flow, Option
from bobcrew.crew.leading import Triage
from bobcrew.workshops.protocol import Fit, Request

WRITERS, CODERS = ("researcher", "creative", "auditor"), ("coder", "auditor")


def asking(text, **more):
    return Flow(request=Request(text=text), **more)


@pytest.mark.parametrize(
    ("proposed", "usual", "team"),
    [
        (["coder", "creative", "leader", "creative"], WRITERS, ("creative", "auditor")),
        (["coder"], WRITERS, WRITERS),
        (["social"], CODERS, ("social", "coder", "auditor")),
        (list("abcdefg"), WRITERS, (*"abcd", "auditor")),
    ],
)
def test_code_has_the_last_word_on_the_team(proposed, usual, team):
    assert leading.team(proposed, usual) == team


@pytest.mark.parametrize(
    ("text", "wanted", "size", "simple"),
    [
        ("a recipe book", "build", "simple", False),
        ("an email", "task", "simple", True),
        ("an email", "task", None, True),
        ("Write a family recipe book for my mum", "task", "simple", False),
        ("Write a book review", "task", "simple", True),
        ("a report", "task", "project", False),
        ("a letter, as a Word document", "task", "simple", False),
    ],
)
def test_and_on_what_is_simple(text, wanted, size, simple):
    assert leading.is_simple(asking(text, intent=wanted), size and Triage(size=size), {"writing": Fit.CLEAR}) is simple


def test_and_on_the_workshop():
    assert leading.workshops_for("software", {"software": Fit.POSSIBLE, "writing": Fit.CLEAR}) == ["writing"]
    assert leading.workshops_for(" Writing", {"software": Fit.POSSIBLE, "writing": Fit.NONE}) == ["writing"]
    assert leading.workshops_for("kitchen", {"software": Fit.NONE, "writing": Fit.NONE}) == ["software", "writing"]


def test_a_request_is_clear_if_it_is_factual_or_detailed():
    assert quick.is_clear("Who wrote Middlemarch?")
    assert not quick.is_clear("What is the best laptop for me?")
    assert [quick.is_clear("word " * (quick.DETAILED_WORDS + more)) for more in (-1, 0)] == [False, True]


def test_a_request_can_wave_the_questions_away():
    assert intent.waves_questions("Make me a recipe book. No more questions, just get on with it!")
    assert not intent.waves_questions("Write it")
    assert intent.without_waving("Make me a book. No more questions, just get on with it!") == "Make me a book"
    assert intent.without_waving("a well, you choose the rest") == "a well"
    for whole in ("Write it", "a well, build it in brick.", ", build it", "Just build it, with a roof"):
        assert intent.without_waving(whole) == whole


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("2", 1),
        ("option 1 please", 0),
        ("the last one", 1),
        ("I like the portraits", 1),
        ("not the stall", None),
        ("tell me more about option 2", None),
        ("option 3", None),
        ("something I can do with 2 hours", None),
        ("the garden one", None),
    ],
)
def test_picking_an_option(text, place):
    options = (Option(name="Garden stall"), Option(name="Garden portraits"))
    assert exploring.picked(Flow(options=options), text) == (None if place is None else options[place])


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("add flapjacks to the cookbook", 1),
        ("change the phone number on my site", 0),
        ("put new prices on the bakery web site", 3),
        ("make the castle's towers taller", 2),
        ("fix the parser", None),
        ("add milk to my shopping list", None),
    ],
)
def test_finding_the_project_that_is_meant(text, place):
    requests = (
        "A website for my choir, please",
        "I want to make a recipe book for my family",
        "build a Minecraft castle with four towers",
        "I run a bakery and need a website",
        "add a parser",
    )
    assert finding.named(text, [asking(one) for one in requests]) == place
