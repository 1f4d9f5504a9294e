"""What a command loads, which is most of its time from cold."""

import re
import subprocess
import sys

import pytest

from support import tools

pytestmark = pytest.mark.slow
READERS_OF_WORDS = re.compile(
    r"\w+(\.workshop)?|writing\.fitting|software\.website(\.asking)?"
    r"|minecraft\.(asides|directions|gallery|interview|routing|sent)"
    r"|minecraft\.design(\.(prose(\.cues)?|reading|wishes|model(\.interview)?))?"
)
"""All that the crew needs of a workshop in order to tell that a message is not for it."""


def loaded_by(*arguments):
    listing = "print(*(name for name, module in sys.modules.items() if module))"
    script = f"import sys; from bobcrew.cli.main import run; assert not run({list(arguments)}); {listing}"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(ran.stdout.splitlines()[-1].split())


def test_the_help_loads_no_markdown():
    assert not loaded_by("--help") & {"markdown_it", "pygments", "pydantic"}


def test_a_chat_turn_loads_neither_dbos_nor_the_inside_of_a_workshop(bob, model):
    tools.need("encoder")
    model.script("Rome was not built in a day.")
    loaded = loaded_by("say", "Tell me about history!")
    assert {"pydantic_ai", "onnxruntime"} <= loaded
    assert not loaded & {"dbos", "alembic", "scipy", "PIL", "nbtlib", "mcp", "fastapi", "prompt_toolkit", "pygments"}
    assert "rapidfuzz" not in loaded
    ours = [name.removeprefix("bobcrew.workshops.") for name in loaded if name.startswith("bobcrew.workshops.")]
    assert {"minecraft.workshop", "software.workshop", "writing.workshop"} <= set(ours)
    assert [name for name in ours if not READERS_OF_WORDS.fullmatch(name)] == []
