"""Brings a store up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bobcrew.runtime.errors import Refused


def scripts() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def upgrade(connection: Connection, current: str | None, place: str) -> None:
    """Run the missing migrations inside the caller's transaction, so that a crash leaves the old schema whole."""
    config = scripts()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if current is not None and current not in known:
        raise Refused(f"{place} was written by a newer release of bobcrew, and is untouched. Upgrade bobcrew.")
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
