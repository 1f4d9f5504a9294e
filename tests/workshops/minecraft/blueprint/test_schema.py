import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError

from bobcrew.workshops.minecraft.blueprint import schema
from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.blueprint.document import MAX_MIX, MAX_STEPS, MAX_WEIGHT, Blueprint
from bobcrew.workshops.minecraft.blueprint.fields import MAX_REPEATS, MAX_ROW, MAX_THICKNESS
from bobcrew.workshops.minecraft.game import registry
from support.blueprints import put, span

DOCS = Path(__file__).parents[4] / "docs" / "minecraft"
PUBLISHED = json.loads((DOCS / "blueprint.schema.json").read_text(encoding="utf-8"))
MANUAL = (DOCS / "blueprints.md").read_text(encoding="utf-8")
EXAMPLES = [json.loads(text) for text in re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)]
O = [0, 0, 0]  # noqa: E741


@pytest.mark.slow
def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(json.loads(schema.text()))
    assert json.loads(schema.text()) == PUBLISHED, (
        f"Run: python -m {schema.__name__} > docs/minecraft/blueprint.schema.json"
    )


def test_every_operation_and_field_is_described_and_in_the_manual():
    shown = {
        step.get("op") for it in EXAMPLES for steps in (it["steps"], *it.get("parts", {}).values()) for step in steps
    }
    for model in PUBLISHED["$defs"].values():
        if tag := model["properties"].get("op"):
            assert model["description"]
            assert set(tag.get("enum") or [tag["const"]]) <= shown
            for name, field in model["properties"].items():
                assert name == "op" or (field["description"] and f"`{name}`" in MANUAL), name


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
@pytest.mark.slow
def test_the_manuals_examples_are_valid_and_compile_to_blocks_of_the_game(example):
    Draft202012Validator(PUBLISHED).validate(example)
    for block in compile_blueprint(Blueprint.model_validate(example)).palette:
        assert (registry.name_problem(block.name), registry.state_problems(block)) == (None, [])


@pytest.mark.parametrize(
    ("fields", "most"),
    [
        (lambda n: {"steps": [put(O, repeat={"times": n, "by": O})]}, MAX_REPEATS),
        (lambda n: {"steps": [span("line", O, O, thickness=n)]}, MAX_THICKNESS),
        (lambda n: {"steps": [{"op": "pixel_art", "at": O, "rows": ["." * n], "legend": {}}]}, MAX_ROW),
        (lambda n: {"steps": [put(O, text=["a"] * n)]}, 4),
        (lambda n: {"steps": [put(O, text=["a" * n])]}, 90),
        (lambda n: {"palette": {"m": {"stone": n}}}, MAX_WEIGHT),
        (lambda n: {"palette": {"m": {f"block_{k}": 1 for k in range(n)}}}, MAX_MIX),
        (lambda n: {"steps": [{"at": O, "block": "stone"} | ({} if n else {"op": "set"})]}, 0),
        (lambda n: {"steps": [put(O) | dict.fromkeys(["radius"] * n, 1)]}, 0),
        (lambda n: {"version": n}, 2),
    ],
)
def test_the_schema_and_the_models_draw_the_same_lines(fields, most):
    within, past = ({"$schema": "x", "name": "x", "steps": [put(O)]} | fields(n) for n in (most, most + 1))
    validator = Draft202012Validator(PUBLISHED)
    assert (validator.is_valid(within), validator.is_valid(past)) == (True, False)
    Blueprint.model_validate(within)
    with pytest.raises(ValidationError):
        Blueprint.model_validate(past)


def test_the_steps_of_parts_count_towards_the_limit():
    parts = {"p": [put(O)] * (MAX_STEPS - 1)}
    Blueprint(name="x", parts=parts, steps=[put(O)])
    with pytest.raises(ValidationError, match="2,001 steps, parts included"):
        Blueprint(name="x", parts=parts, steps=[put(O)] * 2)
