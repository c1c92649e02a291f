#!/usr/bin/env python3
"""Measures how often `xrtui def` agrees with Clang, on a set that sample.py made.

xrtui is asked at the position of every row. Answers are compared by file and line. The table has
these percentages, for each category of name and for the whole set:

  first     Clang's definition is the first answer
  listed    Clang's definition is one of the first five answers
  certain   the first answer is marked certain, be it right or wrong
  false     the first answer is marked certain, and is not Clang's

A row whose definition is outside the tree counts only towards `false`: there, any certain answer
inside the tree is false. A row is not counted at all where C++ builds an object, as in `Point(1)`,
and xrtui gives a function: Clang names the class, and the constructor is no worse an answer.

example:
  tests/accuracy/score.py target/release/xrtui ~/src/leveldb leveldb.tsv --misses
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import answer_set
from answer_set import OUTSIDE, Row

FIGURES = ("first", "listed", "certain", "false")
# How far down the answers a definition still counts as listed.
LISTED_WITHIN = 5
CPP_SUFFIXES = {".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".ipp"}
# `Point(`, `Point {` or `Pair<int, int>(`.
CONSTRUCTION = re.compile(rb"\w+(?:<.*>)?\s*[({]")


@dataclass(frozen=True)
class Answer:
    place: str  # path:line
    kind: str | None
    is_certain: bool

    def is_in_tree(self) -> bool:
        return not self.place.startswith(("/", "../"))


@dataclass(frozen=True)
class Verdict:
    row: Row
    answers: list[Answer]
    # Whether the row adds to a figure, for each figure that it counts towards.
    outcomes: dict[str, bool]

    def is_miss(self) -> bool:
        return self.outcomes["false"] or self.outcomes.get("first") is False


def main() -> int:
    arguments = parse_arguments()
    try:
        rows = answer_set.read(arguments.set)
        answers = ask(arguments.xrtui, arguments.tree, rows)
        verdicts = [
            judge(row, answers[row.position])
            for row in rows
            if not is_answered_by_constructor(row, answers[row.position], arguments.tree)
        ]
    except (OSError, ValueError) as error:
        print(f"score.py: {error}", file=sys.stderr)
        return 2

    if arguments.misses:
        print_misses(verdicts)
    print_table(verdicts)
    return 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("xrtui", help="the program to measure")
    parser.add_argument("tree", type=Path, help="the tree that the set was made from")
    parser.add_argument("set", type=Path, help="the file that sample.py wrote")
    parser.add_argument(
        "--misses", action="store_true", help="also list each row that is false, or not first"
    )
    return parser.parse_args()


def ask(xrtui: str, tree: Path, rows: list[Row]) -> defaultdict[str, list[Answer]]:
    """The answers at each position, likeliest first, from one run of the program."""
    program = shutil.which(xrtui)
    if program is None:
        raise OSError(f"{xrtui} is not a program")

    run = subprocess.run(
        [Path(program).absolute(), "-C", ".", "def", "--format", "json", "-"],
        cwd=tree,
        input="".join(f"{row.position}\n" for row in rows).encode(),
        capture_output=True,
        check=False,
    )
    # Status 1 says only that nothing was found.
    if run.returncode not in (0, 1):
        complaint = run.stderr.decode(errors="replace").strip()
        raise OSError(f"xrtui ended with status {run.returncode}: {complaint}")

    answers = defaultdict(list)
    for line in run.stdout.splitlines():
        hit = json.loads(line)
        answers[hit["from"]].append(
            Answer(f"{hit['path']}:{hit['line']}", hit["kind"], hit["certain"])
        )
    return answers


def is_answered_by_constructor(row: Row, answers: list[Answer], tree: Path) -> bool:
    gives_function = bool(answers) and answers[0].kind in ("function", "prototype")
    if row.category != "type" or not gives_function:
        return False

    path, line, column = row.position.rsplit(":", 2)
    if Path(path).suffix not in CPP_SUFFIXES:
        return False

    text = (tree / path).read_bytes().split(b"\n")[int(line) - 1]
    return CONSTRUCTION.match(text, int(column) - 1) is not None


def judge(row: Row, answers: list[Answer]) -> Verdict:
    is_certain = bool(answers) and answers[0].is_certain
    if row.definition == OUTSIDE:
        return Verdict(row, answers, {"false": is_certain and answers[0].is_in_tree()})

    places = [answer.place for answer in answers]
    is_first = row.definition in places[:1]
    outcomes = {
        "first": is_first,
        "listed": row.definition in places[:LISTED_WITHIN],
        "certain": is_certain,
        "false": is_certain and not is_first,
    }
    return Verdict(row, answers, outcomes)


def print_misses(verdicts: list[Verdict]) -> None:
    for verdict in filter(Verdict.is_miss, verdicts):
        row = verdict.row
        given = " ".join(answer.place for answer in verdict.answers[:LISTED_WITHIN])
        warning = " (false)" if verdict.outcomes["false"] else ""
        print(
            f"{row.position} {row.category} {row.name}: "
            f"Clang has {row.definition}, xrtui {given or 'nothing'}{warning}"
        )


def print_table(verdicts: list[Verdict]) -> None:
    by_category = defaultdict(list)
    for verdict in verdicts:
        by_category[verdict.row.category].append(verdict)

    print_table_row("category", ["uses", *FIGURES])
    for category, group in [*sorted(by_category.items()), ("all", verdicts)]:
        percentages = [percentage(figure, group) for figure in FIGURES]
        print_table_row(category, [str(len(group)), *percentages])


def print_table_row(heading: str, cells: list[str]) -> None:
    print(heading.ljust(10) + "".join(cell.rjust(9) for cell in cells))


def percentage(figure: str, verdicts: list[Verdict]) -> str:
    outcomes = [verdict.outcomes[figure] for verdict in verdicts if figure in verdict.outcomes]
    if not outcomes:
        return "-"
    return f"{100 * sum(outcomes) / len(outcomes):.1f}"


if __name__ == "__main__":
    sys.exit(main())
