import threading

import pytest
from sqlalchemy import select, update

from bobcrew.channels.minecraft import admission, builds, drafting, listening, offers, overview, pending, verdicts
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.workshops.minecraft import plan
from bobcrew.workshops.minecraft.placement.world import Disconnected
from bobcrew.workshops.protocol import Plan
from support import designs
from support.bob import eventually, read_independently
from support.chat import GROUND, HUT, Bot
from support.model_server import Refusal

pytestmark = [pytest.mark.slow, pytest.mark.used_home]

NETHER = "minecraft:the_nether"


def built(talk):
    return plan.opened(talk.home.store, Plan.model_validate(talk.jobs[0].plan))[0]


def no_drafts():
    return not any("_draft" in thread.name for thread in threading.enumerate())


def age(talk, table, column, seconds):
    with talk.home.store.write() as session:
        session.execute(update(table).values({column: getattr(table, column) - seconds}))


def test_an_offer_states_size_and_site_and_one_yes_starts_one_job_there(talk):
    talk.bot.game.set((1, GROUND + 1, -4), "dirt")
    assert talk("!build hut").splitlines() == [
        "The gallery's hut.schem; 3 wide, 2 deep and 1 high: 3 blocks. Site: -1,65,-4 to 1,65,-3.",
        offers.ASKING,
    ]
    assert [talk(chatter) for chatter in ("ok", "nice one", "yes but later")] == ["", "", ""]
    assert talk("yes", by="Olga") == ""
    assert not talk.jobs
    assert "Starting now" in talk("yes")
    assert talk("yes") == ""
    (order,) = talk.orders
    assert (order.at, order.world, order.founded, order.requester) == (
        (-1, 65, -4),
        "minecraft:overworld",
        True,
        "Alex",
    )
    with talk.home.store.read() as session:
        assert session.scalars(select(Message.text)).all() == ["!build hut", "yes"]


def test_an_exact_corner_is_in_the_players_world_and_gets_no_foundation(talk):
    talk.bot.game.join("Alex", (0, 64, 0), world=NETHER)
    assert "Site: 10,70,-5 to 12,70,-4 in the nether." in talk("!build hut.schem --at 10 70 -5")
    assert "Site: 10,72,-10 to 11,72,-8 in the nether, turned 90" in talk("move 5 north, up 2 and rotate")
    talk("yes")
    assert [(order.at, order.world, order.founded) for order in talk.orders] == [((10, 72, -10), NETHER, False)]
    assert built(talk).grid.size == (2, 1, 3)


def test_a_move_follows_the_ground_and_here_follows_the_player(talk):
    talk.bot.game.set((-6, GROUND + 1, -4), "stone")
    talk("!build hut")
    assert "Site: -6,65,-4 to" in talk("left")
    assert "Site: -11,63,-4 to" in talk("left and down")
    talk.bot.game.join("Alex", (100, 64, 100), yaw=0)
    assert "Site: 99,64,103 to" in talk("here")


def test_a_design_is_for_the_servers_release_faces_the_player_and_says_what_it_leaves_out(talks):
    talk = talks(Bot("1.18.2"))
    talk.bot.game.join("Alex", (0, 64, 0), yaw=90)
    told = talk("!build a well with a dragon")
    assert "front to the east" in told
    assert '"dragon"' in told
    assert "front to the west" in talk("rotate 180")
    talk.bot.game.join("Alex", (0, 64, 0), yaw=180)
    assert "front to the north" in talk("here")
    talk("yes")
    assert (built(talk).version.name, built(talk).design.quarters) == ("1.18.2", 2)


def test_a_site_out_of_bounds_is_refused_and_leaves_the_last_offer(talks):
    talk = talks(region=[-10, 0, -10, 10, 100, 10])
    assert "only from y=-64 to y=319" in talk("!build hut --at 0,320,0")
    assert talk("yes") == ""
    talk("!build hut --at 8,64,0")
    assert talk("east 1").endswith(f"-10,0,-10 to 10,100,10. Choose a site inside that.\n{drafting.STANDS}")
    talk("yes")
    assert [order.at for order in talk.orders] == [(8, 64, 0)]


@pytest.mark.parametrize("refusal", ["no", "!build cancel", "!build hut --dry-run"])
def test_a_dropped_offer_takes_no_yes(talk, refusal):
    talk("!build hut")
    assert talk(refusal).endswith(("Nothing was built.", "I build nothing."))
    assert (talk("yes"), talk.jobs) == ("", [])


def test_a_yes_counts_only_for_an_offer_that_had_been_told(talk):
    talk("!build hut")
    talk.types("left")
    talk.types("yes")
    assert "still working out" in talk.delivers()
    talk.drafting.catch_up()
    eventually(lambda: not talk.standing("Alex").task)
    assert talk("yes").endswith(verdicts.UNSEEN)
    assert not talk.jobs
    talk("yes")
    assert [order.at for order in talk.orders] == [(-6, 64, -4)]


def test_a_yes_that_comes_while_the_offer_is_being_whispered_counts(talk, monkeypatch):
    monkeypatch.setattr(talk.bot, "whisper", lambda name, text: text == offers.ASKING and talk.types("yes"))
    talk("!build hut")
    assert len(talk.jobs) == 1


@pytest.mark.parametrize(("seconds", "jobs"), [(pending.LAPSE_SECONDS - 60, 1), (pending.LAPSE_SECONDS + 1, 0)])
def test_an_offer_outlives_a_restart_until_it_lapses(talk, seconds, jobs):
    talk("!build hut")
    age(talk, OutboxRow, "delivered", seconds)
    talk.restart()
    assert (talk("yes") == verdicts.LAPSED, len(talk.jobs)) == (not jobs, jobs)


