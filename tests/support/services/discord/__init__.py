"""Discord's stand-ins. Both are reached over HTTP and a websocket, and differ in what stands behind them."""

from support.services.discord.simulated import Simcord
from support.services.discord.strict import StrictDiscord

PEERS = [StrictDiscord, Simcord]
