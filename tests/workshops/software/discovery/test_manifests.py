"""Reading manifests."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software.discovery.manifests import parsed

JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"dependencies": {"a": "1"}, "devDependencies": {"b": "1"}}'),
        (
            "pyproject.toml",
            '[project]\ndependencies = ["a[x]>=1"]\n[dependency-groups]\ndev = ["b", {include-group = "c"}]',
        ),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "3"\na = "1"\n[tool.poetry.group.x.dependencies]\nb = "1"',
        ),
        ("setup.py", 'raise SystemExit\nsetup(version=v(), install_requires=["a; os_name"], tests_require=["b"])'),
        ("Cargo.toml", '[package]\nname.workspace = true\n[dependencies]\na = "1"\n[dev-dependencies]\nb = "1"'),
    ],
)
def test_what_runs_is_told_from_what_only_development_needs(path, text):
    manifest = parsed(path, text)
    assert (manifest.needs, manifest.tools) == (("a",), ("b",))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "# why\n-r other.txt\na==1  # pinned\nhttps://me:pw@example.invalid/b.zip\n"),
        ("go.mod", "module m\n\nrequire (\n\ta v1.0.0\n\tb v1.0.0 // indirect\n)\n"),
        ("Gemfile", "gem 'a', '~> 1'\n# gem 'b'\n"),
    ],
)
def test_only_the_names_of_direct_dependencies_are_kept(path, text):
    assert parsed(path, text).needs == ("a",)


@given(st.dictionaries(st.sampled_from(("name", "bin", "main", "scripts", "dependencies", "description")), JSON))
def test_a_package_of_any_shape_is_read_or_passed_over(package):
    assert parsed("package.json", json.dumps(package)).path == "package.json"


@given(st.sampled_from(("package.json", "pyproject.toml", "setup.py", "Cargo.toml")), st.text(max_size=20))
def test_a_broken_manifest_declares_nothing(path, text):
    assert parsed(path, f"[{{{text}").needs == ()


def test_half_a_character_in_a_manifest_can_still_be_stored():
    assert '"package.json"' in parsed("package.json", '{"description": "\\ud800"}').model_dump_json()