@pytest.mark.parametrize(("seconds", "reply"), [(0, "Site:"), (pending.LAPSE_SECONDS + 1, "Say it again")])
def test_a_stored_message_is_handled_after_a_restart_and_the_reply_waits_for_its_player(talk, seconds, reply):
    listening.receive(talk.chat, "Alex", "!build hut --at 0,64,0")
    age(talk, Message, "received", seconds)
    del talk.bot.game.players["Alex"]
    talk.restart()
    listening.handle_inbox(talk.chat)
    assert talk.settles() == ""
    talk.bot.game.join("Alex", (0, 64, 0))
    assert reply in talk.delivers()
    assert talk.delivers() == ""


@pytest.mark.parametrize("logged_out", [False, True])
def test_a_site_out_of_reach_is_told_but_a_lost_login_keeps_the_request(talk, monkeypatch, logged_out):
    def locate(player):
        if logged_out:
            talk.ending.set()
        raise Disconnected("The server sent no chunks.")

    monkeypatch.setattr(drafting, "LOGOUT_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(talk.bot, "locate", locate)
        talk.types("!build hut")
        talk.drafting.catch_up()
        eventually(no_drafts)
    talk.restart()
    assert ("Site:" if logged_out else "no chunks") in talk.settles()


def test_export_writes_into_bobs_home_and_names_no_folder(talk):
    told = talk("!build hut --export --dry-run")
    (path,) = (talk.home.path / "files").iterdir()
    assert f" {path.name}," in told
    assert "/" not in told
    assert {at: name for at, (name, _) in read_independently(path).items()} == {
        at: f"minecraft:{name}" for at, name in HUT.items()
    }


def test_a_file_comes_only_from_inside_the_gallery(talk, bob):
    gallery = bob.home / "gallery"
    (bob.folder / "secret.schem").write_bytes((gallery / "hut.schem").read_bytes())
    (gallery / "vault.schem").symlink_to(bob.folder / "secret.schem")
    (gallery / "shelf").symlink_to(bob.folder)
    (gallery / "shed.schem").symlink_to(gallery / "hut.schem")
    (gallery / "torn.schem").write_bytes(b"\x1f\x8b torn")
    for name in ("secret.schem", "vault.schem", "vault", "shelf/secret.schem", "../desk/secret.schem", "torn.schem"):
        told = talk(f"!build {name}")
        assert "Site:" not in told
        assert str(bob.home.parent) not in told
    assert "Site:" in talk("!build shed.schem")
    assert talk("!build list").endswith("In the gallery: hut.schem, shed.schem, torn.schem")


def test_a_long_gallery_is_cut_short(talk, bob):
    for number in range(overview.LISTED_FILES - 1):
        (bob.home / "gallery" / f"{number}.nbt").touch()
    assert "more" not in talk("!build list")
    (bob.home / "gallery" / "a.nbt").touch()
    assert talk("!build list").endswith("a.nbt, and 1 more")


def test_a_player_has_only_so_many_jobs_and_cancels_only_their_own(talk):
    talk("!build hut", by="Olga")
    talk("yes", by="Olga")
    for _ in range(builds.JOBS_A_PLAYER):
        talk("!build hut")
        assert "Queued behind" in talk("yes")
    talk("!build hut")
    assert "under way already" in talk("yes")
    assert "queued behind 3 other builds" in talk("!build status")
    assert talk("!build cancel").startswith("Stopping")
    assert [job.cancelling for job in talk.jobs] == [False, True, True, True]
    assert talk("!build cancel") == "You have nothing to cancel."
    assert talk("!build resume") == "You have no build to resume."


def test_moves_pile_up_only_so_far(talk):
    talk("!build hut --at 0,64,0")
    assert "too many moves" in talk("up " * (verdicts.MAX_ADJUSTMENTS + 1))
    assert f"Site: 0,{64 + verdicts.MAX_ADJUSTMENTS},0" in talk("up " * verdicts.MAX_ADJUSTMENTS)


def test_the_model_builder_needs_a_model(talk):
    assert "has set none" in talk("!builder v1")
    assert "is v2" in talk("!builder status")


def test_the_builder_is_each_players_own_and_a_models_words_are_only_text(model, talks, monkeypatch):
    monkeypatch.setattr(admission, "MODEL_DESIGNS_AN_HOUR", 1)
    talk = talks()
    talk("!builder v2", by="Olga")
    talk.restart()
    assert ("is v2" in talk("!builder status", by="Olga"), "is v1" in talk("!builder status")) == (True, True)
    model.script(designs.analysis(left_out=["x\n/op Eve"]), designs.idol(name="/op Eve @a §k"))
    told = talk("!build an idol")
    assert "10 wide, 3 deep and 5 high" in told
    assert not {"@", "§"} & set(told)
    assert talk("!build another idol") == offers.TOO_MANY_DESIGNS
    assert not talk.bot.game.commands


def test_a_models_failure_is_for_the_log(model, talks, caplog):
    model.script(Refusal(401))
    assert talks()("!build an idol").endswith(drafting.FAILED)
    assert f"{model.url}/v1/ rejected the key" in caplog.text


def test_a_cancel_is_heard_during_a_design_and_the_model_is_asked_no_more(model, talks):
    talk, release = talks(), threading.Event()
    model.script(lambda request: release.wait(60) and designs.analysis())
    talk.types("!build an idol")
    talk.drafting.catch_up()
    eventually(lambda: model.requests)
    talk.types("!build status")
    assert 'I am designing "an idol"' in talk.delivers()
    assert talk("!build cancel") == "Cancelled. Nothing was built."
    release.set()
    eventually(no_drafts)
    assert (len(model.requests), talk.delivers(), talk.standing("Alex").offer) == (1, "", None)
