"""Which source files a step depends on, read from its imports."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def sources(*modules: str) -> list[str]:
    """The files of these modules and of all they import from this package, with its data files.

    `package.*` stands for every module in a package.
    """
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name.endswith(".*"):
            folder = PACKAGE.joinpath(*name.split(".")[1:-1])
            waiting += [name[:-1] + path.stem for path in folder.glob("[a-z]*.py")]
        path = _file_of(name)
        if path is None or path in found:
            continue
        found.add(path)
        waiting += _imports(path)
        # The top-level package re-exports everything, and computes nothing.
        if name.count(".") > 1:
            waiting.append(name.rpartition(".")[0])
    data = {csv for folder in {path.parent for path in found} for csv in folder.glob("*.csv")}
    here = Path.cwd()
    return sorted(str(p.relative_to(here) if p.is_relative_to(here) else p) for p in found | data)


def _file_of(module: str) -> Path | None:
    top, *parts = module.split(".")
    stem = PACKAGE.joinpath(*parts)
    candidates = (stem / "__init__.py", stem.with_suffix(".py"))
    return next((path for path in candidates if top == PACKAGE.name and path.is_file()), None)


@cache
def _imports(path: Path) -> list[str]:
    return list(_imported(ast.parse(path.read_bytes())))


def _imported(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module or ""
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imported(child)
