"""Turns a bot's Markdown into a service's own markup, in pieces that fit its messages."""

from bobcrew.channels.messaging.formatting.cutting import pieces
from bobcrew.channels.messaging.formatting.style import Piece, Style

__all__ = ["Piece", "Style", "pieces"]
