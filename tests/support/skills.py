"""Skills as a folder would hold them, without the folder."""

from bobcrew.workshops.software.skills import skill


def found(files):
    data = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    groups, skipped = skill.admitted({path: len(content) for path, content in data.items()})
    return skill.assembled(groups, data, (), skipped)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}
