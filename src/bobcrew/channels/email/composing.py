"""Makes a mail of a parcel. Pure."""

from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from html import escape

from bobcrew.channels.email import threads
from bobcrew.channels.email.threads import Thread
from bobcrew.channels.messaging.formatting import Style
from bobcrew.channels.messaging.service import Parcel

MAX_HTML_CHARACTERS = 500_000
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
"""Folding would encode a long Message-ID, and the reply would leave its thread."""

STYLE = Style(
    limit=MAX_HTML_CHARACTERS,
    text=lambda words: escape(words, quote=False),
    bold="<b>{}</b>".format,
    italic="<i>{}</i>".format,
    struck="<s>{}</s>".format,
    code=lambda code: f"<code>{escape(code)}</code>",
    block=lambda code, _: f"<pre>{escape(code)}</pre>",
    link=lambda label, address: f'<a href="{escape(address)}">{label}</a>',
    quote="<blockquote>{}</blockquote>".format,
)


def mail(parcel: Parcel, thread: Thread, *, own: str, to: str) -> bytes:
    made = EmailMessage(_POLICY)
    made["From"], made["To"], made["Date"] = f"Bob <{own}>", to, formatdate(usegmt=True)
    made["Subject"] = f"Re: {_inert(thread.subject)}".strip()
    made.set_raw("Message-ID", threads.message_id(parcel.key, own))
    if thread.parent:
        made.set_raw("In-Reply-To", thread.parent)
    if thread.references:
        made.set_raw("References", "\r\n ".join(thread.references))
    made["Auto-Submitted"], made["X-Auto-Response-Suppress"] = "auto-replied", "All"
    made.set_content(parcel.plain, cte="quoted-printable")
    # Outlook shows no line break that only a style asks for.
    html = '<div style="white-space:pre-wrap">{}</div>'.format(parcel.text.replace("\n", "<br>"))
    made.add_alternative(html, subtype="html", cte="quoted-printable")
    for file in parcel.files:
        opaque = file.media_type.startswith(("message/", "multipart/"))
        maintype, _, subtype = ("application/octet-stream" if opaque else file.media_type).partition("/")
        made.add_attachment(file.data, maintype=maintype, subtype=subtype, filename=_inert(file.name))
    return made.as_bytes()


def _inert(words: str) -> str:
    """Python decodes what looks like an encoded word, and would write a line break in one into the header."""
    return "".join(letter if letter.isprintable() else " " for letter in words).replace("=?", "= ?")
