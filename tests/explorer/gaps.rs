//! Saying what an answer left out, on a screen of 80 by 24.

use crate::fixtures::configure;
use crate::project::Project;
use crate::terminal::*;

const MONEY: &str = "\
struct Money {
  int cents;
  Money operator+(Money other) const { return other; }
};
Money twice(Money sum) { return sum + sum; }
";

const ALARM: &str = "\
void ring(void) {}
void chime(void) { ring(); }
void arm(void) {}
void set(void) { on_alarm(chime); }
void idle(void) {}
";

const OPERATOR_GAP: &str =
    "incomplete: uses on unknown types, as in templates and macros, are not listed";
const VALUE_GAP: &str =
    "incomplete: chime is used as a value, and not every use could be followed to a call";

fn explore(project: &Project, place: &str) -> Terminal {
    let mut terminal = Terminal::spawn(&project.command(&[place]), 80, 24);
    terminal.wait_for("· fresh");
    terminal
}

/// Waits for a sentence, wherever its lines break.
#[track_caller]
fn wait_for_sentence(terminal: &mut Terminal, sentence: &str) {
    terminal.wait_until(sentence, |terminal| {
        terminal.text().replace('\n', " ").contains(sentence)
    });
}

fn title(terminal: &Terminal) -> String {
    terminal.rows()[1].clone()
}

#[test]
fn a_list_keeps_its_gap_on_show() {
    let project = Project::new(&[("money.cpp", MONEY)]);
    let mut terminal = explore(&project, "money.cpp:1");
    terminal.send("soperator+").wait_for(OPERATOR_GAP);
    terminal
        .send(ENTER)
        .send("r")
        .wait_for_all(&[OPERATOR_GAP], &["Symbols"]);
    assert!(title(&terminal).contains("incomplete"));

    terminal.send(ENTER).wait_for("enter follow");
    terminal.wait_for(OPERATOR_GAP);
    terminal
        .send("O")
        .wait_for_all(&["Outline"], &["incomplete"]);
    terminal.send(CTRL_O).wait_for(OPERATOR_GAP);
}

#[test]
fn an_empty_list_gives_its_gap() {
    let project = Project::new(&[("purse.py", "class Purse:\n    pass\n")]);
    explore(&project, "purse.py:1:7")
        .send("w")
        .wait_for_all(&["but there may be some", "incomplete: "], &["goes back"]);
}

#[test]
fn a_root_says_none_only_if_it_has_no_gap() {
    let project = Project::new(&[("alarm.c", ALARM)]);
    let mut terminal = explore(&project, "alarm.c:2:6");
    terminal
        .send("c")
        .wait_for_all(&["chime incomplete", "incomplete · 1 row"], &["none"]);
    wait_for_sentence(&mut terminal, VALUE_GAP);

    explore(&project, "alarm.c:5:6")
        .send("c")
        .wait_for_all(&["idle none"], &["incomplete"])
        .send("!")
        .wait_for("nothing is known to be left out");
}

#[test]
fn a_branch_is_marked_and_gives_its_gap_when_selected() {
    let project = Project::new(&[("alarm.c", ALARM)]);
    let mut terminal = explore(&project, "alarm.c:1:6");
    terminal
        .send("c")
        .wait_for_all(&["+ chime", "1 row"], &["incomplete"])
        .send("Gl")
        .wait_for_all(&["chime incomplete", "incomplete · 2 rows"], &[]);
    wait_for_sentence(&mut terminal, VALUE_GAP);

    terminal
        .send("g")
        .wait_for_all(&["chime incomplete"], &["used as a value"]);
    terminal.send("!");
    wait_for_sentence(&mut terminal, "chime is used as a value");
}

#[test]
fn a_gap_goes_when_its_cause_does() {
    let project = Project::new(&[("alarm.c", ALARM)]);
    let mut terminal = explore(&project, "alarm.c:2:6");
    terminal.send("c").wait_for("chime incomplete");

    project.write("alarm.c", ALARM.replace("on_alarm(chime)", "chime()"));
    terminal.wait_for_all(&["+ set"], &["incomplete"]);
}

#[test]
fn a_gap_that_does_not_fit_names_the_key_that_shows_it() {
    let project = Project::new(&[("alarm.c", ALARM)]);
    configure(&project, "[keys]\ngaps = \"W\"\n");
    let mut terminal = explore(&project, "alarm.c:2:6");
    terminal.send("c").wait_for("chime incomplete");

    terminal.resize(34, 10).wait_for("W shows all");
    terminal
        .send("W")
        .wait_for_all(&["Left out", "followed"], &[]);
    terminal
        .send("q")
        .wait_for_all(&["W shows all"], &["Left out"]);
}

#[test]
fn a_jump_gives_a_notice_of_its_gap() {
    let project = Project::new(&[("use.c", "void run(void) {\n  probe();\n}\n")]);
    for number in 0..600 {
        project.write(format!("boards/b{number}.c"), "void probe(void) {}\n");
    }

    let mut terminal = explore(&project, "use.c:2:3");
    terminal.send("d").wait_until("the notice", |terminal| {
        let foot = terminal.rows()[20..].join(" ");
        foot.contains("incomplete: only the likeliest")
    });
    terminal
        .send("!")
        .wait_for_all(&["Left out", "of 600"], &[]);
}

#[test]
fn an_expansion_that_was_cut_is_not_called_full() {
    let many = "x ".repeat(200);
    let text = format!("#define MANY(x) {many}\nint n = MANY({many});\n");
    let project = Project::new(&[("many.c", &text)]);
    explore(&project, "many.c:2:9").send("M").wait_for_all(
        &["incomplete: the expansion is too long or too deep"],
        &["fully expanded"],
    );
}

#[test]
fn the_upper_list_says_when_it_holds_only_the_best() {
    let text: String = (0..600).map(|n| format!("int gauge{n};\n")).collect();
    let project = Project::new(&[("gauges.c", &text)]);
    explore(&project, "gauges.c:1")
        .send("sgauge")
        .wait_for_all(&["Symbols 1 of 600", "best 500 listed"], &[]);
}
