"""Seven kinds of conversation, from the first message to the result. Turns marked `restart` are new processes."""

import pytest

from support import talk, websites, writing
from support.interviews import interview
from support.model_server import by
from support.talk import speakers

pytestmark = pytest.mark.slow


def restart(bob, message):
    bob.separate = True
    try:
        return bob.say(message)
    finally:
        bob.separate = False


def members(bob, room):
    return set(bob("room", "show", room)["members"])


def test_chat(bob, model):
    model.script("Which age interests you?")
    first = bob.say("Tell me about history!")
    assert (first["room"], first["intent"], first["phase"], speakers(first)) == ("general", "chat", "idle", ["leader"])
    bob("room", "invite", "general", "creative")
    model.script(by("leader", "So do I."), by("creative", "Mosaics!"))
    assert sorted(speakers(restart(bob, "I just love the Romans"))) == ["creative", "leader"]
    assert "Which age interests you?" in model.prompt(-1)


def test_research(bob, model):
    model.script(talk.clarify("How old are they?", "Indoors or out?", "How many play?"))
    asked = bob.say("Fun math games for kids?")
    assert (asked["room"], asked["intent"], asked["phase"]) == ("general", "research", "discovery")
    assert ("How old" in asked.said, "Indoors" in asked.said) == (True, False)
    assert "Indoors or out?" in bob.say("six and eight").said
    model.script("Try number bingo.")
    answered = restart(bob, "indoors")
    assert (answered.said, answered["intent"], answered["phase"]) == ("Try number bingo.", "research", "idle")
    assert "Q: How old are they?\\nA: six and eight" in model.prompt(-1)


def test_advice(bob, model):
    model.script(talk.clarify("How many do you cook for?"))
    assert bob.say("How do I organize weekly groceries?")["intent"] == "advice"
    model.script("Plan five dinners, then list by aisle.")
    answered = restart(bob, "four of us")
    assert (answered.said, answered["phase"]) == ("Plan five dinners, then list by aisle.", "idle")


def test_explore_ends_in_options_and_becomes_a_build(bob, model):
    model.script(interview())
    asked = bob.say("Can I make money from gardening and photography?")
    assert (asked["intent"], asked["phase"], asked["room"][:8]) == ("explore", "discovery", "project-")
    askers = [*speakers(asked), *speakers(restart(bob, "my neighbours")), *speakers(bob.say("relaxed"))]
    assert (len(askers), len(set(askers))) == (3, 2)
    model.script(talk.comparison())
    compared = bob.say("weekends only")
    assert compared["phase"] == "review"
    assert "**1. Seedling stall**" in compared.said
    assert "Against: Seasonal" in compared.said
    assert "weekends only" in model.prompt(-1)

    model.script(talk.project(), writing.outline("Garden portraits flyer"), interview())
    chosen = bob.say("let's go with the second one", "just get on with it")
    assert (chosen["room"], chosen["intent"], chosen["phase"]) == (asked["room"], "build", "approval")
    for known in ("a flyer", "Photograph gardens.", "weekends only"):
        assert known in model.prompt(-1)


def test_task(bob, model):
    model.script(talk.simple("Who is it for, and what should it say?"))
    asked = bob.say("Write this email for me")
    assert (asked["room"], asked["intent"], speakers(asked)) == ("general", "task", ["leader"])
    model.script(writing.EMAIL)
    written = restart(bob, "my landlord, that the kitchen tap drips")
    assert (written.said, written["phase"]) == (writing.EMAIL, "idle")
    assert "the kitchen tap drips" in model.prompt(-1)
    assert [room["id"] for room in bob("room", "list")["rooms"]] == ["general"]


def test_a_recipe_book_and_a_change_to_it_next_week(bob, model):
    model.script(talk.project("writing", "Family recipe book", ["researcher", "creative", "coder"]), interview())
    asked = bob.say("I want to make a recipe book for my family")
    room = asked["room"]
    assert room.startswith("project-family-recipe-book-")
    assert members(bob, room) == {"leader", "researcher", "creative", "auditor"}
    assert speakers(asked) + speakers(restart(bob, "my grandchildren")) == ["researcher", "creative"]
    model.script(*writing.recipe_book())
    assert bob.say("warm", "pancakes and tomato soup")["phase"] == "approval"
    built = restart(bob, "yes")
    assert built["phase"] == "review"
    assert "Simmer with the tomatoes" in built.file(".md").read_text()
    assert bob.say("lovely, thanks")["room"] == "general"

    model.script("Hello again!")
    bob.say("hello")
    talk.wait(bob, 7 * 24 * 60)
    model.script(*writing.added_recipe())
    assert bob.say("Could you add flapjacks to my cookbook?")["room"] == room
    changed = bob.say("go ahead").file(".md").read_text()
    assert "Bake oats" in changed
    assert "Simmer with the tomatoes" in changed


@pytest.mark.long
def test_a_website(bob, model):
    model.script(*websites.whole())
    asked = bob.say(websites.REQUEST)
    assert "coder" in members(bob, asked["room"])
    assert bob("project", "status")["workshop"] == "software"
    restart(bob, websites.ANSWERS[0])
    assert bob.say(*websites.ANSWERS[1:])["phase"] == "approval"
    built = bob.say("yes")
    assert (built["phase"], websites.unzipped(built.file(".zip"))) == ("review", websites.FILES)


def test_the_first_room_knows_of_the_projects_that_it_opened_and_no_other_room_does(bob, model):
    model.script(talk.comparison(), "Seedlings, or portraits.", "Which ideas?")
    bob("say", "Can I make money from gardening and photography?", "--yes", code=None)
    assert bob.say("thanks", "@creative what were those ideas again?")["room"] == "general"
    assert "1. Seedling stall: Sell young plants." in model.prompt(-1)
    bob("say", "@creative what were those ideas again?", "--room", "other")
    assert "Seedling" not in model.prompt(-1)
