"""With no model set, the coding agent that the user has named gives a bot's plain answers, read-only."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from bobcrew.bots import briefing
from bobcrew.bots.scene import Rights, Scene
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.models.question import Said


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str


def possible(scene: Scene) -> bool:
    """Bob cannot keep a `command:` agent from writing. Any agent can read files, so it answers only the owner."""
    settings = scene.home.settings
    if settings.has_model or scene.job or not settings.agent or settings.agent.startswith(("command:", "builtin")):
        return False
    if scene.rights is not Rights.OWNER:
        return False
    with scene.home.store.read() as session:
        return scene.message is None or session.get_one(Message, scene.message).role == OWNER


def answer(scene: Scene, instructions: str, history: Sequence[Said], prompt: str, *, purpose: str) -> str:
    from bobcrew.runtime.agents.lookup import agent_named

    agent = agent_named(str(scene.home.settings.agent), scene.home.settings)
    earlier = [f"[You] {said.text}" if said.own else said.text for said in history]
    whole = briefing.render(
        "standing_in", instructions=instructions, earlier=json.dumps(earlier, ensure_ascii=False), prompt=prompt
    )
    stand_in = StandIn(agent=agent, scratch=partial(_empty_folder, scene.home.path / "scratch"))
    return ask(scene.home, whole, Answer, purpose=purpose, stand_in=stand_in, check=scene.check).text


@contextmanager
def _empty_folder(under: Path) -> Iterator[Path]:
    under.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=under, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
