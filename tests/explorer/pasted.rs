//! Text that is pasted into the prompt, and words that are no symbol.

use crate::project::Project;
use crate::terminal::*;

const VECTOR: &str = "\
template <class T> struct Vec { void push(T); };
int helper(int x) { return x; }
int helper(const char *text) { return 0; }
const char *key = \"core.watcher\";
";

const FLAGS: &str = "\
#define FLAG(name) static inline int page_is_##name(int page) { return page; }
FLAG(dirty)
int flush(int page) { return page_is_dirty(page) && CONFIG_WRITE_BACK; }
";

fn project() -> Project {
    Project::new(&[
        ("src/a.cpp", VECTOR),
        ("mm/page.c", FLAGS),
        ("mm/Kconfig", "config WRITE_BACK\n\tbool\n"),
    ])
}

#[test]
fn a_pasted_place_or_name_leads_to_it() {
    let project = project();
    for (pasted, place) in [
        ("src/a.cpp(2,5): warning C4100", "src/a.cpp:2"),
        (
            "https://example.invalid/a/b/blob/main/src/a.cpp#L3",
            "src/a.cpp:3",
        ),
        ("\"src/a.cpp:2:5\"", "src/a.cpp:2"),
        ("kernel BUG at mm/page.c:3!", "mm/page.c:3"),
        ("struct Vec", "src/a.cpp:1"),
        ("Vec<int>::push", "src/a.cpp:1"),
        ("helper(char const*)", "src/a.cpp:3"),
        ("static int helper(int x);", "src/a.cpp:2"),
        ("'flush'", "mm/page.c:3"),
        ("CONFIG_WRITE_BACK", "mm/Kconfig:1"),
        ("page_is_dirty", "mm/page.c:2"),
    ] {
        let mut terminal = Terminal::explore(&project, &[]);
        terminal.paste(pasted).send(ENTER).assert_selected(place);
    }
}

#[test]
fn a_name_that_a_macro_makes_has_its_references() {
    let project = project();
    Terminal::explore(&project, &["page_is_dirty"])
        .wait_for_all(&["page_is_dirty function", "flush()"], &[]);
}

#[test]
fn words_that_match_no_symbol_are_searched_for_as_text() {
    let project = project();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .send("core.watcher")
        .send(ENTER)
        .assert_selected("src/a.cpp:4");
    terminal.wait_for("No symbol matches core.watcher, so it is searched for as text.");

    terminal
        .send(CTRL_C)
        .send("flush")
        .wait_for_all(&["Symbols 1 of 1"], &["as text"]);
}

#[test]
fn an_empty_search_with_another_tools_operator_names_ours() {
    let project = project();
    Terminal::explore(&project, &["-q", "refs:push || refs:flush"]).wait_for("write `a OR b`");
}
