import json
import logging
import time
from types import SimpleNamespace

import pytest

from bobcrew.workshops.minecraft.design.model import cache
from support import designs
from support.bob import read_independently
from support.designs import analysis, detail, edit, idol
from support.model_server import Refusal

pytestmark = pytest.mark.slow

BUILD = ("mc", "build")
DRY = "--dry-run"


def asked(model, number):
    return model.requests[number]["messages"][-1]["content"]


def test_a_model_designs_by_default_and_its_blueprint_is_kept(bob, model, caplog):
    model.script(analysis(left_out=["sings"]), f"Here it is:\n```json\n{idol()}\n```\nEnjoy!")
    with caplog.at_level(logging.INFO, "bobcrew"):
        built = bob(*BUILD, 'an "idol" that sings for $5')
    assert (built["source"], built["size"], built["blocks"]) == ("model", [10, 5, 3], 130)
    assert built["ignored"] == ["sings"]
    assert len(read_independently(built.file(".schem"))) == 130
    assert bob(*BUILD, built.file(".json"), DRY)["materials"] == built["materials"]
    assert [line for line in caplog.messages if line.startswith("Drawing")] == [
        f"Drawing the {phase}: step {step}." for step, phase in enumerate(("core", "structure", "detail"), start=1)
    ]
    for taught in ('"an \\"idol\\" that sings for $5"', "25-35%", "A squat body", "spiral_staircase", "lattice_tower"):
        assert taught in asked(model, 1)
    assert "2 calls" in bob.text("cost").out


def test_all_faults_go_back_together_and_the_repair_is_told(bob, model):
    unphased = {"op": "set", "at": [0, 4, 0], "block": "stone"}
    faulty = idol(detail([3, 9, 1]), detail([1, 4, 0], "stone_brik"), unphased, details=7)
    mend = edit(
        summary="Lowered the stone.",
        replace={"10": detail([3, 5, 1]), "11": detail([1, 4, 0], "stone_bricks"), "12": detail([0, 4, 0])},
    )
    model.script(analysis(), faulty, mend)
    built = bob(*BUILD, "an idol", DRY)
    for fault in ("float", "stone_bricks", "to step 12", "9 different detail steps", '10. {"phase"'):
        assert fault in asked(model, 2)
    assert built["size"] == [10, 6, 3]
    assert "repaired" in built["notes"][0]
    assert "Lowered the stone." in built["notes"][0]


def test_two_repairs_are_the_most_and_nothing_falls_through_or_is_cached(bob, model):
    for _ in range(2):
        model.script(analysis(), idol(detail([3, 9, 1])), edit(add=[]), edit(remove=[99]))
        failed = bob(*BUILD, "a statue", "--out", "idol.schem", code=1)
    assert "after 2 repairs" in failed["error"]
    assert "float" in failed["faults"][0]
    assert "no step 99" in failed["faults"][1]
    assert not list(bob.home.parent.rglob("*.schem"))


def test_a_cut_off_answer_is_asked_for_again(bob, model):
    model.script(analysis(), idol()[:300], idol(detail([3, 9, 1])), edit(remove=[13]))
    built = bob(*BUILD, "an idol", DRY)
    assert "cut off" in asked(model, 2)
    assert "from 131 to 130 blocks" in built["notes"][0]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("I would rather not.", "I would rather not."),
        (idol({"phase": "core", "op": "box", "start": [0, 0, 0], "end": [1, 5000, 1], "block": "stone"}), "256"),
    ],
    ids=["prose", "far too high"],
)
def test_a_fatal_fault_fails_at_once(bob, model, answer, cause):
    model.script(analysis(), answer)
    assert cause in bob(*BUILD, "an idol", code=1)["error"]


