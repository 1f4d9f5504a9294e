"""A mail provider: independent servers, with the strictness and the faults added on the SMTP side."""

import time
import uuid

from support import mails
from support.services import Heard, Peer
from support.services import email_servers as servers


class MailServers(Peer):
    channel = "email"
    can = frozenset({"redelivery", "forgery", "backlog", "limits", "files", "voice", "markup", "processes"})
    owner, guest, stranger = mails.ANN, "kid@home.example", "sam@elsewhere.example"
    secrets = (servers.PASSWORD,)

    def __enter__(self):
        self.imap_port, self.folder = servers.pymap(), f"Bob-{uuid.uuid4().hex}"
        self.imap = servers.logged_in(self.imap_port)
        self.imap.create(self.folder)
        self.listeners = servers.Listeners()
        self.smtp = servers.Smtp(self.listeners)
        self.smtp.answers["MAIL"], self.faults = self._busy, self.smtp.faults
        self.outage, self.refused, self._throttled = False, 0, 0
        settings = {
            "ADDRESS": mails.BOB,
            "PASSWORD": servers.PASSWORD,
            "AUTHSERV_ID": mails.SERVER,
            "IMAP_HOST": "127.0.0.1",
            "IMAP_PORT": self.imap_port,
            "IMAP_SECURITY": "plain",
            "SMTP_HOST": "127.0.0.1",
            "SMTP_PORT": self.smtp.port,
            "SMTP_SECURITY": "plain",
            "FOLDER": self.folder,
            "POLL_SECONDS": 0.1,
        }
        self.variables = {f"BOB_EMAIL__{name}": value for name, value in settings.items()}
        return self

    def __exit__(self, *_):
        self.imap.logout()
        self.listeners.close()

    def deliver(self, mail, *, age=0):
        raw = mail if isinstance(mail, bytes) else mails.as_sent(mail)
        assert self.imap.append(self.folder, None, time.time() - age, raw)[0] == "OK"
        return raw

    def say(self, sender, text):
        return self.deliver(mails.mail(text, sender))

    def redeliver(self, raw):
        self.deliver(b"Received: by a second route\r\n" + raw)

    def forge(self, sender, text):
        failed = f"Authentication-Results: {mails.results(sender, 'fail')}\r\n"
        self.deliver(failed.encode() + mails.as_sent(mails.mail(text, sender)))

    def send_file(self, sender, name, data, text, kind=("application", "octet-stream")):
        mail = mails.mail(text, sender)
        mail.add_attachment(data, *kind, filename=name)
        self.deliver(mail)

    def send_voice(self, sender):
        self.send_file(sender, "New Recording.m4a", b"\0\0\0 ftypM4A ", "", ("audio", "x-m4a"))

    def throttle(self, times):
        self._throttled = times

    def mails(self, to):
        return [mail for mail in self.smtp.mails if mail["to"] == to]

    def heard(self, to):
        return [_heard(mail) for mail in self.mails(to)]

    def _busy(self, _):
        if not (self.outage or self._throttled):
            return None
        self.refused, self._throttled = self.refused + 1, max(0, self._throttled - 1)
        return "421 4.3.2 Service not available" if self.outage else "450 4.7.28 Too many messages, slow down"


def _heard(mail):
    from bs4 import BeautifulSoup

    if not hasattr(mail, "heard"):
        page = BeautifulSoup(mail.get_body(["html"]).get_content().replace("<br>", "\n"), "html.parser")
        files = [(one.get_content_maintype(), one.get_filename(), one.get_content()) for one in mail.iter_attachments()]
        mail.heard = Heard(
            text=page.div.get_text(),
            blocks=[block.get_text() for block in page("pre")],
            bold=[words.get_text() for words in page("b")],
            pictures=[data for kind, _, data in files if kind == "image"],
            files={name: data for kind, name, data in files if kind != "image"},
        )
    return mail.heard


PEERS = [MailServers]
