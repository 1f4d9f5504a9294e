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
    assert examples == {"checks", "setup", "copy_files", "agent", "forge", "preview"}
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "# Café\nchecks = [\"printf 'a:\\tb\\n'\", 'C:\\tools\\t']\nprotected = ['tests\\acceptance\\']\n"
    clean = loaded(tmp_path, text)
    assert (clean.checks, clean.protected) == (("printf 'a:\tb\n'", "C:\\tools\\t"), ("tests/acceptance/",))
    (tmp_path / config.CONFIG).write_text(text, encoding=encoding, newline="\r\n")
    assert config.load(tmp_path) == clean


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("# paralel\nparalel = 2", 2, "'parallel'"),
        ("push = true\n\npush = false\n\nretries = 1", 3, "sets again"),
        ('checks = []\n[[checks]]\nrun = "a"\n', 2, "sets again"),
        ("\nsetup = \u201cmake\u201d\n", 2, "curly quotes"),
        ('\nsetup = "C:\\Users\\me"\n', 2, "single quotes"),
        ('\nsetup = "C:\\tools\\bin"\n', 2, "single quotes"),
        ('\nsetup = "make\npush = true', 2, "quote that is never closed"),
        ('checks = ["a",\npush = true\n', 1, "bracket that is never closed"),
        ('checks = [\n"a"\n"b",\n]', 3, "Correct that line"),
        ('checks = [\n"a, b",\n# c\n{ run = "d", stage = "slow" },\n]', 4, "'quick' or 'full'"),
        ('[[checks]]\nrun = "a"\ntimeout = 1\n[[checks]]\nrun = "b"\ntimeout = 0', 6, "greater than 0"),
        ('[[checks]]\nrun = "a"\n[[checks]]\nrun = "b"\npath = []', 5, "'checks.paths'"),
        ('setup = """\nbudget = 1\n"""\nbudget = "$5"', 4, "a number"),
        ('\npermissions.network = "maybe"', 2, "true or false"),
        ("push = true\n\0\1", 2, "not text"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, line, said):
    with pytest.raises(BadInput, match=re.escape(said)) as raised:
        loaded(tmp_path, text)
    assert re.findall(r"line (\d+)", str(raised.value)) == [str(line)]
