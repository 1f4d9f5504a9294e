"""Keeps what looks like a secret out of prompts and documents. Pure."""

import re

from bobcrew.runtime.secrets import redact

_SECRET_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:rc|\..*)?|[^/]*\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|\.(?:npm|net|pypi)rc|"
    r"id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:git-)?(?:secrets?|credentials?)(?:\.[^/]*)?)$|(?:^|/)\.?secrets/",
    re.IGNORECASE,
)
_NAMED = r"(?:(?:api|access|private|secret|signing|auth)[_-]?key|_key|token|secret|passw(?:or)?d|passphrase)\w{0,20}"
_SECRETS = (
    re.compile(rf"""({_NAMED}["']?(?:: \w+)? {{0,20}}(?:=>|:=|[:=]) {{0,20}}b?["'`])[^"'`\n]{{6,}}""", re.IGNORECASE),
    re.compile(rf"({_NAMED}(?:=|: ))(?=[\w+/-]{{0,80}}\d)[\w+/=-]{{8,}}(?![\w.(\[])", re.IGNORECASE),
    re.compile(r"(://[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)"),
    re.compile(r"\b()(?:[sr]k[-_](?=[\w-]{0,80}\d)|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{16,}"),
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)", re.DOTALL)


def holds_secrets(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


def scrubbed(text: str) -> str:
    """Every line keeps its number."""
    text = _PRIVATE_KEY.sub(lambda key: "***" + "\n" * key[0].count("\n"), text)
    for pattern in _SECRETS:
        text = pattern.sub(r"\1***", text)
    return redact(text)
