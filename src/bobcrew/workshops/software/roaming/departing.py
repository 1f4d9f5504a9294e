"""Whether a sprint may leave the machine that planned it, and what it then takes along."""

import re
from pathlib import Path

from bobcrew.runtime.home import Home
from bobcrew.workshops.protocol import Plan
from bobcrew.workshops.software import delivery, repository
from bobcrew.workshops.software.delivery.remote import Unreachable, place_of
from bobcrew.workshops.software.git import commit_of, first_hook, git, is_ancestor, path_in, query
from bobcrew.workshops.software.plan import Origin, Site, Sprint, agents_of, as_plan
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import bundles
from bobcrew.workshops.software.sprint import approvals

_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-checkout", "pre-push")
"""Those that a sprint runs."""


def plan_of(home: Home, sprint: Sprint) -> Plan:
    """On a shared store, the plan has an origin or the reason why it has none."""
    with home.store.read() as session:
        key = Repository(sprint.site.root).key_in(session)
    if not home.store.is_shared:
        return as_plan(sprint, key)
    stays = why_it_stays(home, sprint)
    origin = None if stays else _origin(home, sprint.site)
    return as_plan(sprint.model_copy(update={"origin": origin, "stays": stays}), key)


def why_it_stays(home: Home, sprint: Sprint) -> str:
    """Empty if it need not."""
    site = sprint.site
    if sprint.pairing:
        return "you work with its agent in this terminal"
    if site.website or site.new:
        return "it makes a folder here"
    if not site.remote:
        return "it pushes to no remote"
    if site.config.copy_files:
        return f"it needs ignored files: {', '.join(site.config.copy_files)}"
    if sprint.discovery or not sprint.tasks or (site.founded and not site.config.checks):
        return "it takes its tasks or its checks from this checkout"
    if any(_names(command, site.root) for command in (*agents_of(sprint), site.config.setup, *site.config.commands)):
        return "one of its commands names a path in this checkout"
    if sprint.carried or _lands_a_local_change(home, sprint):
        return "it lands commits that only this checkout has"
    return _set_up_here(site) or _out_of_reach(site, site.remote)


def without_credentials(url: str) -> str:
    """SSH needs its user name, which is no secret. Over HTTP the name is often the token."""
    found = re.fullmatch(r"(\w[\w+]*://)(?:([^/]*)@)?([^?#]*).*", url, re.DOTALL)
    if found is None or found[1] == "file://":
        return url
    scheme, user, rest = found.groups()
    return f"{scheme}{user.partition(':')[0]}@{rest}" if user and "ssh" in scheme else f"{scheme}{rest}"


def _names(command: str | None, root: Path) -> bool:
    return bool(command and re.search(rf"{re.escape(str(root))}(?![\w.-])", command))


def _lands_a_local_change(home: Home, sprint: Sprint) -> bool:
    with home.store.write() as session:
        number = repository.register(session, Repository(sprint.site.root))
        granted = (approvals.granted(session, number, task.id) for task in sprint.tasks if sprint.from_backlog)
        return any(approval and not bundles.stored(session, approval.job) for approval in granted)


def _set_up_here(site: Site) -> str:
    """A clone has none of this, and its commits would go out unchecked, unsigned or incomplete."""
    root = site.root
    if hook := first_hook(root, *_HOOKS):
        return f"it runs your {hook.name} hook"
    if query(root, "config", "--type=bool", "commit.gpgSign") == "true":
        return "it signs its commits with your key"
    if site.base and query(root, "cat-file", "-e", f"{site.base}:.gitmodules") is not None:
        return "it takes submodules from this checkout"
    if (
        site.base
        and query(root, "grep", "-qE", "[[:space:]]filter=", site.base, "--", ":(glob)**/.gitattributes") == ""
    ):
        return "it needs your git filters, such as LFS"
    return "its branch is named around your branch bob" * bool(commit_of(root, "refs/heads/bob"))


def _out_of_reach(site: Site, remote: str) -> str:
    urls = _urls(site.root, remote)
    pushed_to = git(site.root, "remote", "get-url", "--push", "--all", "--", remote)
    if pushed_to != git(site.root, "remote", "get-url", "--", remote):
        return f"{remote} is pushed to at another address than it is fetched from"
    if re.match(r"[\w+.-]+::", urls[0]) or _names(urls[0], site.root):
        return f"only this machine can reach {remote}"
    try:
        tip = delivery.latest(site.root, remote, site.base_name)
    except Unreachable:
        return f"{remote} did not answer"
    if not (tip and site.base and is_ancestor(site.root, site.base, tip)):
        return f"{site.base_name} has commits that are not on {remote}"
    return ""


def _urls(root: Path, remote: str) -> tuple[str, ...]:
    both = (git(root, "remote", "get-url", "--", remote), git(root, "config", f"remote.{remote}.url"))
    placed = (str((root / url).resolve()) if ":" not in url else without_credentials(url) for url in both)
    return tuple(dict.fromkeys(placed))


def _origin(home: Home, site: Site) -> Origin:
    root, remote, excluded = site.root, str(site.remote), path_in(site.root, "info/exclude")
    with home.store.write() as session:
        number = repository.register(session, Repository(root))
    lines = excluded.read_text(errors="replace").splitlines() if excluded.is_file() else []
    return Origin(
        home=home.id,
        repository=number,
        urls=_urls(root, remote),
        forge=place_of(root, remote, site.config, home.settings) is not None,
        user={part: value for part in ("name", "email") if (value := query(root, "config", f"user.{part}"))},
        excluded=tuple(line for line in lines if line.strip() and not line.startswith("#")),
    )
