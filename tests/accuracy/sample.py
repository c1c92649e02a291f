#!/usr/bin/env python3
"""Draws uses of names from a C or C++ tree, and prints each with the definition that Clang gives.

score.py measures xrtui against the set that this prints. xrtui has no part in making it.

method:
  1. Each chosen file is compiled. One with an error is reported, and gives nothing.
  2. Up to 600 of its identifiers and 600 of its signs are drawn, so that no long file fills the
     set, and as many again from three of the tree's headers that it includes. Clang is asked what
     each refers to. Declarations are passed over. So are namespaces, labels, template parameters,
     and names that depend on one.
  3. The uses are pooled by category: constructor, enumerator, field, function, local, macro,
     method, operator, type and variable. A field or method from outside the tree is `external`, and
     has `-` for a definition.
     It shows whether xrtui mistakes, say, a vector's `size` for one of the tree's own.
  4. Where a file sees only a declaration, the definition is sought among all the tree's sources:
     those that seem to have it are compiled too, and Clang says whether it is the same symbol.
  5. Up to --per-kind uses are drawn from each pool. A use is passed over if it has no definition or
     several, or if the definition's line does not spell the name, as when a macro pastes it.

The columns, with tabs between, are position (path:line:column), name, category and definition
(path:line). The same tree, flags, seed and Clang give the same set.

It needs libclang and its Python bindings: Debian's python3-clang, or `pip install libclang`. If
Clang cannot find stddef.h, add "-resource-dir $(clang -print-resource-dir)" to --flags. Keep a
build's generated headers outside the tree, unless xrtui is meant to see them.

examples:
  sample.py ~/src/leveldb db table util \\
      --flags='-std=c++11 -I. -Iinclude -DLEVELDB_PLATFORM_POSIX' > leveldb.tsv
  sample.py ~/src/libuv --compile-commands ~/build/libuv/compile_commands.json > libuv.tsv
"""

from __future__ import annotations

import argparse
import random
import re
import shlex
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import answer_set
import units
from answer_set import OUTSIDE, Row
from units import Unit

try:
    import compiler
except ModuleNotFoundError as error:
    # The help is of most use to somebody who has yet to install the bindings.
    if not {"-h", "--help"} & set(sys.argv):
        sys.exit(f"sample.py: {error}; --help says what to install")

IDENTIFIERS_PER_FILE = 600
# How many uses are drawn for each that is wanted, since some will have no definition.
DRAWN_PER_WANTED = 2
# The start of a line that may define a name: `const char *Table::name(`, or `int count =`.
DECLARATOR = re.compile(r"^([ \t]*)(\w[\w:<>,*& \t]*)[(\[{=;]", re.MULTILINE)
STATEMENT_WORDS = {"return", "else", "case", "goto", "throw", "new", "delete", "extern"}


def main() -> int:
    arguments = parse_arguments()
    try:
        rows = make_set(arguments)
    except (OSError, ValueError) as error:
        print(f"sample.py: {error}", file=sys.stderr)
        return 2

    answer_set.write(rows, sys.stdout)
    return 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tree", type=Path, help="the root of the checkout")
    parser.add_argument(
        "paths",
        nargs="*",
        help="the files and folders to draw from, relative to the tree (default: all its sources)",
    )
    parser.add_argument(
        "--flags",
        default="",
        help="for Clang, run in the tree; or added to each of the compile commands",
    )
    parser.add_argument(
        "--compile-commands", type=Path, metavar="JSON", help="take files and flags from a build"
    )
    parser.add_argument(
        "--per-kind", type=int, default=200, metavar="N", help="uses a category (default: 200)"
    )
    parser.add_argument("--seed", type=int, default=1, help="of the draws (default: 1)")
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="files compiled at once (default: one a core)"
    )
    return parser.parse_intermixed_args()


