"""What code decides, without a model."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.protocol import Answer, Fit, Question
from bobcrew.workshops.writing import (
    checking,
    deciding,
    errands,
    figures,
    fitting,
    formats,
    marks,
    reporting,
    sections,
    shapes,
)
from bobcrew.workshops.writing.plan import WORDS_PER_PART, Commission, Document
from bobcrew.workshops.writing.sections import Draft

WORK = Commission(request="A book", room="r", origin="r", team=("researcher", "creative", "auditor"))


def test_the_thing_asked_for_decides_the_fit_and_not_its_subject():
    expected = {
        "Write this email for me": Fit.CLEAR,
        "Make a recipe book of my gran's dishes": Fit.CLEAR,
        "I run a website. Write me a newsletter": Fit.CLEAR,
        "write a story about a Minecraft castle": Fit.CLEAR,
        "Create a marketing campaign for my bakery": Fit.LIKELY,
        "Plan my daughter's birthday party": Fit.POSSIBLE,
        "Build a website for my recipe book": Fit.NONE,
        "Build a recipe book app": Fit.NONE,
        "Write a function that validates an email": Fit.NONE,
        "add a monthly report": Fit.NONE,
        "build a two story house": Fit.NONE,
        "Write a guide in the README": Fit.NONE,
    }
    assert {text: fitting.fit(text) for text in expected} == expected


def test_word_is_made_when_the_user_asks_for_it():
    wanted = ["as a DOCX", "in Word please", "Word too", "a Microsoft Word file", "Markdown and Word"]
    unwanted = ["a 500 word document", "word for word", "no Word file", "a word game", "I don't need a docx"]
    wanted += ["I'd like to print it from Word", "I use Word."]
    unwanted += ["I don't have Word", "a lesson on word order"]
    assert [text for text in wanted + unwanted if formats.wants_word([text])] == wanted
    assert formats.wants_word([Answer(question=Question(key="k", text="A Word file too?"), text="Yes")])
    assert not formats.wants_word(["only markdown"], so_far=True)
    assert formats.is_only_about_format("Could I get that as a Word document too?")
    assert not formats.is_only_about_format("Add a soup, and as Word too")


def test_details_that_nobody_gave_are_marked_and_ordinary_text_is_left():
    evidence = marks.Evidence(["I am at 12 Mill Lane, +44 113 496 0123, www.example.org/shop"])
    left = [
        "12 Mill Lane, 0113 496 0123, https://example.org/shop and example.org",
        "Bake at 180 for 25-30 minutes; 1,000,000 people in 1914-1918. See notes.md [1]",
        "- [ ] a task\n- [x] done, [a link](#top)",
    ]
    assert [marks.marked(text, evidence) for text in left] == left
    invented = "[Your Name], 9 Elm Street, (555) 010-0199, a@example.com, https://example.org/x, @cakes, [TODO: price]"
    assert marks.missing(marks.marked(invented, evidence)) == [
        *("your name", "street address", "phone number", "email address", "web address", "account name", "price")
    ]


def test_the_auditor_strikes_facts_and_not_letters_or_passages():
    short, long = "a" * marks.MIN_QUOTE, "b" * marks.MAX_QUOTE
    quotes = [short[1:], short, long, f"{long}b"]
    struck = marks.struck(" ".join(quotes), marks.Evidence([]), dict.fromkeys(quotes, "x"))
    assert struck == f"{short[1:]} [MISSING: x] [MISSING: x] {long}b"


def test_prices_and_dates_are_flagged_unless_given_estimated_past_or_everywhere():
    today = f"{date.today().isoformat()}"
    text = f"$1,200.00, about $5, 14 July 1789, {today}, 30 February, `$7`, €9 and Feb 31."
    flagged = figures.flagged(text, "the rent is 1200, due on 30/2")
    assert figures.flags(flagged) == ["€9", "Feb 31"]
    assert figures.flagged(flagged, "1200 30/2") == flagged
    assert figures.FLAG in figures.flagged("$1 " * figures.MAX_FLAGS, "")
    assert figures.FLAG not in figures.flagged("$1 " * (figures.MAX_FLAGS + 1), "")
    assert "too many to mark" in reporting.unflagged({"budget": "$1 " * (figures.MAX_FLAGS + 1)}, "")[0]


def test_sections_are_found_however_a_model_heads_them():
    wanted, found = ["Day 1", "Day 2"], {"Day 1": "Walk.", "Day 2": "Swim."}
    for answer in (
        "Here you are!\n\n## Day 1\nWalk.\n## Day 2\nSwim.",
        "```markdown\n# Trip\n\n### **day 1**\nWalk.\n\n### DAY 2\nSwim.\n```",
        "## Monday\r\nWalk.\r\n## Tuesday\r\nSwim.",
    ):
        assert sections.taken_from(answer, wanted, "Trip") == found
    assert sections.taken_from("## Day 2\nSwim.", wanted) == {"Day 2": "Swim."}


@given(st.lists(st.sampled_from(["# T", "## A", "## B", "##", "### c", "```", "text", "", "> ## q", "\0"]), max_size=9))
def test_reading_a_document_loses_no_line(lines):
    text = "\n".join(lines)
    assert sections.read(text).text.split() == sections.printable(text).split()


def test_length_is_a_fault_only_when_far_from_the_brief():
    def is_fault(words, wanted):
        document = Document(name="a", title="", author="creative", words=wanted)
        return bool(checking.faults(document, Draft("", {"": "word " * words}), None))

    assert [is_fault(words, 1000) for words in (499, 500, 2000, 2001)] == [True, False, False, True]
    assert [is_fault(10 + checking.SLACK_WORDS + more, 10) for more in (0, 1)] == [False, True]


def test_a_point_is_met_only_if_the_auditor_says_so_of_it():
    audit = shapes.Audit.model_validate(
        {"verdicts": '[{"number": 1, "met": true}, {"number": 2, "met": true}, {"number": 2, "met": false}]'}
    )
    judgement = checking.judged(["a", "b", "c"], audit)
    assert (judgement.met, [fault.told for fault in judgement.faults], judgement.unjudged) == (1, ["b"], ("c",))


@pytest.mark.parametrize("over", [0, 1])
def test_a_plan_is_cut_to_the_limits_and_says_so(over):
    headings = [f"Part {number}" for number in range(deciding.MAX_SECTIONS + over)]
    documents = [{"title": "../Con", "sections": headings, "words": deciding.MAX_WORDS - 500 + over}]
    documents += [{"title": "../Con", "words": 100, "author": "coder"}] * (deciding.MAX_DOCUMENTS - 1 + over)
    work = deciding.outlined(WORK, shapes.Outline.model_validate({"documents": documents}))
    assert len(work.notices) == 3 * over
    assert [each.name for each in work.documents][:2] == ["con-document", "con-document-2"]
    assert (len(work.documents), len(work.documents[0].sections)) == (deciding.MAX_DOCUMENTS, deciding.MAX_SECTIONS)
    assert [task.bot for task in work.tasks] == ["researcher", "creative", "auditor"]


def test_a_tiny_length_is_no_length():
    documents = [{"words": deciding.MIN_WORDS - 1}, {"words": deciding.MIN_WORDS}]
    work = deciding.outlined(WORK, shapes.Outline.model_validate({"documents": documents}))
    assert [each.measured for each in work.documents] == [False, True]


def test_an_errand_is_an_order_and_not_the_subject_of_the_text():
    def added(request):
        return errands.added(WORK.but(request=request), has_servers=True)

    assert added("Draft a note to Ann, then email it to her").sends
    assert not added("Ask him to send it back, as a reminder").sends
    assert not added("Write it and send it as a Word file").sends
    assert not added("A poem on things that remind me of home").reminds
    assert errands.is_only_an_errand("send it" + " now" * (errands.MAX_ORDER_WORDS - 2))
    assert not errands.is_only_an_errand("send it" + " now" * (errands.MAX_ORDER_WORDS - 1))
    assert not errands.is_only_an_errand("send it, but shorter")


@pytest.mark.parametrize(("over", "sections"), [(0, 2), (1, 1)])
def test_a_long_document_is_written_in_parts(over, sections):
    document = Document(name="a", title="", author="creative", sections=("A", "B"), words=WORDS_PER_PART + over)
    assert document.sections_per_part == sections
