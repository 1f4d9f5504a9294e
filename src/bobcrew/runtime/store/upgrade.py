"""Brings a store up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def scripts() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    """Run the missing migrations inside the caller's transaction, so that a crash leaves the old schema whole."""
    config = scripts()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
