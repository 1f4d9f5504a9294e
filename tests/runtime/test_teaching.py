import logging
import re
from dataclasses import replace
from pathlib import Path

import bobcrew
from bobcrew.runtime import reasons, teaching


def test_a_step_is_explained_once_and_only_in_the_mode(home, caplog):
    caplog.set_level(logging.INFO, "bobcrew")
    teaching.start_over()
    teaching.explain(home, "sprint.base")
    assert caplog.messages == []
    home = replace(home, settings=home.settings.model_copy(update={"educational": True}))
    for _ in range(2):
        teaching.explain(home, "sprint.base")
    reasons.log(home, reasons.Kind.ACTED, "Ran it", "It was next.")
    assert caplog.messages == [f"Why: {teaching.lesson('sprint.base')}", "Why: Ran it. It was next."]


def test_every_step_that_the_code_names_has_a_lesson():
    source = "\n".join(path.read_text() for path in Path(bobcrew.__file__).parent.rglob("*.py"))
    calls = "\n".join(re.findall(r"(?:teaching|context)\.explain\(.*", source))
    named = set(re.findall(r'(?<!f)"(\w+\.\w+)"', calls))
    assert len(named) > 15
    assert all(map(teaching.lesson, named))
