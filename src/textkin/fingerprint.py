"""Hashes of source code, so that an edit invalidates exactly the results that the code produced."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def fingerprint(*roots: str | Path) -> str:
    """Hash the roots and every textkin module that they import, at any depth, without running them.

    A root is a script's path, `module`, or `module:Class`. The last form leaves out what the module's
    other classes import inside their own bodies.
    """
    pending: list[tuple[Path | None, str]] = []
    for root in roots:
        module, _, only = str(root).partition(":")
        pending.append((root, "") if isinstance(root, Path) else (_locate(module), only))
    seen: set[tuple[Path, str]] = set()
    while pending:
        path, only = pending.pop()
        if path and (path, only) not in seen:
            seen.add((path, only))
            pending += [(imported, "") for imported in _imports(path, only)]
    hashes = sorted({hashlib.sha256(path.read_bytes()).digest() for path, _ in seen})
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


@cache
def _imports(path: Path, only: str) -> list[Path]:
    statements = ast.parse(path.read_bytes()).body
    classes = {node.name: node for node in statements if isinstance(node, ast.ClassDef)}
    wanted = set(_lineage(only, classes)) if only else set(classes)
    names = []
    for statement in statements:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            continue
        if not isinstance(statement, ast.ClassDef) or statement.name in wanted:
            for node in ast.walk(statement):
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [found for name in names if (found := _locate(name))]


def _lineage(name: str, classes: dict[str, ast.ClassDef]) -> Iterator[str]:
    if name in classes:
        yield name
        for base in classes[name].bases:
            yield from _lineage(ast.unparse(base), classes)


def _locate(module: str) -> Path | None:
    """The file of a module inside the package. The package's own `__init__` is no input to any result."""
    top, *parts = module.split(".")
    if top != PACKAGE.name or not parts:
        return None
    path = PACKAGE.joinpath(*parts)
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)
