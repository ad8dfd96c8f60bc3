"""Write an editable copy of the report."""

from collections.abc import Iterator
from pathlib import Path

from fairroll.errors import FairRollError
from fairroll.files import atomic
from fairroll.pipeline.sources import PACKAGE

# The Snakefile goes last: a folder that has one is complete.
PARTS = (
    "book",
    "docs",
    "profiles",
    "results/published",
    "workflow",
    "CITATION.cff",
    "LICENSE",
    "LICENSE-CONTENT.md",
    "Snakefile",
)


def template_folder() -> Path:
    """A wheel carries the report inside the package. A checkout is the report."""
    packed = PACKAGE / "template"
    return packed if packed.is_dir() else PACKAGE.parent.parent


def init(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy in the files that a folder lacks. Gives those written, and those left that differ."""
    source, written, kept = template_folder(), [], []
    files = [file.relative_to(source) for part in PARTS for file in _files(source / part)]
    for place in {parent for file in files for parent in (folder / file).parents}:
        if place.exists() and not place.is_dir():
            raise FairRollError(f"{place} is a file where a folder must go. Choose another folder.")
    for file in files:
        target, content = folder / file, (source / file).read_bytes()
        if not (target.exists() or target.is_symlink()):
            with atomic(target) as scratch:
                scratch.write_bytes(content)
            written.append(target)
        elif not target.is_file() or target.read_bytes() != content:
            kept.append(target)
    return written, kept


def is_report(folder: Path) -> bool:
    """Whether a folder holds a report."""
    return all((folder / file).is_file() for file in ("Snakefile", "workflow/rules/setup.smk"))


def is_new(folder: Path) -> bool:
    """Whether a folder holds nothing, or only what an interrupted `init` left."""
    ours = {part.split("/")[0] for part in PARTS} - {"Snakefile"}
    return all(entry.name in ours for entry in folder.glob("[!.]*"))


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.name not in ("_build", "__pycache__"):
        for entry in sorted(path.glob("[!.]*")):
            yield from _files(entry)
