"""Paths as users type them."""

from pathlib import Path

from numkb.errors import NumkbError


def expanded(text: str | Path) -> Path:
    """With `~` or `~user` as that home folder. If there is no such user, it must be the name of a file or folder."""
    if "\0" in str(text):
        raise NumkbError(f"{str(text)!r} cannot be a path, since it holds a null character.")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        if Path(first := Path(text).parts[0]).exists():
            return Path(text)
        raise NumkbError(
            f"{text}: there is no such file, and {first} is no user's home folder. "
            "For your own home, start with ~/, and for a name that begins with a tilde, with ./~."
        ) from None
