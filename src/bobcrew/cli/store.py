"""`bob store`."""

from pathlib import Path

from cyclopts import App

from bobcrew.cli import output
from bobcrew.runtime.home import open_home
from bobcrew.runtime.home_folder import home_path
from bobcrew.runtime.numerals import counted
from bobcrew.runtime.store.moving import backups, copying, restoring, rows

MOST_NAMED = 5
_KEEP_SET = "Keep BOB_DATABASE_URL set for every `bob` command, and run `bob service install` again if you use it."

app = App(name="store", help="Back Bob's home up, restore it, or copy it into PostgreSQL.")


@app.command
def copy() -> None:
    """Copy this home's SQLite store into the empty PostgreSQL database that BOB_DATABASE_URL names.

    Nothing else may be using the home. Its SQLite store stays as it is.
    """
    place, carried = copying.copy(home_path())
    lines = [f"Copied {_counted(carried)} to {place}, and read them back.", *_changes(carried), _KEEP_SET]
    output.result("\n".join(lines), database=place, **_fields(carried))


@app.command
def backup(file: Path, /) -> None:
    """Write the store and the home's own files into one private file, even while Bob runs.

    Parameters
    ----------
    file
        A new file outside Bob's home, such as bob.tar.gz. It holds your keys and passwords.
    """
    path = file.expanduser().absolute()
    carried, files, left_out = backups.write(open_home(), path)
    lines = [f"Saved {_counted(carried)} and {files:,} of the home's files in {path}, which only you can read."]
    if left_out:
        more = f", and {len(left_out) - MOST_NAMED} more" * (len(left_out) > MOST_NAMED)
        lines.append(f"Left out, as special files or links out of the home: {', '.join(left_out[:MOST_NAMED])}{more}.")
    output.result("\n".join(lines), file=str(path), files=files, left_out=left_out, **_fields(carried))


@app.command
def restore(file: Path, /) -> None:
    """Put a backup into an empty home: on PostgreSQL if BOB_DATABASE_URL is set, and otherwise on SQLite.

    Parameters
    ----------
    file
        What `bob store backup` wrote, from either database.
    """
    home = home_path()
    done = restoring.restore(file.expanduser(), home)
    lines = [f"Restored {home}, with {_counted(done.carried)} in {done.place}.", *_changes(done.carried)]
    if done.unset:
        lines.append(f"The address of the earlier database is taken out of {' and '.join(done.unset)}.")
    if done.former_home != str(home):
        lines.append(
            f"It takes the place of {done.former_home}, with its jobs and chat logins, so run only one of them."
        )
    if not (home / "bob.db").exists():
        lines.append(_KEEP_SET)
    output.result("\n".join(lines), home=str(home), database=done.place, unset=done.unset, **_fields(done.carried))


def _total(carried: rows.Carried) -> int:
    return sum(carried.rows.values())


def _counted(carried: rows.Carried) -> str:
    return counted(_total(carried), "row")


def _fields(carried: rows.Carried) -> dict[str, object]:
    return {"rows": _total(carried), "tables": carried.rows, "changed": dict(carried.changed)}


def _changes(carried: rows.Carried) -> list[str]:
    places = ", ".join(f"{count} in {column}" for column, count in carried.changed.items())
    told = f"PostgreSQL could not hold some values: {places}. A NUL became U+FFFD, and NaN or Infinity became null."
    return [told] if places else []
