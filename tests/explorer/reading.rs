//! Reading code in the preview.

use crate::project::Project;
use crate::terminal::*;

/// Line 49 is `total += step;`, far below all that it stands in.
fn deep() -> Project {
    let filler: String = (0..36)
        .map(|step| format!("      wait({step});\n"))
        .collect();
    let text = format!(
        "\
namespace tide {{
class Gauge {{
  int measure(int level) {{
    int total = 0;
#if HAS_TIDES
    for (int step = 0; step < level; step++)
    switch (step) {{
    case 0:
      break;
    case 1:
      if (level > 2) {{
{filler}      level = 0;
      total += step;
      }}
    }}
#endif
    return total;
  }}
}};
}}
"
    );
    Project::new(&[("gauge.cpp", &text)])
}

const COUNTING: &str = "\
int count;
int first(int limit) {
  count = 0;
  while (count < limit) {
    count++; // count
  }
  return count;
}

int second(void) {
  int count = 7;
  return count;
}
int third(void) { return count; }
";

fn counting() -> Project {
    Project::new(&[("count.c", COUNTING)])
}

/// The numbers of the lines on show, from the top.
fn numbers(terminal: &Terminal) -> Vec<u32> {
    let number = |row: &String| {
        row.trim_start_matches(['│', '▸', ' '])
            .split(' ')
            .next()?
            .parse()
            .ok()
    };
    terminal.rows().iter().filter_map(number).collect()
}

#[test]
fn all_that_encloses_the_cursor_stays_pinned() {
    let project = deep();
    let mut terminal = Terminal::start_at(&project.command(&["gauge.cpp:49"]), 100, 36);
    terminal.wait_for("▸49");
    assert_eq!(numbers(&terminal)[..8], [1, 2, 3, 5, 6, 7, 10, 11]);
    assert!(numbers(&terminal)[8] > 30, "{}", terminal.text());

    // Outside the loop and the `#if`, those are let go.
    terminal.send("jjjj").wait_for("▸53");
    assert_eq!(numbers(&terminal)[..3], [1, 2, 3]);
    assert!(numbers(&terminal)[3] > 20, "{}", terminal.text());
}

#[test]
fn pinned_lines_take_a_third_at_most_and_keep_the_function() {
    let project = deep();
    let mut terminal = Terminal::start_at(&project.command(&["gauge.cpp:49"]), 80, 17);
    terminal.wait_for("▸49");
    assert_eq!(numbers(&terminal)[..4], [3, 7, 10, 11]);
    assert!(numbers(&terminal)[4] > 40, "{}", terminal.text());
}

#[test]
fn an_else_is_pinned_with_its_if() {
    let filler = "    wait();\n".repeat(40);
    let text = format!(
        "void rise(int high) {{\n#ifdef CALM\n#else\n  if (high) {{\n    stop();\n  }} else {{\n{filler}  }}\n#endif\n}}\n"
    );
    let project = Project::new(&[("tide.c", &text)]);

    let mut terminal = Terminal::explore_small(&project, &["tide.c:45"]);
    terminal.wait_for("▸45");
    assert_eq!(
        numbers(&terminal)[..5],
        [1, 2, 3, 4, 6],
        "{}",
        terminal.text()
    );
}

#[test]
fn indentation_gives_the_blocks_of_other_languages() {
    let filler = "            pass\n".repeat(40);
    let python = format!(
        "class Tide:\n    def rise(\n        self,\n    ):\n        for wave in sea:\n{filler}"
    );
    let filler = "\t\twait()\n".repeat(40);
    let go = format!(
        "package tide\nfunc rise() {{\n\tswitch level {{\n\tcase 0:\n\tcase 1:\n{filler}\t}}\n}}\n"
    );
    let project = Project::new(&[("tide.py", &python), ("tide.go", &go)]);

    for (place, heads) in [("tide.py:44", [1, 2, 5]), ("tide.go:44", [2, 3, 5])] {
        let mut terminal = Terminal::explore_small(&project, &[place]);
        terminal.wait_for("▸44");
        assert_eq!(numbers(&terminal)[..3], heads, "{}", terminal.text());
    }
}

