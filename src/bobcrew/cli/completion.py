"""`bob completion`."""

from typing import Literal

from bobcrew.cli import output


def completion(shell: Literal["bash", "zsh", "fish", "powershell"], /) -> None:
    """Print a script with which Tab completes Bob's commands and flags.

    Run your shell's lines, and open a new terminal. After an upgrade, save the script again.

    bash:

        bob completion bash > ~/.bob.bash
        echo 'source ~/.bob.bash' >> ~/.bashrc

    zsh:

        mkdir -p ~/.zfunc
        bob completion zsh > ~/.zfunc/_bob
        echo 'fpath+=~/.zfunc; autoload -Uz compinit; compinit' >> ~/.zshrc

    fish:

        mkdir -p ~/.config/fish/completions
        bob completion fish > ~/.config/fish/completions/bob.fish

    PowerShell:

        $null = New-Item -Force -Type Directory (Split-Path $PROFILE)
        bob completion powershell > ~/.bob.ps1
        Add-Content $PROFILE '. ~/.bob.ps1'
    """
    from bobcrew.cli.main import app

    script = app.generate_completion(prog_name="bob", shell=shell)
    if shell == "zsh":
        # zsh calls a function only if its file has the same name.
        script = script.replace("_cyclopts_bob", "_bob")
    if output.as_json.get():
        output.result("", shell=shell, script=script)
    else:
        # `result` would take control characters out of it.
        print(script, end="")
