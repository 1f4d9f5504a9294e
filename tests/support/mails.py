"""Mails as they lie in Bob's mailbox. All are model-written, in the forms that mail programs and servers use."""

import itertools
from email.message import EmailMessage

BOB = "bob@crew.example"
ANN = "ann@home.example"
SERVER = "mx.crew.example"
_numbers = itertools.count()


def results(sender, verdict="pass"):
    domain = sender.partition("@")[2]
    return f"{SERVER}; spf={verdict} smtp.mailfrom={sender}; dmarc={verdict} (p=none) header.from={domain}"


def mail(text="cancel", sender=ANN, **headers):
    """A header that is given as None is left out. The values are written as they are."""
    made = EmailMessage()
    usual = {
        "Authentication_Results": results(sender),
        "From": f"Ann Lee <{sender}>",
        "To": BOB,
        "Subject": "Hello",
        "Message_ID": f"<{next(_numbers)}@home.example>",
    }
    for name, value in {**usual, **headers}.items():
        if value is not None:
            made.set_raw(name.replace("_", "-"), str(value))
    if text is not None:
        made.set_content(text)
    return made


def as_sent(made):
    return made.as_bytes(policy=made.policy.clone(linesep="\r\n", refold_source="none"))


def screened(raw):
    from bobcrew.channels.email import screening

    return screening.screened(raw.partition(b"\r\n\r\n")[0] + b"\r\n\r\n", own=BOB, authserv_id=SERVER)


def read(made):
    from bobcrew.channels.email import reading

    raw = made if isinstance(made, bytes) else as_sent(made)
    return reading.read(raw, screened(raw), BOB)
