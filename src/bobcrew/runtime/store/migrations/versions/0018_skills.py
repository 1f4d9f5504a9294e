"""What was proposed for the bank of skills."""

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    pass
