import asyncio
import datetime
import ipaddress
import logging
import ssl

import pytest

from bobcrew.channels import catalog
from bobcrew.channels.email import bookmarks
from bobcrew.crew import chats
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow, Reply
from support import mails
from support.bob import eventually
from support.mails import ANN, BOB
from support.services import email_servers as servers
from support.services import rows, serving
from support.services.email import MailServers

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."


@pytest.fixture
def setting(monkeypatch):
    def give(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"BOB_EMAIL__{name.upper()}", str(value))

    return give


@pytest.fixture
def peer(home, bob, monkeypatch, setting, caplog):
    caplog.set_level(logging.INFO, "bobcrew")
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.1)
    with MailServers() as running:
        setting(**{name.partition("__")[2]: value for name, value in running.variables.items()}, allow=ANN.upper())
        yield running
    logged = "\n".join(record.getMessage() for record in caplog.get_records("call"))
    assert (running.faults, "fault of its own" in logged, servers.PASSWORD in logged) == ([], False, False)


@pytest.fixture
def relay(peer, setting):
    made = servers.Relay(peer.listeners, peer.imap_port)
    setting(imap_port=made.port)
    return made


def texts(home):
    return [row.text for row in rows(home, Message)]


def reply(peer, to, text):
    quoted = "\n".join(f"> {line}" for line in to.get_body(["plain"]).get_content().splitlines())
    text = f"Hi Bob,\n\n{text}\n\nAnn\n\nOn 1/5/26 10:00, Bob wrote:\n{quoted}"
    peer.deliver(mails.mail(text, Subject=to["subject"], In_Reply_To=to["message-id"], References=to["references"]))


def test_a_yes_approves_only_the_brief_whose_mail_it_replies_to(peer):
    wish = "Build a small minecraft well, you choose the rest"
    with serving() as home:
        peer.deliver(mails.mail("", Subject=wish, Message_ID="<wish@home.example>", Reply_To=peer.stranger))
        assert peer.awaits(ANN, "Shall I go ahead?").pictures
        (old,) = peer.smtp.mails
        threading = [old[name] for name in ("subject", "in-reply-to", "references", "auto-submitted")]
        assert threading == [f"Re: {wish}", "<wish@home.example>", "<wish@home.example>", "auto-replied"]
        reply(peer, old, "make it brick")
        peer.awaits(ANN, "Shall I go ahead?", 2)
        new = peer.smtp.mails[-1]
        assert new["references"].split() == ["<wish@home.example>", old["message-id"], new["in-reply-to"]]
        reply(peer, old, "yes")
        peer.awaits(ANN, "You had not seen this brief")
        peer.deliver(mails.mail("yes", Subject="Re: A well"))
        peer.awaits(ANN, "You had not seen this brief", 2)
        assert not rows(home, Job)
        reply(peer, new, "yes")
        peer.awaits(ANN, "Starting now.")
        assert ["brick" in job.title for job in rows(home, Job)] == [True]
    assert {mail["to"] for mail in peer.smtp.mails} == {ANN}


def test_mail_that_is_old_odd_or_too_large_blocks_nothing_and_the_mailbox_stays_as_it_was(peer, relay, setting, caplog):
    setting(file_megabytes=0)
    large = mails.as_sent(mails.mail("large")).ljust(2 * 1024 * 1024 + 1, b"a")
    delivered = [
        peer.deliver(mails.mail("old"), age=bookmarks.RECENT_SECONDS + 1),
        peer.deliver(b"\xff\xfe no headers\r\n"),
        peer.deliver(mails.mail("unvouched", Authentication_Results=None)),
        peer.deliver(mails.mail("away", Auto_Submitted="auto-replied")),
        peer.deliver(mails.mail("a stranger's " * 20_000, peer.stranger)),
        peer.deliver(mails.mail("withheld")),
        peer.deliver(mails.as_sent(mails.mail("yes")).replace(b"text/plain", b"multipart/mixed")),
        peer.deliver(large),
        peer.deliver(mails.mail("unparsable", To="(a" * 5000)),
        peer.deliver(mails.mail("cancel"), age=bookmarks.RECENT_SECONDS - 100),
    ]
    peer.imap.select(peer.folder, readonly=True)
    withheld = peer.imap.uid("search", "all")[1][0].split()[5]
    relay.refuses = rb"FETCH %s \(BODY" % withheld
    with serving() as home:
        peer.awaits(ANN, NOTHING)
        assert texts(home) == ["cancel"]
    assert ["a damaged mail" in peer.said(ANN), "a mail of more than 2 MB" in peer.said(ANN)] == [True, True]
    assert ({mail["to"] for mail in peer.smtp.mails}, relay.downloaded < 200_000) == ({ANN}, True)
    assert relay.commands.count(b"FETCH %s (BODY" % withheld) == 5
    for reason in (
        "cannot be read",
        "no Authentication-Results",
        "by hand",
        "neither an owner nor a guest",
        "does not give it",
    ):
        assert caplog.text.count(reason) == 1, reason
    assert int(peer.imap.select(peer.folder, readonly=True)[1][0]) == len(delivered)
    assert peer.imap.search(None, "SEEN")[1] == [b""]


