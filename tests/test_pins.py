"""`scripts/run` installs `constraints.txt` with whichever Python it finds."""

from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from support.tools import PINS


@pytest.mark.slow
def test_every_pin_installs_on_the_oldest_and_the_newest_python_that_the_readme_names():
    pins = [Requirement(line) for line in PINS.read_text().splitlines() if line and not line.startswith("#")]
    found = (one.metadata for one in metadata.distributions())
    needs = {canonicalize_name(one["Name"]): SpecifierSet(one.get("Requires-Python", "")) for one in found}
    refused = [
        (pin.name, python)
        for pin in pins
        for python in ("3.11.0", "3.14.0")
        if not pin.marker or pin.marker.evaluate({"python_full_version": python})
        if python not in needs.get(canonicalize_name(pin.name), SpecifierSet())
    ]
    assert "numpy" in needs
    assert refused == []
