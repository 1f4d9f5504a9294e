import pytest

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import backlog, planning, repository
from bobcrew.workshops.software.pairing import choosing


def test_words_name_one_unfinished_task_or_a_new_one(repo, home):
    with home.store.write() as session:
        number = repository.register(session, repository.Repository(repo.root))
        for title in ("Say hello", "Wave", "wave", "Bow"):
            last = backlog.add(session, number, title)
        last.status = backlog.DONE
        found = [choosing.named(session, number, words, None) for words in (" T1", "say  HELLO", "Bow", "t1 is slow")]
        assert [task and task.id for task in found] == ["t1", "t1", None, None]
        for words, project, why in (("Wave", None, "t2, t3"), ("t4", None, "--reopen"), ("t1", "shop", "not in shop")):
            with pytest.raises(BadInput, match=why):
                choosing.named(session, number, words, project)


def test_words_that_do_not_fit_a_title_are_kept_as_details(repo, home):
    site, fitting = planning.site_of(home, repo.root, agent="command:true"), "x" * choosing.TITLE_CHARACTERS
    for words, details in ((fitting, ""), (f"{fitting}y", f"{fitting}y"), (f"{fitting}\nMore.", f"{fitting}\nMore.")):
        (task,) = choosing.sprint_for(home, site, words, None).tasks
        assert (task.title, task.details) == (fitting, details)
