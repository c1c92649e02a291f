//! A checkout of several parts that depend on each other.

use crate::project::Project;

pub const HARBOUR: &[(&str, &str)] = &[
    (
        "README.md",
        "# Harbour\n\n[![build](b.svg)](b)\n\nMoors ships and opens\nthe gates for them all day.\n",
    ),
    (
        "include/ship.h",
        "struct Ship {\n  int draught;\n};\nint weigh(struct Ship *ship);\n",
    ),
    ("quay/README", "Where the ships are tied up.\n"),
    (
        "quay/moor.h",
        "#include \"../include/ship.h\"\nint moor(struct Ship *ship);\n",
    ),
    (
        "quay/moor.c",
        "#include \"moor.h\"\n#include \"../include/ship.h\"\n\
         int moor(struct Ship *ship) {\n  return weigh(ship);\n}\n",
    ),
    (
        "quay/crane/lift.c",
        "#include \"../moor.h\"\nint weigh(struct Ship *ship) {\n  return ship->draught;\n}\n",
    ),
    (
        "lock/gate.c",
        "#include \"../quay/moor.h\"\nint open_gate(struct Ship *ship) {\n  return moor(ship) + weigh(ship);\n}\n",
    ),
    (
        "lock/harbour.c",
        "#include \"../quay/moor.h\"\nint open_gate(struct Ship *ship);\n\
         int main(void) {\n  struct Ship ship;\n  return open_gate(&ship);\n}\n",
    ),
    ("build.py", "def main():\n    pass\n"),
];

pub fn harbour() -> Project {
    Project::new(HARBOUR)
}
