"""The titles and descriptions of pull requests. What a user or a model wrote stays text in them."""

import re

from bobcrew.runtime.secrets import redact
from bobcrew.runtime.unicode import without_controls
from bobcrew.workshops.software.delivery.scope import Review

MAX_TITLE_BYTES = 255
"""Gitea counts bytes. GitHub allows 256 characters."""
MAX_BODY_BYTES = 60_000
"""GitHub allows 65,536 characters. The rest is room for a line that a replacement adds."""
_GAP = "\N{ZERO WIDTH SPACE}"
_ACTIVE = re.compile(
    r"(?<![A-Za-z0-9])@(?=[\w-])"  # a mention
    r"|(?:[#!]|\bGH-)(?=\d)"  # an issue, which a word such as `closes` before it would close
    r"|/(?:issues|pulls?)/(?=\d)",  # the same, by its address
    re.IGNORECASE | re.ASCII,
)
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]|(?<=:)/(?=/)|(?<=www)\.")


def plain(text: str) -> str:
    """One line of Markdown that shows as `text`, and that mentions, links and closes nothing."""
    escaped = _MARKUP.sub(r"\\\g<0>", _inert(" ".join(text.split())))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def title(text: str) -> str:
    line = _inert(" ".join(text.split())).strip() or "Sprint"
    # On Gitea these prefixes forbid merging.
    return _within(_GAP + line if line.upper().startswith(("WIP:", "[WIP]")) else line, MAX_TITLE_BYTES, "…")


def body(summary: str, review: Review, why: str, *, has_code_above: bool = False, stacked_on: str | None = None) -> str:
    """`summary` is Markdown. `stacked_on` is the address of the pull request that must merge first."""
    parts = [f"**{'Needs team review' if review == 'team' else 'Checkpoint'}.** {why}"]
    if has_code_above:
        parts.append(
            "This is the milestone's context: what agents are told and held to. Review and merge it first. "
            "The code is in a pull request stacked on this one, so new acceptance tests may fail here."
        )
    if stacked_on:
        parts.append(f"Stacked on {stacked_on}. Merge that first; `bob sprint sync` then rebases this one.")
    return _within("\n\n".join((*parts, _inert(summary))), MAX_BODY_BYTES, "\n\n(The rest was cut for length.)")


def _inert(text: str) -> str:
    return _ACTIVE.sub(rf"\g<0>{_GAP}", without_controls(redact(text)))


def _within(text: str, limit: int, ending: str) -> str:
    data = text.encode()
    return text if len(data) <= limit else data[: limit - len(ending.encode())].decode(errors="ignore") + ending
