"""The file that the sampler writes and the scorer reads. It knows neither Clang nor xrtui."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TextIO

HEADING = "position\tname\tcategory\tdefinition"
# In place of a definition that is not in the tree.
OUTSIDE = "-"


@dataclass(frozen=True, order=True)
class Row:
    """One use of a name, and what the compiler takes it for. Paths start at the tree's root."""

    position: str  # path:line:column, with the column in bytes
    name: str
    category: str
    definition: str  # path:line, or OUTSIDE


def write(rows: Iterable[Row], out: TextIO) -> None:
    print(HEADING, file=out)
    for row in rows:
        print(*astuple(row), sep="\t", file=out)


def read(path: Path) -> list[Row]:
    """Raises ValueError for a file that is not a set, or is an empty one."""
    lines = path.read_text(encoding="utf-8").splitlines()
    if lines[:1] != [HEADING]:
        raise ValueError(f"{path} does not start with the columns {', '.join(HEADING.split())}")

    rows = []
    for number, line in enumerate(lines[1:], start=2):
        fields = line.split("\t")
        if len(fields) != len(HEADING.split()):
            raise ValueError(f"{path}:{number} has {len(fields)} columns")
        rows.append(Row(*fields))

    if not rows:
        raise ValueError(f"{path} has no rows")
    return rows