#[test]
fn a_name_is_lit_where_it_means_the_same_and_its_writes_differently() {
    let project = counting();
    let mut terminal = Terminal::explore(&project, &["count.c:1:5"]);
    terminal.wait_for("1 of 6, 2 written");

    let mut background = |text: &str| {
        let (column, row) = terminal.position(text);
        terminal.screen().cell(row, column).unwrap().bgcolor()
    };
    let (read, written) = (background("count < limit"), background("count = 0"));
    assert_ne!(read, vt100::Color::Default);
    assert_ne!(written, vt100::Color::Default);
    assert_ne!(read, written);
    assert_eq!(background("count++"), written);
    assert_eq!(background("count = 7"), vt100::Color::Default);
}

#[test]
fn keys_step_through_a_name_and_through_its_writes() {
    let project = counting();
    let mut terminal = Terminal::explore(&project, &["count.c:7:10"]);
    terminal.send("*").assert_selected("count.c:14");
    terminal.send("n").assert_selected("count.c:1");
    terminal.send("#").assert_selected("count.c:14");
    terminal.send("=").assert_selected("count.c:3");
    terminal.send("=").assert_selected("count.c:5");
    terminal.send("+").assert_selected("count.c:3");
    terminal
        .send(":2\r*")
        .wait_for("nothing else in this file means this first");
}

#[test]
fn long_lines_scroll_sideways_or_wrap() {
    let line = format!("int sum = {} + last_term;\n", ["some_term"; 12].join(" + "));
    let project = Project::new(&[("long.c", &line)]);
    let mut terminal = Terminal::explore_small(&project, &["long.c"]);
    terminal.wait_for_all(&["1 int sum = some_term"], &["last_term"]);

    terminal
        .send(";;;")
        .wait_for_all(&["last_term;"], &["1 int sum"]);
    terminal
        .send(";")
        .wait_for("there is nothing more to that side");
    terminal
        .send(",,,")
        .wait_for_all(&["1 int sum"], &["last_term"]);
    terminal
        .send("$")
        .wait_for("last_term;")
        .send("0")
        .wait_for("1 int sum");
    terminal
        .send(":wrap\r")
        .wait_for_all(&["1 int sum", "› some_term", "last_term;"], &[]);
}

#[test]
fn a_wrapped_line_that_is_taller_than_the_pane_can_be_read_to_its_end() {
    let line = format!(
        "// first_word {}last_word\nint below;\n",
        "and so on ".repeat(180)
    );
    let project = Project::new(&[("long.c", &line)]);
    let mut terminal = Terminal::explore_small(&project, &["long.c"]);
    terminal
        .send(":wrap\r")
        .wait_for_all(&["first_word", "› and so", "…"], &["last_word"]);

    terminal
        .send(";;")
        .wait_for_all(&["last_word"], &["first_word"]);
    terminal
        .send("0")
        .wait_for_all(&["first_word"], &["last_word"]);
    terminal
        .send("$")
        .wait_for_all(&["last_word"], &["first_word"]);
}

#[test]
fn a_block_folds_and_so_does_the_file() {
    let project = counting();
    let mut terminal = Terminal::explore(&project, &["count.c:5"]);
    terminal
        .send(" ")
        .wait_for_all(&["▸ 4 while (count < limit) { … 2 more"], &["count++"]);
    terminal.send("j").assert_selected("count.c:7");
    terminal.send("k ").wait_for_all(&["count++"], &["2 more"]);

    terminal.send("Z").wait_for_all(
        &[
            "int first(int limit) { … 6 more",
            "int second(void) { … 3 more",
        ],
        &["while"],
    );

    // An edit leaves the folds on their blocks, and a jump opens the one that it lands in.
    project.write("count.c", format!("// counting\n{COUNTING}"));
    terminal.wait_for_all(&["3 int first(int limit) { … 6 more"], &["while"]);
    terminal
        .send(":12\r")
        .wait_for_all(&["▸12 int count = 7;", "6 more"], &["3 more"]);
    terminal.send("Z").wait_for_all(&["while"], &["6 more"]);
}

#[test]
fn vims_motions_work() {
    let project = deep();
    let mut terminal = Terminal::explore_small(&project, &["gauge.cpp:11"]);
    terminal
        .send("$%")
        .wait_for("▸11")
        .send(":3\r")
        .send("%")
        .assert_selected("gauge.cpp:3");
    terminal
        .send(":51\r%")
        .assert_selected("gauge.cpp:7")
        .send("%")
        .assert_selected("gauge.cpp:51");
    terminal
        .send(":5\r%")
        .assert_selected("gauge.cpp:52")
        .send("%")
        .assert_selected("gauge.cpp:5");

    terminal
        .send("g")
        .send(CTRL_D)
        .assert_selected("gauge.cpp:10");
    terminal.send(CTRL_U).assert_selected("gauge.cpp:1");

    terminal.send(":30\r").wait_for("▸30");
    for keys in ["jjjjjj_", "kkkzz"] {
        let middle = |terminal: &mut Terminal| terminal.rows()[11].starts_with('▸');
        terminal
            .send("k")
            .wait_until("another row", |terminal| !middle(terminal));
        terminal.send(keys).wait_until("the middle row", middle);
    }
}

