"""Whether the receiving server vouches for a sender's domain, in its Authentication-Results (RFC 8601). Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from bobcrew.runtime.channel_settings.email import UNNAMED

MAX_RESULTS_CHARACTERS = 10_000
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\\.|.', re.DOTALL)
_PAIR = re.compile(r'(?<!\S)([\w.-]+)(?:/\d+)? ?= ?((?:"[^"]*"|[^\s"])*)')
_ASIDE = re.compile(r"arc|bimi|x-.*")
"""Fastmail and iCloud put these checks in headers of their own, above the one that has the verdict."""
_AMBIGUOUS = "its Authentication-Results names the sender in a way that has two readings"
_SENDERS_WORDS = ("smtp.mailfrom", "smtp.helo", "header.from", "header.d", "header.i", "header.s")


class Unvouched(Exception):
    """With the reason, for the log."""


@dataclass(frozen=True)
class _Result:
    method: str
    verdict: str
    facts: dict[str, str]

    def domain(self) -> str:
        names = {"dmarc": ["header.from"], "dkim": ["header.d", "header.i"], "spf": ["smtp.mailfrom"]}
        found = next((self.facts[name] for name in names.get(self.method, ()) if name in self.facts), "")
        return found.rpartition("@")[2]


def check(headers: Iterable[tuple[str, str]], authserv_id: str, domain: str) -> None:
    """`headers` are the mail's, from the top, with names in lower case and values as they were written.

    Without DMARC the domains must be the same: which parents a domain may speak for takes a list of public suffixes.
    """
    results = _of_the_server(headers, authserv_id)
    dmarc, spf = ([result for result in results if result.method == method] for method in ("dmarc", "spf"))
    if len(dmarc) > 1 or sum("smtp.mailfrom" in result.facts for result in spf) > 1:
        raise Unvouched("its Authentication-Results has two results for one check")
    if dmarc and dmarc[0].verdict == "fail":
        raise Unvouched("it failed DMARC")
    if not any(result.verdict == "pass" and result.domain() == domain for result in results):
        raise Unvouched(f"it passed none of DMARC, DKIM and SPF for {domain}")


def _of_the_server(headers: Iterable[tuple[str, str]], authserv_id: str) -> Sequence[_Result]:
    """A sender can write such headers too, but only below the server's."""
    begun = False
    for name, value in headers:
        if name == "received" and begun:
            break
        if name != "authentication-results":
            continue
        begun, (server, results) = True, _parsed(value)
        if not fnmatchcase(server, authserv_id):
            raise Unvouched(
                f"its topmost Authentication-Results is by {server[:80]!r}, but BOB_EMAIL__AUTHSERV_ID is {authserv_id}"
            )
        if not (results and all(_ASIDE.fullmatch(result.method) for result in results)):
            return results
    raise Unvouched("it has no Authentication-Results with a verdict on its sender")


def _parsed(value: str) -> tuple[str, list[_Result]]:
    if len(value) > MAX_RESULTS_CHARACTERS:
        raise Unvouched(f"its Authentication-Results is longer than {MAX_RESULTS_CHARACTERS:,} characters")
    clauses = [" ".join(clause.split()) for clause in _clauses(value.lower())]
    server = UNNAMED if "=" in clauses[0] else re.sub(r" \d+$", "", clauses.pop(0)).strip('"')
    return server, [_result(clause) for clause in clauses if _PAIR.match(clause)]


def _clauses(value: str) -> Iterator[str]:
    """Without comments. A server copies the sender's words into those, so anything odd there spoils the whole."""
    clause, depth = "", 0
    for token in _TOKEN.findall(value):
        depth += (token == "(") - (token == ")")
        if depth < 0 or token == '"' or (depth and token[0] == '"') or (not depth and "\\" in token):
            raise Unvouched("its Authentication-Results has a stray quotation mark, bracket or backslash")
        if token[0] == '"' and re.search(r"[();]", token) and not clause.endswith(" reason="):
            raise Unvouched(_AMBIGUOUS)
        if token == ";" and not depth:
            yield clause
            clause = ""
        else:
            clause += " " if depth or token == ")" else token
    if depth:
        raise Unvouched("its Authentication-Results has a comment that never ends")
    yield clause


def _result(clause: str) -> _Result:
    (method, verdict), *pairs = _PAIR.findall(clause)
    facts = {name: value.replace('"', "") for name, value in pairs}
    repeated = any([name for name, _ in pairs].count(name) > 1 for name in _SENDERS_WORDS)
    if repeated or any(re.search(r"\s|@.*@", facts.get(name, "")) for name in _SENDERS_WORDS):
        raise Unvouched(_AMBIGUOUS)
    return _Result(method, verdict, facts)
