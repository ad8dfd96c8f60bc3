"""Where a command's file goes."""

import os
from collections.abc import Sequence
from pathlib import Path

from fairroll.errors import FairRollError
from fairroll.wording import listed


def output_file(text: str, kinds: Sequence[str], here: Path = Path()) -> Path:
    """Checked first, so that a long run does not end with nowhere to put its result."""
    path = here / os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser fails on '~typo')
    if path.suffix.lower()[1:] not in kinds:
        endings = listed((f".{kind}" for kind in kinds), "or")
        raise FairRollError(f"For this, name a file that ends in {endings}; got {text!r}.")
    if path.is_dir():
        raise FairRollError(f"{text!r} is a folder. Name a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise FairRollError(f"Cannot write {text!r}: {folder} is not a folder you can write to.")
    return path
