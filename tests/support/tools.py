"""The outside programs that tests use. `scripts/test` runs this file to install them under `.tools`."""

import os
import shutil
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
PINS = ROOT / "constraints.txt"
TINY_MODEL_MAKER = ROOT.parent / "shared" / "tools" / "tiny_model.py"
"""Not part of the project. Without it, the one test that needs it is skipped."""
CONDA = threading.Lock()
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


def run(*command, cwd=None):
    if shutil.which(str(command[0])) is None:
        raise RuntimeError(f"{command[0]} is not installed")
    ran = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
    if ran.returncode:
        raise RuntimeError(f"{command[0]} failed: {(ran.stderr or ran.stdout)[-500:]}")


def claude(folder, version):
    run("npm", "install", "--prefix", folder, f"@anthropic-ai/claude-code@{version}")


def codex(folder, version):
    run("npm", "install", "--prefix", folder, f"@openai/codex@{version}")


def opencode(folder, version):
    run("npm", "install", "--prefix", folder, f"opencode-ai@{version}")


def gemini(folder, version):
    run("npm", "install", "--prefix", folder, f"@google/gemini-cli@{version}")


def javascript_runners(folder, packages):
    run("npm", "install", "--prefix", folder, *packages.split())


def minecraft(folder, packages):
    run("npm", "install", "--prefix", folder, *packages.split())


def slack_emulator(folder, package):
    run("npm", "install", "--ignore-scripts", "--prefix", folder, package)


def telegram_emulator(folder, package):
    run("npm", "install", "--ignore-scripts", "--prefix", folder, package)


def mecha(folder, requirement):
    """In an environment of its own, so that its many libraries do not decide the versions of Bob's."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    run(*PIP, "--python", folder / "env/bin/python", "install", "--no-compile", requirement)


def pymap(folder, requirement):
    mecha(folder, requirement)


def nanobot(folder, requirement):
    mecha(folder, requirement)


def rconx(folder, requirement):
    """Under the LGPL, so it stays out of Bob's environment."""
    run(*PIP, "install", "--target", folder / "libraries", requirement)


def chromium(folder, package):
    if not shutil.which("chromium"):
        run("apt-get", "update")
        run("apt-get", "install", "--yes", "--no-install-recommends", package)
    (folder / "chromium").symlink_to(shutil.which("chromium"))


def from_conda_forge(folder, version):
    # Two at once would wait for each other's lock on the package cache.
    with CONDA:
        run(
            "micromamba",
            "create",
            "-y",
            "-p",
            folder / "env",
            "--override-channels",
            "-c",
            "conda-forge",
            *version.split(),
        )


def llama(folder, version):
    from_conda_forge(folder, version)


def gitea(folder, version):
    from_conda_forge(folder, version)


def postgres(folder, version):
    """The system's, if it has one."""
    if found := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        (folder / "env").symlink_to(found[-1].parents[1])
    else:
        from_conda_forge(folder, version)


def sandbox(folder, packages):
    from_conda_forge(folder, packages)


def shells(folder, packages):
    from_conda_forge(folder, packages)


def go(folder, version):
    from_conda_forge(folder, version)


def tiny_model(folder, _):
    libraries = folder / "libraries"
    run(sys.executable, "-m", "venv", libraries)
    run(
        libraries / "bin/pip", "install", "--no-compile", "gguf", "huggingface-hub", "ml-dtypes", "numpy", "safetensors"
    )
    run(libraries / "bin/python", TINY_MODEL_MAKER, folder / "tiny.gguf")
    shutil.rmtree(libraries)


def encoder(folder, repository):
    """With a client of its own, as Bob's libraries may still be on their way."""
    libraries = folder / "libraries"
    run(*PIP, "install", "--no-compile", "--target", libraries, "--constraint", PINS, "huggingface-hub")
    files = ["onnx/model_quantized.onnx", "tokenizer.json"]
    download = f"[hub.hf_hub_download({repository!r}, name, local_dir={str(folder)!r}) for name in {files!r}]"
    run(sys.executable, "-c", f"import huggingface_hub as hub; {download}", cwd=libraries)
    shutil.rmtree(libraries)


def sdist(folder, requirement):
    run(*PIP, "download", "--no-deps", "--no-binary", requirement.partition("==")[0], "--dest", folder, requirement)


def node_package(folder, package):
    run("npm", "install", "--prefix", folder, package)


def builders(folder, requirements):
    """What building bobcrew needs, so that the test of its wheel stays off the network."""
    run(*PIP, "install", "--no-compile", "--target", folder / "libraries", *requirements.split())


def wheels(folder, _):
    """What an install of bobcrew needs, so that the tests of installing stay off the network."""
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    run(*PIP, "download", "--constraint", PINS, "--dest", folder, *needs, "hatchling", "editables")


WANTED = {
    tiny_model: "SmolLM2-135M-Instruct",
    encoder: "Xenova/all-MiniLM-L6-v2",
    claude: "2.1.358",
    codex: "0.177.3",
    opencode: "1.19.5",
    gemini: "0.72.0",
    javascript_runners: "jest@29.7.0 vitest@3.2.4",
    sandbox: "bubblewrap socat",
    postgres: "postgresql",
    gitea: "gitea=1.25.5",
    shells: "zsh fish powershell",
    go: "go-nocgo=1.25",
    minecraft: "minecraft-data@3.119.0 prismarine-schematic@1.3.0 mineflayer@4.39.0 flying-squid@1.12.0",
    slack_emulator: "emulate@0.12.2",
    telegram_emulator: "telegram-test-api@4.2.1",
    mecha: "mecha==0.101.0",
    pymap: "pymap==0.36.7",
    nanobot: "nanobot-ai==0.3.5",
    rconx: "rconx==0.3.0",
    chromium: "chromium",
    llama: "llama.cpp=9222=cpu*",
    sdist: "inflection==0.5.1",
    node_package: "pend@1.2.0",
    builders: "hatchling>=1.27",
    wheels: PINS.read_text(),
}
ONLY_FOR_LONG_TESTS = (tiny_model, llama, opencode, gemini, go, shells, wheels)
ONLY_FOR_BENCHMARKS = (nanobot,)


def install(tool):
    folder, version = TOOLS / tool.__name__, WANTED[tool]
    gone = tool is chromium and not (folder / "chromium").exists()
    if (folder / "installed").exists() and (folder / "installed").read_text() == version and not gone:
        return
    print(f"Installing {tool.__name__} for the tests.", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        tool(folder, version)
        (folder / "installed").write_text(version)
    except (RuntimeError, OSError, subprocess.TimeoutExpired) as error:
        (folder / "failed").write_text(str(error))
        print(f"{tool.__name__} could not be installed: {error}", file=sys.stderr)


def need(name):
    """The tool's folder. Without the tool the test is skipped with the reason, or fails under CI=true."""
    import pytest

    folder = TOOLS / name
    if not (folder / "installed").exists():
        reason = (folder / "failed").read_text() if (folder / "failed").exists() else "run scripts/test --all"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed: {reason}")
    return folder


if __name__ == "__main__":
    wanted = [tool for tool in WANTED if "--all" in sys.argv or tool not in ONLY_FOR_LONG_TESTS]
    wanted = [tool for tool in wanted if tool not in ONLY_FOR_BENCHMARKS]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(install, [tool for tool in wanted if tool is not tiny_model or TINY_MODEL_MAKER.exists()]))