#[test]
fn brackets_step_by_function() {
    let project = counting();
    let mut terminal = Terminal::explore(&project, &["count.c:5"]);
    terminal
        .send("]")
        .assert_selected("count.c:10")
        .send("]")
        .assert_selected("count.c:14");
    terminal.send("]").wait_for("no function below");
    terminal.send("[[r").wait_for("first · 1 line");
}

#[test]
fn a_key_that_does_nothing_says_so() {
    let project = counting();
    let mut terminal = Terminal::explore(&project, &["count.c:5"]);
    terminal
        .send("7")
        .wait_for("7 does nothing here; ? lists the keys that do");
    terminal
        .send("x")
        .wait_for("x does nothing here; it works in the lists: hide this file");
    terminal
        .send("n")
        .wait_for("there is no list of hits to go through");
    terminal
        .send("r%")
        .wait_for("% does nothing here; it works in the preview");
}

#[test]
fn a_pinned_place_stays_beside_another_and_each_can_be_navigated() {
    let project = crate::fixtures::shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:6:20"]);
    terminal.send("|d").wait_for_all(
        &[
            "lib/shape.cpp › scaleLength",
            "app/main.cpp › ping",
            "pinned",
        ],
        &[],
    );
    terminal.assert_selected("lib/shape.cpp:6");

    terminal.send(CTRL_W).assert_selected("app/main.cpp:6");
    terminal
        .send(":13\rld")
        .assert_selected("lib/shape.h:4")
        .wait_for("lib/shape.cpp › scaleLength");
    terminal.send(CTRL_O).assert_selected("app/main.cpp:13");

    // The one that is out of focus stays current too.
    project.write(
        "lib/shape.cpp",
        "int scaleLength(int length) {\n  return length * 3;\n}\n",
    );
    terminal.wait_for("length * 3");
    terminal.send("|").wait_for_all(
        &["closed the pinned preview", "length * 3"],
        &["main.cpp › "],
    );
}

#[test]
fn the_outline_is_a_tree_with_signatures_and_access() {
    let text = "\
namespace dock {
class Crane {
  int load;
public:
  Crane(int load) : load(load) {}
  int lift(int weight, // in tons
           bool gently) const;
protected:
  struct Hook {
    int size;
  };
};
}
";
    let project = Project::new(&[("crane.h", text)]);
    let mut terminal = Terminal::explore(&project, &["crane.h:3"]);
    terminal.send("O").wait_for_all(
        &[
            "- class Crane class",
            "int load member private",
            "Crane(int load) function public",
            "int lift(int weight, bool gently) const prototype public",
            "- struct Hook struct protected",
            "int size member public",
        ],
        &[],
    );
    assert!(terminal.position("int size").0 > terminal.position("int load").0);

    terminal
        .send("h")
        .wait_for_all(&["+ class Crane"], &["member private"]);
    terminal.send("l").wait_for("member private");
    terminal
        .send("m")
        .wait_for_all(&["Members of Crane", "int load member private"], &[]);
}

#[test]
fn the_hover_skips_banners() {
    let text = "\
//===----------------------------===//
// Helpers
//===----------------------------===//
int bare(void);
// ---- Measuring ----
/// Gives the depth.
int depth(void);
/*************************
 * boxed() rings the bell
 *************************/
int boxed(void);
";
    let project = Project::new(&[
        ("a.h", text),
        (
            "a.c",
            "#include \"a.h\"\nint x = bare() + depth() + boxed();\n",
        ),
    ]);
    let mut terminal = Terminal::explore(&project, &["a.c:2:9"]);
    terminal.wait_for_all(&["─ int bare(void)"], &["Helpers", "==="]);
    terminal
        .send("l")
        .wait_for_all(&["Gives the depth."], &["Measuring"]);
    terminal.send("l").wait_for("boxed() rings the bell");
}
