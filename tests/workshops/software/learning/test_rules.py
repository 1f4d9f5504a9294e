from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software.learning import caution, rules
from bobcrew.workshops.software.learning.advice import Codebase, Evidence, Said
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.learning.phrases import read


def sprint(name="s", **facts):
    return Outcome(**{"sprint": name, "repository": 1, "project": "p", "tasks": 4, "parallel": 3, "budget": 20} | facts)


CLEAN, CLASH, FAILING = sprint(), sprint(conflicts=2), sprint(failed=("t1", "t2"))


def hinted(words):
    return {hint.subject: Said(hint, "for this repository") for hint in read(words)}


def parallel(*own, **evidence):
    return rules.parallel(Evidence(own=own, **evidence)).value


def size(*own, **evidence):
    return rules.milestone_size(Evidence(own=own, **evidence)).value


def mode(*own, **evidence):
    return rules.mode(Evidence(own=own, **evidence)).value


def course(sprints, **evidence):
    return [parallel(*sprints[:count], **evidence) for count in range(len(sprints) + 1)]


def test_with_nothing_known_the_advice_is_the_usual():
    advice = rules.advice(Evidence())
    assert [each["value"] for each in advice.as_json().values()] == [3, 6, "sprint"]
    assert advice.lines(unusual=True) == []


def test_conflicts_lower_parallelism_a_step_at_a_time_and_clean_sprints_bring_it_back():
    assert course([CLASH, CLASH, *[CLEAN] * 6]) == [3, 2, 1, 1, 1, 2, 2, 2, 3]
    assert course([CLASH] * 6, ceiling=16) == [16, 8, 4, 3, 2, 1, 1]
    assert course([CLASH], ceiling=5) == [5, 4]


def test_a_setting_that_keeps_going_wrong_is_tried_ever_more_seldom():
    own, waits = [], []
    for _ in range(6):
        own.append(CLASH)
        began = len(own)
        while parallel(*own) < 3:
            own.append(CLEAN)
        waits.append(len(own) - began)
    assert waits == [2, 3, 4, 5, 5, 5]


def test_the_reason_gives_the_numbers_and_the_sprints():
    own = [sprint("a"), sprint("b", conflicts=3), sprint("c", conflicts=1)]
    assert rules.parallel(Evidence(own=own)).reason == (
        "2 at a time: 4 of the last 8 tasks conflicted, in sprints b, c; it goes up after 2 more sprints without a "
        "conflict."
    )
    costly = rules.milestone_size(Evidence(own=[sprint("d", cost_usd=18, retries=1)])).reason
    assert "up to 4 tasks: 4 tasks had 1 retry and a cost of $18.00 against a budget of $20.00, in sprint d" in costly


def test_each_threshold_of_a_sprint():
    assert [sprint(tasks=tasks, conflicts=1).conflicting for tasks in (3, 4)] == [True, False]
    assert [sprint(tasks=tasks, failed=("t1",)).strained for tasks in (3, 4)] == [True, False]
    assert [sprint(retries=retries).strained for retries in (4, 3)] == [True, False]
    assert [sprint(tasks=1, retries=retries).strained for retries in (2, 1)] == [True, False]
    assert [sprint(cost_usd=cost).strained for cost in (16, 15.99)] == [True, False]
    assert [(sprint(tasks=n).clean, sprint(tasks=n).smooth) for n in (2, 1)] == [(True, True), (False, False)]


def test_a_new_project_starts_from_what_others_showed_until_its_own_record_outweighs_that():
    assert course([CLEAN, CLEAN], others=[CLASH] * 9) == [2, 2, 3]
    assert "in other projects 4 of the last 8" in rules.parallel(Evidence(others=[CLASH] * 2)).reason
    assert [parallel(others=[CLASH] * count) for count in (1, 2)] == [3, 2]
    assert [parallel(others=[CLASH] * 2 + [CLEAN] * count) for count in (2, 3)] == [2, 3]
    half = caution.OTHERS_READ // 2
    assert [parallel(others=[CLASH] * 20 + [CLEAN] * count) for count in (half, half + 1)] == [2, 3]
    assert size(others=[FAILING] * 2) == 4


