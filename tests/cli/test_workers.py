"""Workers with separate homes, on one PostgreSQL."""

import pytest

from support.bob import read_independently

pytestmark = pytest.mark.slow


def test_what_one_machine_built_is_read_on_another(postgres, bob, machine):
    built = bob("say", "build a small minecraft well", "--yes")
    other = machine("other")
    shown = other("jobs", "show", other("jobs")["jobs"][0]["id"])
    assert shown.file(".schem").is_relative_to(other.home)
    assert read_independently(shown.file(".schem")) == read_independently(built.file(".schem"))
