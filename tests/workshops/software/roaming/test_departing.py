"""Which sprints may leave their machine, what a worker must have, and whose repository is whose."""

from dataclasses import replace

import pytest

from bobcrew.runtime import questions
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import open_home
from bobcrew.workshops import answering
from bobcrew.workshops.software import planning, repository
from bobcrew.workshops.software.plan import stored
from bobcrew.workshops.software.roaming import departing, needs
from support.bob import Repository
from support.hosted import hosted

pytestmark = pytest.mark.slow


@pytest.fixture
def site(postgres, repo, tmp_path, monkeypatch):
    with hosted("github", repo, tmp_path, monkeypatch) as made:
        yield made


@pytest.fixture
def other(site, tmp_path):
    home = open_home(tmp_path / "other")
    yield home
    home.store.close()


def planned(site, agent="command:touch a", **config):
    where = planning.site_of(site.home, site.repo.root, agent=agent, overrides=config)
    return planning.as_one_task(site.home, where, "Greet")


def test_a_sprint_that_needs_this_machine_stays_and_says_why(site):
    repo, sprint = site.repo, planned(site)

    def why(sprint=sprint, **changes):
        return departing.why_it_stays(site.home, sprint.model_copy(update=changes))

    assert why() == ""
    assert "terminal" in why(pairing=True)
    assert "from this checkout" in why(discovery=True) == why(tasks=())
    assert "only this checkout has" in why(carried={"t1": "abc"})
    for kind in ("new", "website"):
        assert "folder" in why(site=sprint.site.model_copy(update={kind: True}))
    assert "no remote" in why(planned(site, push=False))
    assert ".env" in why(planned(site, copy_files=(".env",)))
    assert "names a path" in why(planned(site, agent=f"command:sh '{repo.root}/agent.sh'"))
    repo.git("config", "remote.origin.pushurl", "elsewhere")
    assert "another address" in why()
    repo.git("config", "--unset", "remote.origin.pushurl")
    for name, content, word in (("a", "", "not on origin"), ("b/.gitattributes", "* filter=lfs", "filters")):
        repo.commit({name: content})
        assert word in why(planned(site))
    repo.commit({".gitmodules": ""})
    assert "submodules" in why(planned(site))
    repo.git("config", "commit.gpgSign", "true")
    assert "signs" in why()
    site.hook("pre-push", "exit 0")
    assert "pre-push hook" in why()


def test_detaching_says_why_a_sprint_stays(postgres, bob, crew, monkeypatch):
    monkeypatch.setattr("bobcrew.runtime.jobs.workers.ensure_one", lambda *_: None)
    crew.task("One")
    assert "on this machine can carry it, as it pushes to no remote" in bob.text("sprint", "run", "--detach").err


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://me:s3cret@example.invalid/a/b.git", "https://example.invalid/a/b.git"),
        ("https://s3cret@example.invalid:8443/a/b?token=s3cret", "https://example.invalid:8443/a/b"),
        ("https://me:s3@cret@example.invalid/a", "https://example.invalid/a"),
        ("ssh://git:s3cret@example.invalid/a/b", "ssh://git@example.invalid/a/b"),
        ("git@example.invalid:a/b.git", "git@example.invalid:a/b.git"),
        ("file:///srv/a#b@c.git", "file:///srv/a#b@c.git"),
    ],
)
def test_an_address_loses_its_credentials(url, kept):
    assert departing.without_credentials(url) == kept


def test_a_plan_holds_no_credentials(site):
    url = site.repo.git("config", "remote.origin.url").replace("://", "://me:s3cret@")
    site.repo.git("config", "remote.origin.url", url)
    site.repo.git("config", f"url.{site.hub.bare}.insteadOf", url)
    plan = departing.plan_of(site.home, planned(site))
    assert (len(stored(plan).origin.urls), "s3cret" in plan.model_dump_json()) == (2, False)


def test_a_worker_says_what_it_lacks(site, other):
    def lacks(home=other, **options):
        return needs.lacks(home, stored(departing.plan_of(site.home, planned(site, **options))))

    assert lacks(checks=("cd sub && make", "./check", "A=1 make")) == ""
    assert "no-such-agent is not on its PATH" in lacks(agent="command:no-such-agent --yes")
    assert "no-such-runner" in lacks(checks=("no-such-runner",))
    assert lacks(site.home, checks=("no-such-runner",)) == ""
    for missing, word in (("url", "no forge"), ("token", "no token")):
        account = other.settings.github.model_copy(update={missing: None})
        assert word in lacks(replace(other, settings=other.settings.model_copy(update={"github": account})))


def test_a_worker_that_cannot_read_the_remote_lacks_that(postgres, repo, home, tmp_path):
    repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "upstream", "../remote.git")
    where = planning.site_of(home, repo.root, agent="command:touch a")
    sprint = stored(departing.plan_of(home, planning.as_one_task(home, where, "Greet")))
    worker = open_home(tmp_path / "other")
    assert needs.lacks(worker, sprint) == ""
    (tmp_path / "remote.git").rename(tmp_path / "gone")
    assert f"cannot read {tmp_path / 'remote.git'}" in needs.lacks(worker, sprint)
    worker.store.close()


def test_machines_keep_their_repositories_and_questions_apart(site, other, tmp_path):
    def seen(home, root):
        with home.store.write() as session:
            here = repository.Repository(root)
            return repository.register(session, here), here.key_in(session)

    root, plain = site.repo.root, Repository.create(tmp_path / "plain", {"b": ""}).root
    number, key = seen(site.home, root)
    with site.home.store.write() as session:
        asked = questions.put(session, workshop="software", topic="merge", place=root, text="Merge?", why="")
    with other.store.read() as session:
        assert (repository.registered(session), questions.waiting(session, root)) == ([], [])
    with pytest.raises(Refused, match="Answer it there"):
        answering.answer(other, asked.name, "merge")

    root.rename(moved := tmp_path / "moved")
    theirs, their_key = seen(other, moved)
    assert (theirs != number, their_key, seen(site.home, moved)[0]) == (True, key, number)
    assert set(seen(site.home, plain)).isdisjoint(seen(other, plain))
