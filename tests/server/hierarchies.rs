//! Trees of calls and of types.

use serde_json::{Value, json};

use crate::editor::{DRIVERS, Editor, SHAPES, brief, each, text};

fn root(editor: &mut Editor, tree: &str, path: &str, piece: &str) -> Value {
    editor.ask(&format!("prepare{tree}Hierarchy"), editor.at(path, piece))[0].clone()
}

fn step(editor: &mut Editor, method: &str, item: &Value) -> Value {
    editor.client.ask(method, json!({ "item": item }))
}

/// Each as its name, the calls' places, and its detail.
fn calls(list: &Value, end: &str) -> Vec<String> {
    each(list, |call| {
        let places = each(&call["fromRanges"], brief).join(" ");
        format!(
            "{} {places}: {}",
            text(&call[end]["name"]),
            text(&call[end]["detail"])
        )
    })
}

#[test]
fn callers_are_grouped_by_function_and_can_be_walked() {
    let mut editor = Editor::on(SHAPES);
    let area = root(&mut editor, "Call", "shape.cpp", "Square::‸area");
    assert_eq!(brief(&area["selectionRange"]), "4:12-16");
    assert_eq!(area["range"]["end"], json!({ "line": 5, "character": 1 }));

    let callers = step(&mut editor, "callHierarchy/incomingCalls", &area);
    assert_eq!(
        calls(&callers, "from"),
        [
            "total 8:15-19: not certain: through the virtual Shape::area · int total(const Shape &shape)"
        ]
    );

    let further = step(
        &mut editor,
        "callHierarchy/incomingCalls",
        &callers[0]["from"],
    );
    assert_eq!(calls(&further, "from"), ["main 5:9-14 5:25-30: int main()"]);
}

#[test]
fn calls_cross_callbacks_in_both_directions() {
    let mut editor = Editor::on(DRIVERS);
    let read = root(&mut editor, "Call", "disk.c", "‸disk_read");
    assert_eq!(
        calls(
            &step(&mut editor, "callHierarchy/incomingCalls", &read),
            "from"
        ),
        [
            "probe 4:25-34: int probe(void)",
            "disk_ops 3:32-41: not certain: stored in ops::read · struct ops disk_ops = { .read = disk_read }",
            "fetch 3:14-18: not certain: through the pointer ops::read · int fetch(struct ops *ops)",
        ]
    );

    let fetch = root(&mut editor, "Call", "ops.h", "‸fetch");
    assert_eq!(
        calls(
            &step(&mut editor, "callHierarchy/outgoingCalls", &fetch),
            "to"
        ),
        [
            "read 3:14-18: int (*read)(int size)",
            "disk_read 3:14-18: not certain: through the pointer ops::read · static int disk_read(int size)",
        ]
    );
}

#[test]
fn two_overloads_on_one_line_are_two_callees() {
    let code = "void put(int) {}\nvoid put(char *) {}\nvoid f(char *s) { put(1); put(s); }\n";
    let mut editor = Editor::on(&[("a.cpp", code)]);
    let caller = root(&mut editor, "Call", "a.cpp", "‸f(");

    assert_eq!(
        calls(
            &step(&mut editor, "callHierarchy/outgoingCalls", &caller),
            "to"
        ),
        [
            "put 3:18-21: void put(int)",
            "put 3:26-29: void put(char *)"
        ]
    );
}

#[test]
fn a_call_outside_every_function_belongs_to_its_file() {
    let mut editor = Editor::on(&[("a.py", "def run():\n    pass\nrun()\n")]);
    let run = root(&mut editor, "Call", "a.py", "‸run");

    let callers = step(&mut editor, "callHierarchy/incomingCalls", &run);
    assert_eq!(calls(&callers, "from"), ["a.py 3:0-3: "]);
    assert_eq!(
        step(
            &mut editor,
            "callHierarchy/incomingCalls",
            &callers[0]["from"]
        ),
        json!([])
    );
}

#[test]
fn an_item_is_found_after_an_edit_or_without_its_data_and_is_missed_when_gone() {
    let mut editor = Editor::on(DRIVERS);
    let mut probe = root(&mut editor, "Call", "disk.c", "‸probe");
    let callees = |editor: &mut Editor, item: &Value| {
        let found = step(editor, "callHierarchy/outgoingCalls", item);
        each(&found, |call| brief(&call["fromRanges"][0]))
    };

    editor.open("disk.c", &format!("\n\n{}", editor.saved("disk.c")));
    assert_eq!(callees(&mut editor, &probe), ["6:25-34"]);

    editor.open("disk.c", "");
    assert!(callees(&mut editor, &probe).is_empty());
    assert_eq!(editor.client.shown(), ["probe is no longer in disk.c"]);

    editor.open("disk.c", &editor.saved("disk.c"));
    probe["data"].take();
    assert_eq!(callees(&mut editor, &probe), ["4:25-34"]);
}

#[test]
fn types_are_walked_one_step_at_a_time() {
    let mut editor = Editor::on(SHAPES);
    let names = |list: &Value| each(list, |item| text(&item["name"]));

    let shape = root(&mut editor, "Type", "shape.cpp", "const ‸Shape");
    let heirs = step(&mut editor, "typeHierarchy/subtypes", &shape);
    assert_eq!(names(&heirs), ["Square"]);

    let further = step(&mut editor, "typeHierarchy/subtypes", &heirs[0]);
    assert_eq!(names(&further), ["Tile"]);
    assert_eq!(
        names(&step(&mut editor, "typeHierarchy/supertypes", &further[0])),
        ["Square"]
    );

    assert_eq!(root(&mut editor, "Type", "main.cpp", "‸total"), Value::Null);
}
