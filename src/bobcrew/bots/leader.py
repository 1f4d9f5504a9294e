"""The leader's answer to a message that asks for nothing to be built."""

from collections.abc import Sequence

from bobcrew.runtime import prompts
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import Reply

MAX_REPLY_TOKENS = 2048


def chat(home: Home, offers: str, conversation: Sequence[tuple[str, str]]) -> Reply:
    """`conversation` is (speaker, text), oldest first, and ends with the message to answer."""
    lines = "\n\n".join(f"{speaker}: {text}" for speaker, text in conversation)
    prompt = prompts.render("bobcrew.bots", "chat", offers=offers, conversation=lines)
    text = ask(home, prompt, str, purpose="chat", max_tokens=MAX_REPLY_TOKENS).strip()
    if not text:
        raise UnusableAnswer(f"The model {home.settings.model} gave an empty answer. Try again, or a larger model.")
    return Reply(text=text)