@pytest.mark.parametrize(
    ("lines", "agents", "tasks"),
    [(rules.LARGE_LINES - 1, 3, 6), (rules.LARGE_LINES, 3, 4), (rules.HUGE_LINES - 1, 3, 4), (rules.HUGE_LINES, 2, 4)],
)
def test_a_large_codebase_lowers_all_but_a_configured_parallelism(lines, agents, tasks):
    code = Codebase(lines, test_files=1)
    assert (parallel(codebase=code), size(codebase=code), mode(codebase=code)) == (agents, tasks, "sprint")
    assert parallel(codebase=code, ceiling=3) == 3
    assert mode(codebase=Codebase(lines)) == ("pair" if tasks < 6 else "sprint")
    assert size(codebase=code, hints=hinted("this is a small codebase")) == 6


def test_milestones_shrink_under_strain_and_complaints_and_grow_after_full_smooth_sprints():
    assert [size(*[FAILING] * count) for count in range(5)] == [6, 4, 3, 2, 2]
    assert size(FAILING, CLEAN, CLEAN) == 6
    assert [size(feedback=given) for given in ([-1, -1], [-1, -1, 1], [-1, 0])] == [4, 6, 6]
    assert [size(*[sprint(tasks=6)] * count) for count in (2, 3)] == [6, 8]
    assert size(*[sprint(tasks=5)] * 3) == 6


def test_pairing_is_recommended_while_sprints_fail():
    assert [mode(FAILING), mode(FAILING, CLEAN, FAILING), mode(FAILING, CLEAN, CLEAN, FAILING)] == [
        *("sprint", "pair", "sprint")
    ]
    assert (mode(FAILING, feedback=[-1, -1]), mode(CLEAN, feedback=[-1, -1])) == ("pair", "sprint")


def test_each_kind_of_hint():
    words = ("at most 8 agents", "8 agents", "fewer agents", "more agents", "big legacy codebase")
    assert [parallel(hints=hinted(each)) for each in words] == [3, 8, 2, 4, 2]
    assert [parallel(CLASH, CLASH, hints=hinted(each)) for each in ("at most 2 agents", "2 agents")] == [1, 2]
    words = ("smaller milestones", "larger milestones", "at most 5 tasks per sprint", "10 tasks per sprint")
    assert [size(hints=hinted(each)) for each in words] == [4, 8, 5, 10]
    assert size(*[sprint(tasks=6)] * 3, hints=hinted("larger milestones")) == 12


_SPRINTS = st.lists(
    st.sampled_from([CLEAN, CLEAN, CLASH, FAILING, sprint(conflicts=1), sprint(tasks=1), sprint(tasks=7)]), max_size=20
)
_HINTS = ["", "fewer agents", "more agents", "at most 2 agents", "smaller sprints", "larger sprints", "big codebase"]
_EVIDENCE = st.builds(
    Evidence,
    own=_SPRINTS,
    others=_SPRINTS,
    ceiling=st.none() | st.integers(1, 32),
    codebase=st.sampled_from([Codebase(), Codebase(10**6)]),
    feedback=st.sampled_from([(), (-1, -1)]),
    hints=st.sampled_from(_HINTS).map(hinted),
)


@given(_EVIDENCE)
def test_a_further_conflict_in_any_sprint_never_raises_parallelism(evidence):
    before = rules.parallel(evidence).value
    for whose in ("own", "others"):
        sprints = getattr(evidence, whose)
        for place, one in enumerate(sprints):
            worse = [*sprints[:place], one.model_copy(update={"conflicts": one.conflicts + 1}), *sprints[place + 1 :]]
            assert rules.parallel(replace(evidence, **{whose: worse})).value <= before


@given(_EVIDENCE)
def test_advice_is_bounded_and_steady_and_yields_to_hints_and_to_the_configuration(evidence):
    advice = rules.advice(evidence)
    assert 1 <= advice.parallel.value <= min((evidence.ceiling or 3) + ("parallel" in evidence.hints), 32)
    assert 1 <= advice.milestone_size.value <= 12
    assert all(abs(now - then) <= 1 for then, now in pairwise(course(evidence.own, others=evidence.others)))
    told = rules.advice(replace(evidence, hints=hinted("5 agents, 7 tasks per milestone and prefer sprints")))
    assert (told.parallel.value, told.milestone_size.value, told.mode.value) == (5, 7, "sprint")
    fixed = rules.advice(replace(evidence, adapt=False, hints={}))
    assert (fixed.parallel.value, fixed.milestone_size.value, fixed.mode.value) == (evidence.ceiling or 3, 6, "sprint")
