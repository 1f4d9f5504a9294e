"""Pictures, schematics and other results, kept in the store by hash so that any process can read them."""

import hashlib
from itertools import count
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy.orm import Mapped, mapped_column

from bobcrew.runtime import files
from bobcrew.runtime.home import Home
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Key, Now, Table


class ArtifactRow(Table):
    __tablename__ = "artifacts"

    hash: Mapped[Key]
    data: Mapped[bytes] = mapped_column(deferred=True)
    created: Mapped[Now]


class Artifact(BaseModel, frozen=True):
    hash: str
    name: str
    """The file name that the user gets it under."""


def keep(store: Store, name: str, data: bytes) -> Artifact:
    digest = hashlib.sha256(data).hexdigest()
    with store.write() as session:
        if session.get(ArtifactRow, digest) is None:
            session.add(ArtifactRow(hash=digest, data=data))
    return Artifact(hash=digest, name=name)


def read(store: Store, artifact: Artifact) -> bytes:
    with store.read() as session:
        return session.get_one(ArtifactRow, artifact.hash).data


def export(home: Home, artifact: Artifact) -> Path:
    """The artifact as a file in Bob's home. A copy that the user has edited is left alone."""
    data, name = read(home.store, artifact), Path(Path(artifact.name).name)
    for copy in count():
        path = home.path / "files" / f"{name.stem}-{artifact.hash[:8]}{f'-{copy}' if copy else ''}{name.suffix}"
        if not path.exists():
            files.write(path, data)
            break
        if path.read_bytes() == data:
            break
    return path