def make_set(arguments: argparse.Namespace) -> list[Row]:
    tree = arguments.tree.resolve(strict=True)
    paths = [(tree / path).resolve(strict=True) for path in arguments.paths or ["."]]
    flags = shlex.split(arguments.flags)
    if arguments.compile_commands:
        known = units.from_database(tree, arguments.compile_commands, flags)
    else:
        known = units.with_flags(tree, paths, flags)

    survey = Survey(tree, arguments.seed, arguments.jobs)
    chosen = {unit for unit in known if any(map(unit.path.is_relative_to, paths))}
    uses = survey.examine(sorted(chosen), IDENTIFIERS_PER_FILE)
    pools = draw(uses, arguments.seed, arguments.per_kind * DRAWN_PER_WANTED)

    sought = spellings_sought(pools)
    others = [unit for unit in known if unit not in chosen and sought & seems_to_define(unit)]
    survey.examine(others, identifiers=0)

    rows = []
    for pool in pools:
        answered = [row for row in map(survey.row_for, pool) if row is not None]
        rows += answered[: arguments.per_kind]
    if not rows:
        raise ValueError("found no use of a name in a file that compiles")
    return sorted(rows)


class Survey:
    """Compiles files, and remembers what they define."""

    def __init__(self, tree: Path, seed: int, jobs: int | None) -> None:
        self.tree = tree
        self.seed = seed
        self.jobs = jobs
        self.definitions: defaultdict[str, set[compiler.Line]] = defaultdict(set)

    def examine(self, files: list[Unit], identifiers: int) -> list[compiler.Use]:
        """The uses among so many identifiers of each file."""
        examine = partial(compiler.examine, tree=self.tree, seed=self.seed, identifiers=identifiers)
        uses = []
        with ProcessPoolExecutor(self.jobs) as workers:
            for unit, findings in zip(files, workers.map(examine, files), strict=True):
                if findings.error is not None:
                    path = unit.path.relative_to(self.tree)
                    print(f"skipped {path}: {findings.error}", file=sys.stderr)

                uses += findings.uses
                for usr, line in findings.definitions.items():
                    self.definitions[usr].add(line)
        return uses

    def row_for(self, use: compiler.Use) -> Row | None:
        """None unless the use has one definition, which spells its name."""
        definition = use.definition
        if definition is None:
            return Row(use.position, use.name, use.category, OUTSIDE)

        if isinstance(definition, compiler.Elsewhere):
            candidates = self.definitions[definition.usr]
            if len(candidates) != 1:
                return None
            (definition,) = candidates

        text = lines_of(self.tree / definition.path)[definition.number - 1]
        if use.name not in re.findall(r"\w+", text):
            return None
        return Row(use.position, use.name, use.category, str(definition))


def draw(uses: list[compiler.Use], seed: int, count: int) -> list[list[compiler.Use]]:
    """So many uses of each category, in random order."""
    pools = defaultdict(list)
    # Several files can draw one place of a header.
    for use in {use.position: use for use in uses}.values():
        pools[use.category].append(use)

    for category, pool in pools.items():
        random.Random(f"{seed} {category}").shuffle(pool)
    return [pool[:count] for pool in pools.values()]


def spellings_sought(pools: list[list[compiler.Use]]) -> set[str]:
    definitions = (use.definition for pool in pools for use in pool)
    return {one.spelling for one in definitions if isinstance(one, compiler.Elsewhere)}


def seems_to_define(unit: Unit) -> set[str]:
    """Names that a file may define, as `name` and as `Class::name`.

    This only saves compiling the whole of a large tree. A name too many costs time, and no error.
    """
    spellings = set()
    for indent, head in DECLARATOR.findall(unit.path.read_text("utf-8", errors="replace")):
        words = re.findall(r"\w+", head)
        is_call_or_assignment = bool(indent) and len(words) == 1
        if is_call_or_assignment or words[0] in STATEMENT_WORDS:
            continue
        spellings.add(words[-1])
        spellings.add("::".join(words[-2:]))
    return spellings


@cache
def lines_of(path: Path) -> list[str]:
    """Bytes split where Clang ends a line. Text would also split at a form feed."""
    return [line.decode(errors="replace") for line in path.read_bytes().splitlines()]


if __name__ == "__main__":
    sys.exit(main())
