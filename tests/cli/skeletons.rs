//! The index reads less of a file than a question about it does. Nothing may tell.

use crate::project::Project;

const RUST: &str = r#"
#[derive(Debug, Clone)]
pub(crate) struct Pair(pub u32, Vec<(u8, u8)>);
enum Shape { Round(f32, f32), Square { side: f32 } }
const ORIGIN: Pair = Pair(0, Vec::new());

fn outer(visit: impl Fn(u32) -> u32, Pair(left, _): Pair) -> u32 {
    let doubled = visit(left) * 2;
    fn inner(size: u32) -> u32 { size + 1 }
    if doubled > 2 { return 1; } else { println!("{doubled}"); }
    struct Local { depth: u32 }
    inner(doubled)
}
"#;

const TYPESCRIPT: &str = r#"
const isRow = (value: unknown): value is { size: number } => (
  typeof value === "object"
);
const pick = (row, rows) => rows.has(row) ? refuse("it is there")
  : rows instanceof WeakSet ? rows.add(row) : rows.set(row, 1);
export const makeLink = (name: string, { secure }: Options) => `${name}${secure}`;

declare function stop(): Promise<void>

interface Options {
  secure?: boolean
}

class Shelf {
  constructor(private readonly width: number, public label = "new") {
    check(width * 2);
  }
  stock(items: Item[], done: (count: number) => void): { count: number } {
    if (items.length) done(items.length); else done(0);
    function recount(all: Item[]) { return all.length; }
    do recount(items); while (false);
    return { count: recount(items) };
  }
}

describe("shelves", () => {
  prepare();
  const fill = (shelf: Shelf) => shelf.stock([], () => {});
  fill(new Shelf(1));
});
"#;

const PYTHON: &str = r#"
class Shelf(Base):
    def __init__(self, width: int = 1, *rest, **options):
        print(width)
        (
            self.width,
            self.depth,
        ) = width, 1

    @classmethod
    def empty(cls, label=("a", "b")):
        cls.made = True
        def check(shelf): return shelf.width
        return check(cls())

    def rename(self, label):
        self.label = label
"#;

const JAVA: &str = r#"
class Shelf {
    int stock(int kind) {
        int count = kind * 2;
        switch (kind) { case 1: count++; break; default: count--; }
        if (count > 1) count = 1; else count = 2;
        Runnable later = new Runnable() { public void run() { System.gc(); } };
        class Label { int size; }
        return count;
    }
}
"#;

fn names_and_lines(project: &Project, arguments: &[&str]) -> Vec<String> {
    let hits = project.json(arguments);
    let describe =
        |hit: &serde_json::Value| format!("{} {}", hit["name"].as_str().unwrap(), hit["line"]);

    let mut all: Vec<String> = hits.iter().map(describe).collect();
    all.sort();
    all
}

fn assert_defines(path: &str, text: &str, names: &str) {
    let project = Project::new(&[(path, text)]);
    let outlined = names_and_lines(&project, &["outline", path]);

    let mut expected: Vec<&str> = names.split_whitespace().collect();
    expected.sort();
    let found: Vec<&str> = outlined
        .iter()
        .filter_map(|one| one.split(' ').next())
        .collect();
    assert_eq!(found, expected);

    for (name, place) in found.iter().zip(&outlined) {
        let indexed = names_and_lines(&project, &["symbols", name]);
        assert!(indexed.contains(place), "{place} is not among {indexed:?}");
    }
}

#[test]
fn in_rust() {
    assert_defines(
        "a.rs",
        RUST,
        "Pair Shape Round Square side ORIGIN outer inner Local depth",
    );
}

#[test]
fn in_typescript() {
    assert_defines(
        "a.ts",
        TYPESCRIPT,
        "isRow pick makeLink stop Options secure Shelf constructor width label stock recount fill",
    );
}

#[test]
fn in_python() {
    assert_defines(
        "a.py",
        PYTHON,
        "Shelf __init__ width depth empty made check rename label",
    );
}

#[test]
fn in_java() {
    assert_defines("Shelf.java", JAVA, "Shelf stock run Label size");
}
