"""Replays the model-written answers through `bob`, and draws docs/minecraft/model-designs.jpg from its files."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from bobcrew.workshops.minecraft import formats  # noqa: E402
from bobcrew.workshops.minecraft.preview import sheet  # noqa: E402
from bobcrew.workshops.minecraft.voxels import Grid  # noqa: E402
from support import designs  # noqa: E402
from support.model_server import ModelServer  # noqa: E402


def replayed(name: str) -> tuple[str, Grid]:
    arguments, answers = designs.model_written(name)
    with ModelServer() as server, tempfile.TemporaryDirectory() as home:
        server.script(*answers)
        chosen = {"BOB_MODEL": "replayed", "BOB_BASE_URL": f"{server.url}/v1", "BOB_API_KEY": server.key}
        command = [sys.executable, "-m", "bobcrew", "mc", "build", *arguments, "--out", "build.schem"]
        subprocess.run(command, cwd=home, env={"PATH": os.defpath, "BOB_HOME": home, **chosen}, check=True)
        return " ".join(arguments), formats.read(Path(home, "build.schem")).grid


if __name__ == "__main__":
    names = sorted(folder.name for folder in designs.MODEL_WRITTEN.iterdir())
    (ROOT / "docs" / "minecraft" / "model-designs.jpg").write_bytes(sheet.contact(map(replayed, names)))
