"""`bob completion`."""

from typing import Literal

from bobcrew.cli import output


def completion(shell: Literal["bash", "zsh", "fish", "powershell"], /) -> None:
    """Print a script with which Tab completes Bob's commands and flags.

    Save it where your shell looks, and again after an upgrade:

    - bash: `bob completion bash > ~/.local/share/bash-completion/completions/bob`
    - zsh: `bob completion zsh > ~/.zfunc/_bob`, with that folder in `fpath`
    - fish: `bob completion fish > ~/.config/fish/completions/bob.fish`
    - PowerShell: `bob completion powershell > bob.ps1`, and load that in your profile
    """
    from bobcrew.cli.main import app

    script = app.generate_completion(prog_name="bob", shell=shell)
    if output.as_json.get():
        output.result("", shell=shell, script=script)
    else:
        # `result` would take control characters out of it.
        print(script, end="")
