from email import message_from_bytes, policy

from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.email import composing, threads
from bobcrew.channels.messaging import formatting
from bobcrew.channels.messaging.service import File, Parcel
from support.mails import ANN, BOB
from support.services.email_servers import faults_of

ODD = ["\r\n", "\n", "\u2028", "\0", "Bcc: sam@home.example", "=?utf-8?q?=0D=0ABcc:_a?=", "=?", "ü", '"', " ", "a" * 90]


@given(st.lists(st.sampled_from(ODD), max_size=20).map("".join))
def test_no_subject_id_or_file_name_adds_a_header(words):
    thread = threads.of(words, threads.ids(f"<{words}>"), f"<{words}>")
    parcel = Parcel(key="1.2.0", text=words, plain=words, files=[File(name=words, data=b"a", media_type="image/png")])
    raw = composing.mail(parcel, thread, own=BOB, to=ANN)
    assert not faults_of(raw, [ANN])
    assert not [part for part in message_from_bytes(raw).walk() if "bcc" in part]


def test_long_ids_and_subjects_arrive_as_they_were():
    parent, subject = f"<{'A' * 120}@outlook.example>", "Ein Schloß für Jörg " * 8 + "jetzt"
    raw = composing.mail(Parcel(key="1.2.0"), threads.of(f"RE: AW: {subject}", ["<1@a.b>"], parent), own=BOB, to=ANN)
    assert f"In-Reply-To: {parent}\r\nReferences: <1@a.b>\r\n {parent}\r\n".encode() in raw
    assert message_from_bytes(raw, policy=policy.default)["subject"] == f"Re: {subject}"


def test_a_models_words_stay_words_in_the_html():
    markdown = '<img src=x> ![a](https://a.example/b.png) [c](javascript:d) [e](https://a.example/"onclick="f)'
    html = formatting.pieces(markdown, composing.STYLE)[0].text
    assert [odd for odd in ("<img", 'href="javascript', '"onclick') if odd in html] == []
    assert "&lt;img src=x&gt;" in html
