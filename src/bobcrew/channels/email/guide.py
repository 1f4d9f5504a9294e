"""What `bob channel add email` says and asks."""

from bobcrew.channels.catalog import Ask, Guide

GUIDE = Guide(
    before=(
        "Give Bob a mailbox of its own, switch IMAP on for it, and make an app password.\n\n"
        "Bob trusts a sender only on the word of that mailbox's server. To find the server's name, send the mailbox a "
        "mail from elsewhere, view its source, and take the first word after the topmost `Authentication-Results:`.\n\n"
        "Gmail: imap.gmail.com, smtp.gmail.com and mx.google.com.\n"
        "Fastmail: imap.fastmail.com, smtp.fastmail.com and *.messagingengine.com."
    ),
    asks=(
        Ask(setting="address", question="Bob's mail address"),
        Ask(setting="password", question="Its app password"),
        Ask(setting="imap_host", question="The IMAP server"),
        Ask(setting="smtp_host", question="The SMTP server"),
        Ask(setting="smtp_port", question="The SMTP port, if it is not 465", required=False),
        Ask(setting="authserv_id", question="The server's name in Authentication-Results"),
    ),
    after="Write to Bob from an owner's address. If no answer comes, the log of `bob serve` says why.",
)
