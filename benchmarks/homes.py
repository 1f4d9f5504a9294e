"""A Bob of a benchmark's own, and the model that it talks to."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from support import tools
from support.model_server import ModelServer

BOB = str(Path(sys.executable).with_name("bob"))
CHAT = "Tell me about history!"
LINE = "A line of about the length that people and bots write, on gardens and Rome."
PROJECT = {".bob/config.toml": 'checks = ["test -f .bob/config.toml"]\n'}
"""The files of a repository with one trivial check."""


class Model(ModelServer):
    """It answers everything at once, with the same line."""

    def next_answer(self, body: dict[str, Any]) -> Any:
        return LINE


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def environment(folder: Path, model: ModelServer | None = None) -> dict[str, str]:
    variables = {"PATH": os.environ["PATH"], "HOME": str(folder), "BOB_HOME": str(folder / "home")}
    variables |= {"BOB_MODEL": "none", "BOB_NOTIFY": "false", "BOB_ENCODER": str(tools.TOOLS / "encoder")}
    if model:
        variables |= {"BOB_MODEL": "scripted", "BOB_BASE_URL": f"{model.url}/v1", "BOB_API_KEY": model.key}
    return variables


def checklist(file: Path, tasks: int) -> Path:
    file.write_text("# First\n" + "".join(f"- [ ] task{number}\n" for number in range(tasks)))
    return file


@contextmanager
def running(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    """Yields the file that holds what it prints."""
    log = folder / "printed.log"
    with log.open("w") as file, subprocess.Popen(command, cwd=folder, env=variables, stdout=file, stderr=file) as it:
        try:
            yield log
        finally:
            it.terminate()
