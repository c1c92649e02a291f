"""Which files can be compiled, and with what flags. It does not run Clang."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx"}
# A build's flags that ask for files to be written, without and with a value after them.
OUTPUT_SWITCHES = {"-c", "-MD", "-MMD", "-MP"}
OUTPUT_OPTIONS = {"-o", "-MF", "-MT", "-MQ"}
# Programs that a build puts before the compiler.
LAUNCHERS = {"ccache", "sccache", "distcc"}


@dataclass(frozen=True, order=True)
class Unit:
    """A file to compile."""

    path: Path  # absolute
    folder: Path  # where the flags' relative paths start
    flags: tuple[str, ...]


def with_flags(tree: Path, named: list[Path], flags: list[str]) -> list[Unit]:
    """Every source in the tree, and the named files even if they are headers."""
    sources = [path for path in tree.rglob("*") if path.suffix in SOURCE_SUFFIXES]
    paths = {path.resolve() for path in sources + named if path.is_file()}
    return [Unit(path, tree, tuple(flags)) for path in sorted(paths) if path.is_relative_to(tree)]


def from_database(tree: Path, database: Path, more_flags: list[str]) -> list[Unit]:
    """The tree's files in a compile_commands.json, each as it is first compiled there."""
    units: dict[Path, Unit] = {}
    for entry in json.loads(database.read_text(encoding="utf-8")):
        folder = (database.parent / entry["directory"]).resolve()
        path = (folder / entry["file"]).resolve()
        if not path.is_relative_to(tree) or not path.is_file():
            continue

        command = entry.get("arguments") or shlex.split(entry["command"])
        flags = flags_of(command, folder, path) + more_flags
        units.setdefault(path, Unit(path, folder, tuple(flags)))
    return sorted(units.values())


def flags_of(command: list[str], folder: Path, source: Path) -> list[str]:
    """A command without its compiler, its source and what it writes."""
    has_launcher = Path(command[0]).name in LAUNCHERS
    words = iter(command[2 if has_launcher else 1 :])

    flags = []
    for word in words:
        if word in OUTPUT_OPTIONS:
            next(words, None)
        elif word not in OUTPUT_SWITCHES and (folder / word).resolve() != source:
            flags.append(word)
    return flags
