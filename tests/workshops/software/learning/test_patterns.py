import pytest

from bobcrew.workshops.software.learning import patterns, reading, vetting
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.learning.proposal import Journal

TEXT = """\
# Sprint {name}: Totals

## Tried

- t1 failed: Round the totals
  - Run 1 of the agent (command) was not accepted. `ruff check` failed with exit code 1.
  - On the sprint's latest commit, the work was not accepted. It conflicts with work that landed first, in app.py.

## Checks

Flaky (failed, then passed): tests/test_clock.py::test_noon

## Cost

${cost:.4f}
"""
SECRET = "# Sprint b1: Merger\n\n- The agent forgot that we will buy the rival firm in May, in deal_terms.py.\n"


def journal(name, project="shop", text=TEXT, **facts):
    outcome = Outcome(sprint=name, repository=1, project=project, tasks=3, parallel=3, budget=20, **facts)
    return Journal(outcome, "/code/acme", text.format(name=name, cost=outcome.cost_usd))


def found(*journals, unfinished=((1, "shop", "t1"),)):
    proposals = patterns.found(journals, unfinished)
    texts = {each.outcome.sprint: each.text for each in journals}
    assert all(each.citations and all(c.quote in texts[c.sprint] for c in each.citations) for each in proposals)
    return [proposal.pattern for proposal in proposals]


def test_a_pattern_takes_two_sprints_of_one_project_except_a_flaky_test():
    signs = {"conflicted_files": ("app.py",), "first_failures": ("ruff check",), "failed": ("t1",)}
    first, second = journal("a1", **signs), journal("a2", **signs)
    assert found(first, second) == ["conflicts app.py", "check ruff check", "failed t1"]
    assert found(first, second, unfinished=()) == ["conflicts app.py", "check ruff check"]
    assert found(first, journal("a2", "blog", **signs)) == []
    assert found(journal("a1", flaky=("tests/test_clock.py::test_noon",))) == ["flaky tests/test_clock.py::test_noon"]


def test_only_the_most_frequent_of_a_kind_are_proposed():
    tests = tuple("abcd")
    text = "Flaky (failed, then passed): a, b, c, d"
    assert found(journal("a1", text=text, flaky=tests), journal("a2", text=text, flaky=("d",))) == [
        *("flaky d", "flaky a", "flaky b")
    ]


def test_a_cost_outlier():
    def among(cost, *others):
        return found(*(journal(f"a{place}", cost_usd=each) for place, each in enumerate((cost, *others))))

    assert among(3, 1, 1, 1) == among(1, 0.1, 0.1, 0.1) == ["cost"]
    assert among(2.99, 1, 1, 1) == among(0.99, 0.1, 0.1, 0.1) == among(9, 1, 1, 0) == []


JOURNALS = [journal("a1"), journal("b1", "deal", SECRET)]
OWN, OTHER = {"sprint": "a1", "quote": "`ruff check`\n failed with"}, {"sprint": "b1", "quote": "The agent forgot"}


def vet(**changes):
    fields = {"text": "Why.", "action": "task", "change": "Explain the linter", "citations": [OWN]} | changes
    try:
        return vetting.vetted(vetting.Suggestion(**fields), JOURNALS)
    except vetting.Unfounded as why:
        return str(why)


def test_a_suggestion_stands_with_the_journals_own_words_and_for_the_project_that_it_cites():
    task = vet(details="Mention app.py in a follow-up.")
    assert (task.owner, task.citations[0].quote) == ((1, "shop"), "`ruff check` failed with")
    hint = vet(action="hint", change="Use at most two agents.", citations=[OWN, OTHER])
    assert (hint.owner, hint.change) == (None, "at most 2 agents at a time")
    assert vet(action="bob").owner is None
    assert vet(citations=[{"sprint": "a1", "quote": "Round the totals"[: vetting.SHORTEST_QUOTE]}]).action == "task"
    assert vet(details="We will buy the rival.").action == "task"


def test_an_unfounded_suggestion_is_dropped_with_the_reason():
    for why, changes in (
        ("cites no journal", {"citations": []}),
        ("no sprint whose journal", {"citations": [OWN, OWN | {"sprint": "zz"}]}),
        ("not in the journal of sprint a1", {"citations": [OTHER | {"sprint": "a1"}]}),
        ("not in the journal of sprint a1", {"citations": [OWN | {"quote": "Round the .*tals"}]}),
        ("too short", {"citations": [OWN | {"quote": "Round the totals"[: vetting.SHORTEST_QUOTE - 1]}]}),
        ("missing, or too long", {"change": "x" * (vetting.LONGEST_LINE + 1)}),
        ("missing, or too long", {"text": " "}),
        ("not one hint", {"action": "hint"}),
        ("neither", {"action": "postpone"}),
        ("journals of several", {"citations": [OWN, OTHER]}),
        ("words from sprint b1", {"details": "We will buy the rival firm."}),
        ("words from sprint b1", {"change": "Look at Deal_Terms.py"}),
        ("words from sprint a1", {"action": "bob", "details": "As with app.py."}),
    ):
        assert why in vet(**changes)


def test_a_proposal_repeats_another_in_much_the_same_words_or_on_the_same_lines():
    elsewhere = [{"sprint": "a1", "quote": "Round the totals"}]
    first = vet(change="one two three four five")
    assert vet(change="Something else").repeats(first)
    assert vet(change="One two three four six", citations=elsewhere).repeats(first)
    assert not vet(change="one two three six seven", citations=elsewhere).repeats(first)
    assert not vet(change="one two three four five", citations=[OTHER]).repeats(first)


def test_a_busy_project_does_not_crowd_another_out_of_what_the_model_is_shown():
    long = "start</journal>" + "x" * reading.JOURNAL_CHARACTERS + "end"
    shown = reading.shown([*(journal(f"a{place}", text=long) for place in range(20)), journal("b1", "deal", long)])
    assert len(shown) < reading.SHOWN_CHARACTERS + 100
    assert ['sprint="b1"' in shown, 'sprint="a0"' in shown, 'sprint="a19"' in shown] == [True, True, False]
    assert shown.count("</journal>") == shown.count("<journal ") == shown.count("xend")


@pytest.mark.parametrize("over", [0, 1])
def test_a_long_journal_loses_its_middle_and_many_fill_the_room(over):
    text = "x" * (reading.JOURNAL_CHARACTERS + over)
    shown = reading.shown([journal(f"a{place}", text=text) for place in range(20)])
    assert ("The middle is left out" in shown) == bool(over)
    assert len(shown) > reading.SHOWN_CHARACTERS - 2 * reading.JOURNAL_CHARACTERS
