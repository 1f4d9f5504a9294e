"""Ends a Markdown list at a line that is not indented, as its writer meant it to."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock


def plugin(parser: MarkdownIt) -> None:
    """CommonMark joins such a line to the last item, where a sprint's "Verified" would seem to be of one task."""
    parser.block.ruler.before("paragraph", "list_end", _is_outside, {"alt": ["paragraph"]})


def _is_outside(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return silent and state.sCount[start] < state.blkIndent