def test_a_lost_connection_and_a_folder_numbered_anew_lose_and_repeat_nothing(peer, relay):
    old = peer.deliver(mails.mail("old"), age=3600)
    with serving() as home:
        first = peer.say(ANN, "cancel")
        peer.awaits(ANN, NOTHING)
        relay.hang_up()
        second = peer.say(ANN, "cancel it")
        peer.awaits(ANN, NOTHING, 2)
    peer.imap.rename(peer.folder, f"{peer.folder}-before")
    peer.imap.create(peer.folder)
    peer.say(ANN, "cancel that")
    for raw, age in ((old, 3600), (first, 0), (second, 0)):
        peer.deliver(raw, age=age)
    peer.say(ANN, "stop")
    with serving() as home:
        eventually(lambda: "stop" in texts(home))
        assert texts(home) == ["cancel", "cancel it", "cancel that", "stop"]


def test_what_each_refusal_of_the_smtp_server_leads_to(peer):
    def post(text, files=()):
        with home.store.write() as session:
            outbox.post(session, chats.with_person(session, "email", ANN).room, Reply(text=text, files=files))

    tried, later = [], iter(["451 4.3.0 Try again", "550 5.4.5 Daily limit exceeded"])
    peer.smtp.answers["DATA"] = lambda mail: tried.append(mail["message-id"]) or next(later, None)
    with serving() as home:
        peer.say(ANN, "cancel")
        peer.awaits(ANN, NOTHING)
        assert tried == [peer.smtp.mails[0]["message-id"]] * 3

        peer.smtp.answers["DATA"] = lambda mail: "552 5.7.0 Blocked file" if list(mail.iter_attachments()) else None
        post("Built.", [artifacts.keep(home.store, "well.jar", b"PK")])
        assert "I could not send well.jar. The mail server refused it: 552" in peer.awaits(ANN, "Built.").text

        peer.smtp.answers["RCPT"] = lambda _: "550 5.1.1 No such user"
        post("Held.")
        assert "No such user" in eventually(lambda: rows(home, chats.Chat)[0].held)
        del peer.smtp.answers["RCPT"]
        peer.say(ANN, "cancel")
        peer.awaits(ANN, "Held.")
        eventually(lambda: all(row.delivered for row in rows(home, OutboxRow)))


def log_in():
    async def connect(settings):
        async with catalog.connect(settings, "email") as service:
            return service.identity

    home = open_home()
    home.store.close()
    return asyncio.run(connect(home.settings))


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"imap_host": "mail.crew.example"}, "IMAP_SECURITY is plain.*only for a server on this machine"),
        ({"smtp_host": "127.0.0.1.crew.example"}, "SMTP_SECURITY is plain"),
        ({"imap_host": "imap://a:993"}, "IMAP_HOST is wrong"),
        ({"allow": "Ann <ann@home.example>"}, "ALLOW is wrong: it must be a bare mail address"),
        ({"authserv_id": "*"}, "AUTHSERV_ID is wrong"),
        ({"password": "not-the-one"}, "IMAP server .* refused the login .* Check BOB_EMAIL__PASSWORD"),
        ({"folder": "Nowhere"}, "cannot open Nowhere.*BOB_EMAIL__FOLDER"),
        ({"imap_port": 9}, "IMAP server .* Connection refused.*IMAP_PORT"),
        ({"smtp_port": 9}, "SMTP server .* cannot be used.*SMTP_PORT"),
        ({"imap_security": "tls"}, "IMAP server .* does not speak TLS"),
        ({"smtp_security": "tls"}, "SMTP server .* does not speak TLS"),
        ({"imap_security": "starttls"}, "IMAP server .*STARTTLS"),
        ({"smtp_security": "starttls"}, "SMTP server .*STARTTLS"),
    ],
)
def test_a_wrong_setting_is_named(peer, setting, wrong, words):
    setting(**wrong)
    with pytest.raises(BobError, match=words):
        log_in()
    assert not peer.smtp.logins


def test_missing_settings_and_a_refused_smtp_login_are_named(peer, monkeypatch):
    peer.smtp.password = "another"
    with pytest.raises(BobError, match=r"SMTP server .* refused the login"):
        log_in()
    monkeypatch.delenv("BOB_EMAIL__AUTHSERV_ID")
    with pytest.raises(BobError, match="Email needs BOB_EMAIL__AUTHSERV_ID"):
        log_in()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=A test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    made = made.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
    pem, path = serialization.Encoding.PEM, tmp_path_factory.mktemp("tls") / "both.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + made.sign(key, hashes.SHA256()).public_bytes(pem))
    return str(path)


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("protocol", ["imap", "smtp"])
def test_bob_logs_in_only_where_the_certificate_is_trusted_and_names_the_host(
    peer, setting, monkeypatch, certificate, protocol, security
):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    if protocol == "smtp":
        port = servers.Smtp(peer.listeners, **{security: tls}).port
    elif security == "tls":
        port = servers.Relay(peer.listeners, peer.imap_port, tls).port
    else:
        port = servers.pymap("--cert", certificate, "--key", certificate)
        setting(folder="INBOX")
    setting(**{f"{protocol}_port": port, f"{protocol}_security": security})
    monkeypatch.setenv("SSL_CERT_FILE", "/dev/null")
    with pytest.raises(BobError, match="certificate that cannot be trusted"):
        log_in()
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    assert log_in() == BOB
    setting(**{f"{protocol}_host": "localhost"})
    with pytest.raises(BobError, match="mismatch"):
        log_in()
