import re

import pytest

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import config, layout
from bobcrew.workshops.software.config import Config


def loaded(root, text):
    (root / ".bob").mkdir(exist_ok=True)
    (root / config.CONFIG).write_text(text)
    return config.load(root)


def test_the_template_shows_every_setting_and_the_true_defaults(tmp_path):
    layout.initialize(tmp_path, [], tmp_path)
    assert config.load(tmp_path) == Config()
    template = (tmp_path / config.CONFIG).read_text()
    example = re.search(r"\{ run .*", template)[0]
    shown = loaded(tmp_path, re.sub(r"(?m)^# (?=\w+ = )", "", template).replace("checks = []", f"checks = [{example}]"))
    assert shown.model_fields_set == set(Config.model_fields)
    examples = {name for name in Config.model_fields if getattr(shown, name) != getattr(Config(), name)}
    assert examples == {"checks", "setup", "copy_files", "agent", "forge"}
    assert Config.model_validate_json(shown.model_dump_json()) == shown


def test_a_plan_stored_by_the_first_release_opens():
    assert Config.model_validate({"checks": ["pytest"], "setup": None, "agent": None}) == Config(checks=("pytest",))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('check = ["x"]', "Did you mean 'checks'?"),
        ('checks = [""]', "(checks: an empty command would pass whatever the code does)"),
        ("checks = 1", "(checks: it must be a list of commands"),
        ('checks = ["a", {run = "b", stage = "slow"}]', "(checks #2 stage: it must be 'quick' or 'full')"),
        ('[[checks]]\npaths = "web/"', "(checks #1 run: it is missing; checks #1 paths: it must be a list"),
        ('[[checks]]\nrun = "a"\npath = ["b"]', "Did you mean 'checks.paths'?"),
        ('[[checks]]\nrun = "a"\nparallel = 2', "'parallel' inside a table of checks. Move it above"),
        ("[permissions]\nalow = []", "Did you mean 'permissions.allow'?"),
        ('permissions = ["Bash"]', "(permissions: it must be a table)"),
        ("collaborators = 9", "(collaborators: it must be a number from 0 to 8, or a list of agents"),
        ('idle_timeout = "10m"', "(idle_timeout: it must be a number, with no unit)"),
        ("parallel = 0", "(parallel: it must be greater than or equal to 1)"),
        ("budget = true", "(budget: it must be a number"),
    ],
)
def test_a_wrong_setting_is_named_in_the_files_own_terms(tmp_path, text, said):
    with pytest.raises(BadInput, match=re.escape(said)):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    "name", ["/etc/hosts", "../.env", "a/../../b", "~/.env", "C:x", "..\\x", ".git/config", ".", ""]
)
def test_copied_files_come_only_from_the_repository(tmp_path, name):
    assert loaded(tmp_path, "copy_files = ['./.env', 'a/b..c']\ncollaborators = 8").copy_files == ("./.env", "a/b..c")
    with pytest.raises(BadInput, match="among the repository's files"):
        loaded(tmp_path, f"copy_files = ['{name}']")
