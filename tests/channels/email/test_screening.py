import pytest

from bobcrew.channels.email import screening, threads
from bobcrew.channels.email.screening import Ignored
from support import mails
from support.mails import ANN, BOB


def head(above=b"", **headers):
    return mails.screened(above + mails.as_sent(mails.mail(**headers)))


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Ann@Home.Example", ""),
        (f"<{ANN}>", ""),
        (f"{ANN} (Ann Lee)", "Ann Lee"),
        (f'"Lee, Ann" <{ANN}>', "Lee, Ann"),
        (f"Ann B. Lee\r\n <{ANN}>", "Ann B. Lee"),
        (f'"boss@home.example" <{ANN}>', "boss@home.example"),
        (f"=?iso-8859-1?q?=C4nn=0ALee?= <{ANN}>", "Änn Lee"),
        (f"Änn <{ANN}>", "Änn"),
    ],
)
def test_the_sender_is_the_address_and_never_the_name(written, name):
    found = head(f"From: {written}\r\n".encode(), From=None)
    assert (found.sender, found.name) == (ANN, name)


@pytest.mark.parametrize(
    "written",
    [
        None,
        "",
        f"{ANN}, sam@home.example",
        f"<sam@home.example> <{ANN}>",
        f"sam@home.example <{ANN}>",
        f"Family: {ANN};",
        f"<@evil.example:{ANN}>",
        f'"{ANN}"@evil.example',
        f"{ANN}@evil.example",
        f"(<sam@evil.example>) <{ANN}>",
        "=?utf-8?q?ann?=@home.example",
        "=?utf-8?q?ann=40home.example?=",
    ],
)
def test_a_from_that_can_be_read_in_two_ways_is_ignored(written):
    with pytest.raises(Ignored, match="not one plain address"):
        head(From=written)


@pytest.mark.parametrize("line", [f"From: {ANN}", f"From : {ANN}", "Subject: yes", f"To: {BOB}", f"A: b\rFrom: {ANN}"])
def test_a_header_that_was_added_to_a_signed_mail_has_it_ignored(line):
    with pytest.raises(Ignored):
        head(f"{line}\r\n".encode())


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Auto_Submitted": "auto-generated (failure)"},
        {"Precedence": "Bulk"},
        {"List_Id": "<builders.home.example>"},
        {"List_Unsubscribe": "<mailto:off@home.example>"},
        {"Return_Path": "<>"},
        {"X_Autoreply": "yes"},
        {"text": None, "Content_Type": "multipart/report; report-type=disposition-notification; boundary=a"},
        {"sender": "MAILER-DAEMON@home.example"},
        {"sender": "no-reply@home.example"},
        {"sender": BOB},
        {"sender": "Bob+x@crew.example"},
        {"Subject": "Automatic reply: A castle"},
        {"Subject": "Out of Office Re: A castle"},
        {"Subject": "=?utf-8?q?R=C3=A9ponse_automatique=C2=A0:_A_castle?="},
    ],
)
def test_automatic_mail_is_ignored(headers):
    with pytest.raises(Ignored, match="did not write it by hand"):
        head(**headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "No"},
        {"Return_Path": f"<{ANN}>"},
        {"Subject": "Out of office note for my holiday"},
        {"To": "sam@home.example", "Cc": "Bob <BOB+castles@crew.example>"},
    ],
)
def test_a_persons_mail_is_not(headers):
    assert head(**headers).sender == ANN


def test_a_mail_to_someone_else_cannot_be_played_to_bob():
    with pytest.raises(Ignored, match="in To or Cc"):
        head(To=f'"{BOB}" <sam@home.example>')


def test_a_key_is_one_mails_alone():
    same = {"Message_ID": "<1@home.example>"}
    assert head(**same).key == head(b"Received: by another route\r\n", **same).key
    others = [same, {**same, "sender": "kid@home.example"}, {**same, "Date": "Mon, 5 Jan 2026 10:00:00 +0000"}]
    keys = [head(**one).key for one in others]
    keys += [head(f"Received: at {hour}\r\n".encode(), Message_ID=None).key for hour in (1, 2)]
    assert len(set(keys)) == 5


@pytest.mark.parametrize(
    ("headers", "answers"),
    [
        ({}, None),
        ({"In_Reply_To": "<bob.7.1.0@crew.example>", "References": "<bob.3.1.0@crew.example>"}, "7.1.0"),
        ({"In_Reply_To": "<2@home.example>", "References": "<bob.3.1.0@crew.example> <2@home.example>"}, "3.1.0"),
        ({"In_Reply_To": "<bob.7.1.0@other.example>"}, ""),
        ({"Subject": "AW: A castle"}, ""),
        ({"Subject": "Fwd: A castle", "In_Reply_To": "<bob.7.1.0@crew.example>"}, "7.1.0"),
    ],
)
def test_a_reply_names_the_mail_of_bobs_that_it_is_to(headers, answers):
    assert head(**headers).answers == answers


def test_a_long_thread_keeps_its_first_and_its_latest_ids():
    ids = [f"<{number}@home.example>" for number in range(threads.MAX_REFERENCES + 1)]
    assert list(threads.of("", ids[:-2], ids[-2]).references) == ids[:-1]
    assert list(threads.of("", ids[:-1], ids[-1]).references) == [ids[0], *ids[2:]]


def test_the_sizes_of_headers_are_limited():
    start = mails.as_sent(mails.mail(None)).rstrip() + b"\r\nX-Long: "
    header = start.ljust(screening.MAX_HEADER_BYTES - 4, b"a")
    assert mails.screened(header).sender == ANN
    with pytest.raises(Ignored, match="longer than 128 KB"):
        mails.screened(header + b"a")
    written = f"<{ANN}>".rjust(screening.MAX_FIELD_CHARACTERS, "a")
    assert head(From=written).sender == ANN
    with pytest.raises(Ignored, match="plain address"):
        head(From=f"a{written}")
    longest = f"@{'b' * 63}.{'c' * 63}.example".rjust(screening.MAX_ADDRESS_CHARACTERS, "a")
    assert head(sender=longest).sender == longest
    with pytest.raises(Ignored, match="plain address"):
        head(sender=f"a{longest}")
