"""Makes text fit to write. A file's name, a terminal or JSON can hold half of a surrogate pair, which UTF-8 cannot."""


def encodable(text: str) -> str:
    """With a question mark for each such half."""
    return text.encode(errors="replace").decode()


def storable(text: str) -> str:
    """Without NUL too, which a database cannot hold."""
    return encodable(text).replace("\0", "")