@pytest.mark.parametrize(
    ("prompt", "kind", "answer", "fault"),
    [
        ("an idol", "statue", idol(details=9), "9 different detail steps"),
        ("an idol", "statue", idol(detail([0, 4, 1], "gold_block"), details=9), "9 different detail steps"),
        ("an idol", "shape", idol(details=0), "0 different detail steps"),
        ("a thingummy", "no idea", idol(), "no room"),
        ("an oak tree", "other", idol(), "trunk"),
        ("an idol 6 blocks tall", "statue", idol(), "must be 6"),
        ("an idol", "statue", idol(*(detail([x, 0, 0]) for x in range(10)), details=0), "change 0 blocks"),
        ("an idol", "statue", idol(detail([0, 0, 0]), details=9), "change 9 blocks"),
        ("the Dome of the Rock", "statue", idol(details=0), "0 different detail steps"),
        ("a sky blue idol with flying buttresses, floating on water", "other", idol(detail([3, 9, 1])), "floating"),
        ("an idol", "statue", '{"description": "Half \\ud83d", ' + idol(name="Idol \ud83d")[1:], None),
        ("a stone cube", "house", idol(details=0), None),
        ("a torus", "shape", idol(details=0), None),
        ("floating rocks", "other", idol(detail([3, 9, 1])), None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_code_decides_what_a_design_is_held_to(bob, model, prompt, kind, answer, fault):
    model.script(analysis(kind), answer, *["No."] * bool(fault))
    bob(*BUILD, prompt, DRY, code=int(bool(fault)))
    assert len(model.requests) == 2 + bool(fault)
    assert not fault or fault in asked(model, 2).partition("# What to do")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a dragon 257 blocks tall"], "1 to 256 whole blocks high, not 257"),
        (["a dragon 0 blocks wide"], "not 0"),
        (["a 200x200x200 stone cube"], "--max-blocks"),
        (["a 900x200x900 maze"], "cells"),
        (["a castle of ten million blocks"], "limit is 5,000,000"),
        (["a house with 86 floors"], "86 floors do not fit"),
        (["a 100 storey skyscraper"], "100 floors do not fit"),
        (["a solid 200x200x200 block of stone"], "--max-blocks"),
        (["an idol for Minecraft 1.12"], "1.16.5"),
        (["?!"], "Say what to build"),
        (["a dragon", "--game-version", "1.12"], "1.16.5"),
        (["a dragon", "--swap", "oak=sprice"], "spruce"),
        (["a dragon", "--out", "dragon.txt"], ".litematic"),
    ],
)
def test_an_impossible_request_costs_no_call(bob, model, arguments, cause):
    assert cause in bob(*BUILD, *arguments, code=2)["error"]
    assert not model.requests


def test_a_blueprint_is_cached_for_a_day_by_prompt_model_and_settings(bob, model, monkeypatch):
    def calls(*arguments):
        model.answers[:], before = [analysis(), idol()], len(model.requests)
        bob(*BUILD, *arguments, DRY)
        model.answers.clear()
        return len(model.requests) - before

    assert [calls("an idol"), calls(" An  IDOL", "--rotate", "90")] == [2, 0]
    assert [calls("an idol", *other) for other in (("--seed", 1), ("--game-version", "1.21"))] == [2, 2]
    for later, expected in ((-60, 0), (60, 2)):
        clock = SimpleNamespace(time=lambda later=later: time.time() + 24 * 3600 + later)
        monkeypatch.setattr(cache, "time", clock)
        assert calls("an idol") == expected
    monkeypatch.setenv("BOB_MODEL", "another")
    assert calls("an idol") == 2


def test_an_interrupted_design_pays_for_no_answer_twice(bob, model):
    model.script(analysis(), idol(detail([3, 9, 1])), Refusal(400))
    bob(*BUILD, "an idol", DRY, code=1)
    model.script(edit(remove=[13]))
    assert bob(*BUILD, "an idol", DRY)["blocks"] == 130


def test_a_follow_up_edits_the_blueprint(bob, model):
    taller = edit(palette={"$primary": "red_concrete"}, add=[detail([0, 5, 1])], summary="Red, with a knob.")
    model.script(analysis(), idol(), taller)
    built = bob(*BUILD, "an idol 5 blocks tall", "--change", "taller, red", "--out", "idol.json")
    assert (built["size"], built["materials"]["minecraft:red_concrete"]) == ([10, 6, 3], 90)
    assert '"taller, red"' in asked(model, 2)
    model.script(edit(summary="Blocks cannot sing."))
    assert "Blocks cannot sing." in bob(*BUILD, "idol.json", "--change", "make it sing", code=2)["error"]
    model.script(edit(add=[detail([0, 4, 0], "note_block")]))
    assert "minecraft:note_block" in bob(*BUILD, "idol.json", "--change", "make it sing", DRY)["materials"]


def test_a_users_own_blueprint_keeps_its_faults_through_a_change(bob, model):
    steps = [{"op": "set", "at": at, "block": "stone"} for at in ([0, 0, 0], [0, 5, 0])]
    (bob.folder / "mine.json").write_text(json.dumps({"name": "mine", "steps": steps}))
    model.script(edit(add=[detail([1, 0, 0], "torch[lit=maybe]")]), edit(replace={"3": detail([1, 0, 0])}))
    assert bob(*BUILD, "mine.json", "--change", "a block to the east", DRY)["blocks"] == 3


def test_a_conversation_asks_designs_changes_and_delivers(bob, model):
    assert "How big" in bob.say("build a Minecraft idol for 1.21").said
    assert "look like" in bob.say("5 blocks tall").said
    model.script(analysis(), idol())
    brief = bob.say("weathered")
    assert "Stone idol, designed by scripted" in brief.said
    assert "idol. 5 blocks tall. weathered" in asked(model, 0)
    model.script(edit(palette={"primary": "tuff_bricks"}))
    assert "tuff bricks: 1 stack + 26" in bob.say("change it to tuff").said
    assert "exactly 5 along y" in asked(model, 2)
    built = bob.say("yes")
    assert sum(name == "minecraft:tuff_bricks" for name, _ in read_independently(built.file(".schem")).values()) == 90
    assert "tuff_bricks" in built.file(".json").read_text()


@pytest.mark.parametrize("name", sorted(folder.name for folder in designs.MODEL_WRITTEN.iterdir()))
def test_model_written_answers_are_built(bob, model, name):
    arguments, answers = designs.model_written(name)
    model.script(*answers)
    built = bob(*BUILD, *arguments, DRY)
    assert built["blocks"] > 1000
    assert built["ignored"] == ["really drives"] * (name == "train")
    assert any("repaired" in note for note in built["notes"]) == (name == "cathedral")
    axis, stated = {"cat": (1, 24), "longship": (2, 35)}.get(name, (0, None))
    assert stated in (None, built["size"][axis])


@pytest.mark.parametrize(
    ("change", "answer", "fault"),
    [
        ("a red top", edit(steps=[detail([0, 4, 0], "red_wool")]), "under `add`"),
        ("add a knob", edit(add=[detail([0, 5, 1])]), "must be 5"),
        ("taller", edit(add=[detail([0, 4, 0])]), "must become taller"),
        ("taller", edit(add=[detail([0, 5, 1]), detail([10, 0, 0])]), "must be 10"),
        ("a bit taller", edit(version=2, add=[detail([0, 5, 1])]), None),
        ("a taller nose", edit(add=[detail([0, 4, 0])]), None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_code_holds_a_change_to_what_was_asked(bob, model, change, answer, fault):
    model.script(analysis(), idol(), answer, *["No."] * bool(fault))
    built = bob(*BUILD, "an idol 10 wide and 5 tall", "--change", change, DRY, code=int(bool(fault)))
    assert fault in asked(model, 3) if fault else "5 high: 130 blocks" in built["notes"][-1]


def test_a_model_is_given_the_longest_answer_that_the_settings_allow(bob, model, monkeypatch):
    monkeypatch.setenv("BOB_MINECRAFT__MAX_TOKENS", "9000")
    model.script(analysis(), idol())
    bob(*BUILD, "an idol", DRY)
    assert 9000 in (model.requests[1].get(name) for name in ("max_tokens", "max_completion_tokens"))
