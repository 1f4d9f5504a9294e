"""The sentence encoder, MiniLM, which runs on this machine."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bobcrew.runtime import encoder_files, files
from bobcrew.runtime.encoder_files import MODEL, REPOSITORY, VOCABULARY, Unavailable
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.processes import memory

OFF = "none"
WIDTH = 384
MAX_TOKENS = 128
MAX_CHARACTERS = 4000
"""Far more than `MAX_TOKENS` can hold, so that the tokenizer is not given a whole book to cut short."""
RETRY_SECONDS = 3600
"""After a failure, Bob neither tries again nor repeats the news for this long."""
WITHOUT = "Bob still works, but reads messages and searches memory by their words alone, which is less accurate."

Vectors = NDArray[np.float32]

log = logging.getLogger(__name__)


class Encoder:
    """Threads may share one. It works in the thread that calls it, and starts none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._parts: tuple[Any, Any] | None = self._load()

    def _load(self) -> tuple[Any, Any]:
        """The tokenizer and the model."""
        # Otherwise onnxruntime reports to its makers, from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(str(self.folder / VOCABULARY))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(self.folder / MODEL, options, providers=["CPUExecutionProvider"])
        return tokenizer.compile(), session

    def rest(self) -> None:
        self._parts = None

    def tokens(self, text: str) -> Vectors:
        """A vector for each token."""
        text = text[:MAX_CHARACTERS].encode(errors="ignore").decode()
        tokenizer, session = self._parts = self._parts or self._load()
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: Vectors = session.run(None, inputs)[0][0]
        return vectors

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text, so that a dot product says how near two are in meaning."""
        means = np.array([self.tokens(text).mean(axis=0) for text in texts], dtype=np.float32).reshape(-1, WIDTH)
        units: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return units


_opened: dict[Path, Encoder] = {}
_opening = threading.Lock()


def load(home: Home, *, insist: bool = False) -> Encoder | None:
    """None if it is switched off or cannot be had, which it has then said on the log.

    With `insist`, a recent failure does not keep it from trying.
    """
    if is_off(home):
        return None
    with _opening:
        resting = not insist and _failed_lately(home)
        try:
            return _open(home, may_download=not resting)
        except Unavailable as error:
            if not resting:
                log.warning("%s", error)
                with suppress(BadInput):
                    files.write(_failure(home), f"{error}\n".encode())
            return None


def require(home: Home) -> Encoder:
    """Raises Unavailable, with the cause and the next step."""
    with _opening:
        return _open(home, may_download=True)


def rest() -> None:
    """Have every open encoder give its memory back, until it is next used."""
    for encoder in list(_opened.values()):
        encoder.rest()
    memory.give_back()


def is_at_hand(home: Home) -> bool:
    """Whether it is wanted, and needs no download."""
    return not is_off(home) and bool(home.settings.encoder or encoder_files.downloaded())


def is_off(home: Home) -> bool:
    return (home.settings.encoder or "").lower() == OFF


def _open(home: Home, *, may_download: bool) -> Encoder:
    chosen = home.settings.encoder
    place = Path(chosen).expanduser().absolute() if chosen else encoder_files.hub_cache()
    if place not in _opened:
        folder = _checked(place) if chosen else encoder_files.downloaded() or _download(allowed=may_download)
        try:
            _opened[place] = Encoder(folder)
        # Neither library has a base class for its errors.
        except Exception as error:
            raise Unavailable(
                f"The sentence encoder cannot run here ({error}). {WITHOUT} Reinstall onnxruntime and tokenizers."
            ) from error
    return _opened[place]


def _checked(folder: Path) -> Path:
    if fault := encoder_files.fault(folder):
        raise Unavailable(
            f"The sentence encoder in {folder} cannot be used ({fault}). {WITHOUT} "
            f"Copy {MODEL} and {VOCABULARY} of {REPOSITORY} there, or remove the setting BOB_ENCODER."
        )
    return folder


def _download(*, allowed: bool) -> Path:
    if not allowed:
        raise Unavailable("The sentence encoder has not been downloaded.")
    log.info("Downloading the sentence encoder, %s (23 MB). This is needed once.", REPOSITORY)
    try:
        return encoder_files.download()
    except Unavailable as error:
        raise Unavailable(
            f"The sentence encoder could not be downloaded ({error}). {WITHOUT} "
            "Check the connection and run `bob doctor`, or set BOB_ENCODER to a folder that holds it."
        ) from error


def _failure(home: Home) -> Path:
    return home.path / "logs" / "encoder.log"


def _failed_lately(home: Home) -> bool:
    try:
        return abs(time.time() - _failure(home).stat().st_mtime) < RETRY_SECONDS
    except OSError:
        return False
