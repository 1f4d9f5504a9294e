import os
import shutil
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bobcrew.runtime import encoder, encoder_files
from bobcrew.runtime.encoder_files import COMMIT, MODEL, VOCABULARY
from bobcrew.runtime.home import open_home
from support import tools
from support.bob import eventually
from support.hub import Hub


@pytest.fixture
def hub(monkeypatch):
    """Name it before `home`, which reads the settings."""
    with Hub(tools.need("encoder")) as running:
        monkeypatch.delenv("BOB_ENCODER")
        monkeypatch.setenv("HF_ENDPOINT", running.url)
        yield running


@pytest.fixture
def loaded(home):
    tools.need("encoder")
    return encoder.load(home)


def doctor(bob):
    return next(check for check in bob("doctor")["checks"] if check["name"] == "encoder")


def test_it_reads_the_same_after_giving_its_memory_back(loaded):
    before = loaded.embed(["I have a dog"])
    session = weakref.ref(loaded._parts[1])
    encoder.rest()
    assert session() is None
    assert (loaded.embed(["I have a dog"]) == before).all()


def test_texts_near_in_meaning_have_near_vectors(loaded):
    dog, puppy, tax = loaded.embed(["I have a dog", "my puppy is called Rex", "the tax return is due"])
    assert dog @ puppy > dog @ tax + 0.2


def test_any_text_has_a_unit_vector(loaded):
    vectors = loaded.embed(["", " \n", "🎉", "你好", "a\0b", "half \ud83d", "word " * 200_000, "x" * 1_000_000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert loaded.embed([]).shape == (0, encoder.WIDTH)


def test_only_the_first_tokens_are_read(loaded):
    words = encoder.MAX_TOKENS - 2
    lengths = [len(loaded.tokens("word " * count)) for count in (words - 1, words, words + 1)]
    assert lengths == [encoder.MAX_TOKENS - 1, encoder.MAX_TOKENS, encoder.MAX_TOKENS]


def test_threads_share_one_encoder(home, loaded):
    texts = [f"message number {number} " * (number + 1) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: encoder.load(home), texts)) == {loaded}
        assert np.array_equal(np.vstack(list(pool.map(lambda text: loaded.embed([text]), texts))), loaded.embed(texts))


def test_switched_off_it_is_not_missed(monkeypatch, caplog, home):
    monkeypatch.setenv("BOB_ENCODER", "None")
    assert encoder.load(open_home()) is None
    assert not caplog.text


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), (b"half a fi", "is damaged")])
def test_a_folder_that_is_not_the_encoder_is_named(bob, home, tmp_path, monkeypatch, caplog, content, cause):
    if content:
        (tmp_path / "mine" / MODEL).parent.mkdir(parents=True)
        (tmp_path / "mine" / MODEL).write_bytes(content)
    monkeypatch.setenv("BOB_ENCODER", str(tmp_path / "mine"))
    assert encoder.load(open_home()) is None
    finding = doctor(bob)
    assert finding["status"] == "note"
    for said in (caplog.text, finding["detail"]):
        assert all(words in said for words in (str(tmp_path / "mine"), cause, "still works", "BOB_ENCODER"))


@pytest.mark.slow
def test_it_is_downloaded_once_and_again_when_damaged(hub, home, bob, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_dummy_token")
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: encoder_files.download(), range(2))
    assert first == second
    assert [method for method, *_ in hub.requests].count("GET") == 2
    assert all("/resolve/" in path and "hf_dummy" not in str(headers) for _, path, headers in hub.requests)

    hub.requests.clear()
    assert encoder.load(home).folder == first
    assert doctor(bob) == {"name": "encoder", "status": "ok", "detail": f"works, from {first}"}
    assert not hub.requests

    (first / VOCABULARY).resolve().chmod(0o600)
    (first / VOCABULARY).write_text("{")
    assert encoder_files.downloaded() is None
    assert encoder_files.fault(encoder_files.download()) is None


@pytest.mark.slow
def test_a_slow_download_goes_on_without_bob_and_takes_the_files_that_the_heads_know(hub, home, monkeypatch, caplog):
    hub.revisions["main"] = ("0" * 40, {MODEL: b"a newer model", VOCABULARY: b"{}"})
    hub.answering.clear()
    monkeypatch.setattr(encoder_files, "WAIT_SECONDS", 0.01)
    assert encoder.load(home) is None
    assert "goes on in the background" in caplog.text
    hub.answering.set()
    assert eventually(lambda: encoder.load(home)).folder.name == COMMIT


@pytest.mark.slow
def test_a_failure_is_told_and_tried_again_only_after_a_while(hub, home, caplog):
    hub.revisions.clear()

    def tries_after(seconds):
        hub.requests.clear()
        caplog.clear()
        os.utime(home.path / "logs" / "encoder.log", (time.time() - seconds,) * 2)
        assert encoder.load(home) is None
        assert bool(hub.requests) == ("could not be downloaded" in caplog.text)
        return bool(hub.requests)

    assert encoder.load(home) is None
    assert all(words in caplog.text for words in ("could not be downloaded", "404", "still works", "bob doctor"))
    assert not tries_after(encoder.RETRY_SECONDS - 60)
    assert tries_after(encoder.RETRY_SECONDS + 60)


def test_a_copy_in_the_hubs_cache_is_used_as_it_is(hub, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    snapshot = tmp_path / "hf/hub/models--Xenova--all-MiniLM-L6-v2/snapshots" / COMMIT
    shutil.copytree(tools.need("encoder"), snapshot)
    (snapshot.parent / "0-partial").mkdir()
    assert encoder.load(home).folder == snapshot
    assert not hub.requests
