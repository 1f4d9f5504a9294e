from pathlib import Path

import pytest

from bobcrew.crew import chat_wording
from bobcrew.runtime.outbox import Offer, Reply
from bobcrew.workshops.software.sprint.reports import JOURNAL_FOLLOWS
from support.chats import GROUP, GUEST, OWNER


def test_paths_are_shortened_and_other_text_is_not():
    text = "In /home/al/my code/acme/a.py, /home/al/.bob/x, /home/alice, https://x.test/home/al and 1/2"
    short = chat_wording.without_paths(text, [Path("/home/al"), Path("/")], [Path("/home/al/my code/acme")])
    assert short == "In …/acme/a.py, …/.bob/x, /home/alice, https://x.test/home/al and 1/2"


@pytest.mark.slow
def test_commands_become_words_and_only_owners_are_told_paths(chats):
    def worded(chat, **more):
        with chats.home.store.read() as session:
            return chat_wording.worded(session, chats.home, f"telegram_{chat}", Reply(text=text, **more))

    chats.say(GUEST, "/help")
    chats.say(OWNER, "/help", to=GROUP)
    text = "To take it back: bob mc undo 0123456789 "
    text += f"`bob jobs cancel 0123456789`, `bob approve t1`, `bob answer q2 merge`, {chats.home.path}/a"
    words = 'To take it back, say "undo that". "cancel job 0123456789", "t1 approve", "q2 merge", '
    assert [worded(chat) for chat in (OWNER, GUEST, GROUP)] == [f"{words}{chats.home.path}/a", *[f"{words}…/a"] * 2]
    assert worded(GROUP, offer=Offer(kind="action", about="1", choices=())) == text


@pytest.mark.slow
def test_a_chat_is_told_no_rooms_id_and_no_label_without_its_path(chats):
    assert "Bob took this up as a project, and invited" in chats.say(OWNER, "build a minecraft castle")
    with chats.home.store.read() as session:
        told = chat_wording.worded(session, chats.home, f"telegram_{OWNER}", Reply(text=f"Done.\n{JOURNAL_FOLLOWS}"))
    assert told == "Done.\nThe journal is attached."


@pytest.mark.slow
def test_help_offers_a_guest_only_what_a_guest_may_ask(chats):
    helps = [chats.say(person, "/help") for person in (OWNER, GUEST)]
    assert [("how is it going?" in one, "what's waiting?" in one) for one in helps] == [(True, True), (True, False)]
