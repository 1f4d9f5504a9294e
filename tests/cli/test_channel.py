"""`bob channel`, with Telegram's strict stand-in as the service."""

import socket
import tomllib

import pytest

from bobcrew.channels import catalog, enrolling
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.settings import Settings
from support.services.telegram import StrictTelegram
from support.services.telegram_server import TOKEN
from support.terminal import Sitting

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]


@pytest.fixture
def aimed():
    with StrictTelegram() as telegram:
        yield f"api_url={telegram.server.url}"


def saved(bob):
    return tomllib.loads((bob.home / "config.toml").read_text())


def test_a_guided_set_up_asks_again_for_a_wrong_token_and_never_shows_one(bob, aimed):
    sitting = Sitting(bob, "channel", "add", "--set", aimed)
    sitting.reply("Which service", "signal")
    sitting.reply("no channel 'signal'(?s:.*)Which service", "Telegram")
    sitting.reply("BotFather(?s:.*)token:", "")
    sitting.reply("cannot do without(?s:.*)token:", "1:wrong-token")
    sitting.reply("retry, save", "")
    sitting.reply("keeps the present one", f" {TOKEN} ")
    sitting.expect("Logged in as @Crew_Bot(?s:.*)no owner yet")
    sitting.ends(0)
    assert (TOKEN in sitting.printed, "wrong-token" in sitting.printed) == (False, False)
    assert (saved(bob)["telegram"]["token"], (bob.home / "config.toml").stat().st_mode & 0o777) == (TOKEN, 0o600)


def test_a_script_sets_it_up_from_variables_changes_its_people_and_removes_it(bob, aimed, monkeypatch):
    (bob.home / "config.toml").write_text('# Mine.\ntheme = "harbour"\n')
    assert "needs BOB_TELEGRAM__TOKEN" in bob("channel", "add", "telegram", code=2)["error"]
    monkeypatch.setenv("BOB_TELEGRAM__TOKEN", "1:wrong-token")
    assert "Nothing was saved" in bob("channel", "add", "telegram", "--set", aimed, code=2)["error"]
    assert "telegram" not in saved(bob)
    monkeypatch.setenv("BOB_TELEGRAM__TOKEN", TOKEN)
    assert bob("channel", "add", "telegram", "--set", aimed, "--owner", "5", "--owner", "6")["identity"] == "@Crew_Bot"
    assert "BOB_TELEGRAM__TOKEN" in bob("channel", "remove", "telegram", code=2)["error"]
    monkeypatch.delenv("BOB_TELEGRAM__TOKEN")
    bob("channel", "add", "telegram", "--guest", "6")
    listed = bob("channel", "list")
    assert {one["id"]: one["role"] for one in listed["people"]} == {"5": "owner", "6": "guest"}
    assert (listed["channels"], TOKEN in listed.out) == ([{"name": "telegram", "serving": False}], False)
    assert "is not let in" in bob("channel", "revoke", "telegram", "7", code=2)["error"]
    bob("channel", "remove", "telegram")
    assert (bob.home / "config.toml").read_text().strip() == '# Mine.\ntheme = "harbour"'
    assert "not set up" in bob("channel", "remove", "telegram", code=2)["error"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (f"token={TOKEN}", "is a secret"),
        (TOKEN, "NAME=VALUE"),
        ("apiurl=x", "Did you mean api_url?"),
        ("messages_per_minute=0", "greater than or equal to 1"),
        ("allow=*", "list of the ids"),
    ],
)
def test_a_wrong_setting_is_named(bob, given, words):
    error = bob("channel", "add", "telegram", "--no-check", "--set", given, code=2)["error"]
    assert (words in error, TOKEN in error) == (True, False)


@pytest.mark.parametrize("written", ["[12, 34]", '["12", "34"]', "12,34", " 12 , 34, "])
def test_an_allow_list_is_read_however_it_is_written(monkeypatch, written):
    monkeypatch.setenv("BOB_TELEGRAM__ALLOW", written)
    assert (Settings().telegram.allow, Settings().telegram.is_set_up) == (("12", "34"), False)


@pytest.mark.parametrize("channel", catalog.NAMES)
def test_each_guide_asks_for_settings_that_exist_and_hides_a_secret(home, channel):
    draft = enrolling.Draft(home, channel)
    assert any([draft.is_secret(ask.setting) for ask in catalog.guide(channel).asks])  # noqa: C419
    with pytest.raises(BadInput, match="has no setting"):
        draft.is_secret("colour")


def test_nobody_is_said_to_be_shut_out_whom_the_services_variables_let_in(bob):
    (bob.home / "config.toml").write_text('[telegram]\ntoken = "1:a-token-here"\nallow = [5]\n')
    (bob.home / "service.json").write_text('{"BOB_TELEGRAM__ALLOW": "[5]"}')
    for order in (("revoke", "telegram", "5"), ("remove", "telegram")):
        assert "bob service install" in bob("channel", *order, code=2)["error"]
    assert saved(bob)["telegram"]["allow"] == [5]


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ('theme = "harbour"\n[telegram]\nallow = [5]\n', 0o644),
        ('[github]\ntoken = "written-by-hand"\n', 0o600),
        ('api_key = "written-by-hand"\n', 0o600),
    ],
)
def test_doctor_makes_a_settings_file_private_if_it_holds_a_secret(bob, text, mode):
    (path := bob.home / "config.toml").write_text(text)
    path.chmod(0o644)
    told = [one["detail"] for one in bob("doctor", code=None)["checks"] if one["name"] == "secrets"]
    assert (path.stat().st_mode & 0o777, len(told)) == (mode, mode == 0o600)


def test_serve_makes_it_private_too_and_says_so(bob):
    (path := bob.home / "config.toml").write_text('token = "written-by-hand"\n')
    path.chmod(0o640)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = bob.text("serve", "--port", taken.getsockname()[1], code=2).err
    assert (path.stat().st_mode & 0o777, "Only you can now" in said) == (0o600, True)
