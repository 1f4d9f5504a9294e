import hashlib
import json

import pytest

from bobcrew.bots import enclosures
from bobcrew.crew import enclosing
from bobcrew.crew.flow import Flow
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received.kinds import Kind, Received
from bobcrew.workshops.protocol import Brief, Plan, Request

BRIEF = Brief(goal="A flyer", in_scope=(), out_of_scope=(), constraints=(), next_steps=(), estimate="Soon")
PLAN = Plan(workshop="writing", version=1, brief=BRIEF, body={})


def file(name, content="", message=1, **more):
    kind = Kind.PICTURE if name.endswith((".png", ".jpg")) else Kind.TEXT
    return Received(name=name, hash=content or name, kind=kind, message=message, **more)


def holding(*files):
    return Flow(request=Request(text="a flyer", files=files))


def test_a_plan_with_no_files_keeps_its_hash_and_one_with_files_binds_their_content():
    stored = {"workshop": "writing", "version": 1, "brief": BRIEF.model_dump(mode="json"), "body": {}, "resource": None}
    released = hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()
    assert Plan.model_validate(stored).hash == enclosing.bound(PLAN, holding(), None).hash == released
    one, other = (enclosing.bound(PLAN, holding(file("prices.csv", content)), None) for content in "ab")
    assert one.brief == other.brief
    assert one.hash != other.hash


def test_a_workshop_that_knows_no_files_says_that_each_is_unused():
    brief = enclosing.bound(PLAN, holding(file("logo.png")), None).brief
    assert brief.out_of_scope == ("Your file logo.png is not used: this work has no use for it",)


@pytest.mark.parametrize(
    ("text", "new", "left"),
    [
        ("", [file("prices.csv", "newer", 2)], {"logo.png": "logo.png", "prices.csv": "newer"}),
        ("", [file("logo.png", "b", 2)], {"prices.csv": "prices.csv", "logo.png": "logo.png", "logo-2.png": "b"}),
        ("use this instead", [file("mark.png", "b", 2)], {"prices.csv": "prices.csv", "mark.png": "b"}),
        ("without prices.csv, please", [], {"logo.png": "logo.png"}),
        ("no logo", [], {"prices.csv": "prices.csv"}),
        ("remove the logo from the footer", [], {"prices.csv": "prices.csv", "logo.png": "logo.png"}),
        ("remove the prices", [], {"prices.csv": "prices.csv", "logo.png": "logo.png"}),
    ],
)
def test_files_join_replace_and_leave_a_request(text, new, left):
    flow = enclosing.joined(holding(file("prices.csv"), file("logo.png")), new, text)
    assert {one.name: one.hash for one in flow.request.files} == left


def test_a_request_holds_so_many_files_and_no_more():
    full = enclosing.joined(holding(), [file(f"{number}.png") for number in range(enclosing.MAX_FILES)])
    with pytest.raises(BadInput, match="A request can have 30 files"):
        enclosing.joined(full, [file("more.png")])


@pytest.mark.parametrize(
    ("text", "refers"),
    [
        *((text, True) for text in ("a flyer with my prices", "a flyer from it", "use the spreadsheet", "sort them")),
        *((text, False) for text in ("an essay on the price of oil", "a poem on this morning", "a long list")),
    ],
)
def test_a_request_refers_to_a_file_or_only_shares_its_words(text, refers):
    assert (enclosing.is_described(file("prices.csv"), text) or enclosing.points(text)) is refers


def test_what_a_short_file_does_not_need_is_shown_of_a_long_one():
    most, short = enclosures.MAX_SHOWN_CHARACTERS, file("short.txt", characters=100)
    assert enclosures.cuts([short, file("long.txt", characters=most - 100)]) == {}
    cuts = enclosures.cuts([short, long := file("long.txt", characters=most - 99)])
    assert cuts == {long: "the bots read only the first 23,900 of its 23,901 characters"}
