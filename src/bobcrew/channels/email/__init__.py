"""Email, read over IMAP and sent over SMTP."""
