//! `uses` of a symbol lists a line exactly when `def` gives that symbol for a name on the line, and
//! is certain exactly when `def` is for one of them. No number of threads changes an answer.
//!
//! Nothing here knows the right answer: it holds the two commands to each other. Where a symbol is
//! defined or declared is no use of it. Constructors are left out: `def` gives one at `Row(4)`,
//! which is a use of its class too, and gives the class at `Row row(4)`, which also calls it.
//!
//! The other languages have words that mean two things, or that name nothing. `def` gives one
//! meaning of `Box { size }`, and `uses` lists it for both. `this` leads to its class, and is no use
//! of it. A module that is a file has no name to ask about.
//!
//! `XRTUI_SEEDS=7` checks one generated checkout, and `XRTUI_SEEDS=1-100` many. One that fails is
//! written to `target/tmp/`, to be looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::answers::{Answers, Hit, Line, Place};
use crate::cases::{self, Case};
use crate::project::Project;
use crate::{generator, names};

const USUAL_SEEDS: RangeInclusive<u64> = 1..=2;
const OTHER_THREAD_COUNTS: [usize; 2] = [2, 8];
/// One mistake in the resolver can show at hundreds of places.
const FAULTS_SHOWN: usize = 30;

#[test]
fn in_the_cases() {
    cases::assert_no_faults(&cases::chosen(), faults_of);
}

#[test]
fn in_generated_checkouts() {
    let checkouts: Vec<Case> = seeds().map(generator::checkout).collect();
    cases::assert_no_faults(&checkouts, |case| {
        let mut faults = faults_of(case);
        if faults.is_empty() {
            return faults;
        }

        let folder = keep(case, &faults);
        let count = faults.len();
        faults.truncate(FAULTS_SHOWN);
        faults.push(format!(
            "see {folder}, and all {count} faults in {folder}.txt"
        ));
        faults
    });
}

fn seeds() -> RangeInclusive<u64> {
    let Ok(chosen) = std::env::var("XRTUI_SEEDS") else {
        return USUAL_SEEDS;
    };
    let (first, last) = chosen.split_once('-').unwrap_or((&chosen, &chosen));
    first.parse().unwrap()..=last.parse().unwrap()
}

/// Writes a checkout and its faults where they outlast the test, and returns the folder.
fn keep(case: &Case, faults: &[String]) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&case.name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    for (path, text) in &case.files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    fs::write(folder.with_extension("txt"), faults.join("\n") + "\n").unwrap();
    folder.display().to_string()
}

fn faults_of(case: &Case) -> Vec<String> {
    check(case).unwrap_or_else(|ending| vec![format!("xrtui ended with {ending}")])
}

fn check(case: &Case) -> Result<Vec<String>, String> {
    let run = Run::new(case, 1);
    let places = names::places_in(case);
    let definitions = run.ask("def", &places)?;
    let outlines = run.ask("outline", names::sources(case).map(|(path, _)| path))?;
    let symbols = symbols_and_their_uses(&places, &definitions, &outlines);
    let targets: BTreeSet<&Place> = symbols.iter().map(|symbol| &symbol.place).collect();
    let uses = run.ask("uses", &targets)?;

    let mut faults = Vec::new();
    for threads in OTHER_THREAD_COUNTS {
        let run = Run::new(case, threads);
        faults.extend(run.differences("def", places.iter(), &definitions)?);
        faults.extend(run.differences("uses", targets.iter().copied(), &uses)?);
    }
    for symbol in &symbols {
        faults.extend(disagreements(symbol, uses.to(&symbol.place)));
    }
    Ok(faults)
}

/// A checkout with an index of its own, made and asked with some number of threads.
struct Run {
    project: Project,
    threads: usize,
}

impl Run {
    fn new(case: &Case, threads: usize) -> Run {
        Run {
            project: case.check_out(),
            threads,
        }
    }

    fn ask(
        &self,
        command: &str,
        targets: impl IntoIterator<Item = impl std::fmt::Display>,
    ) -> Result<Answers, String> {
        let mut command = self.project.command(&[command]);
        command.env("XRTUI_THREADS", self.threads.to_string());
        Answers::ask(command, targets)
    }

    /// The targets whose hits are not those of one thread, in every field and in their order.
    fn differences<'a>(
        &self,
        command: &str,
        targets: impl Iterator<Item = &'a Place> + Clone,
        with_one_thread: &Answers,
    ) -> Result<Vec<String>, String> {
        let answers = self.ask(command, targets.clone())?;
        let threads = self.threads;
        Ok(targets
            .filter(|target| answers.to(target) != with_one_thread.to(target))
            .map(|target| format!("{command} {target} differs between 1 and {threads} threads"))
            .collect())
    }
}

/// Lines, each with whether it is certain.
type Certainties = BTreeMap<Line, bool>;

/// What makes two hits one symbol.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    /// Of all the blocks that open a namespace, `def` need give only one.
    Namespace {
        container: Option<String>,
        name: Option<String>,
    },
    /// A function with no body is given by whichever of its prototypes is in sight.
    Prototype {
        container: Option<String>,
        text: String,
        column: usize,
    },
    NameAt(Place),
}

impl Identity {
    fn of(hit: &Hit) -> Identity {
        match hit.kind.as_deref() {
            Some("namespace") => Identity::Namespace {
                container: hit.container.clone(),
                name: hit.name.clone(),
            },
            Some("prototype") => Identity::Prototype {
                container: hit.container.clone(),
                text: hit.text.clone(),
                column: hit.column,
            },
            _ => Identity::NameAt(hit.place()),
        }
    }
}

struct Symbol {
    name: String,
    /// Where `uses` is asked about it.
    place: Place,
    /// The lines at which `def` gives it.
    uses: Certainties,
    /// The lines at which `def` gives a constructor of its name.
    constructed: BTreeSet<Line>,
}

/// All that the files define, or that `def` gives.
fn symbols_and_their_uses(
    places: &[Place],
    definitions: &Answers,
    outlines: &Answers,
) -> Vec<Symbol> {
    let outlined: Vec<&Hit> = outlines
        .all()
        .filter(|hit| !is_namespace_named_by_macro(hit, definitions))
        .filter(|hit| !sets_member_of_base(hit, definitions))
        .collect();

    // What no name leads to is asked about too, since it must then have no uses.
    let defined = outlined
        .iter()
        .filter(|hit| hit.role == "definition" && !is_superseded(hit, definitions));
    let mut symbols = BTreeMap::new();
    for hit in defined.copied().chain(definitions.all()) {
        if hit.is_in_checkout()
            && !is_constructor(hit)
            && !shares_its_places(hit)
            && is_named_at_its_place(hit, definitions)
        {
            symbols.entry(Identity::of(hit)).or_insert(Symbol {
                name: hit.name.clone().unwrap_or_default(),
                place: hit.place(),
                uses: Certainties::new(),
                constructed: BTreeSet::new(),
            });
        }
    }

    for place in places {
        // An outline has no locals and arguments, but each of them leads to itself.
        let hits = definitions.to(place);
        let mut declared = outlined.iter().copied().chain(hits);
        if declared.any(|hit| has_name_at(hit, place)) {
            continue;
        }

        for hit in hits.iter().filter(|hit| is_constructor(hit)) {
            let classes = symbols
                .values_mut()
                .filter(|symbol| hit.name.as_ref() == Some(&symbol.name));
            for class in classes {
                class.constructed.insert(place.line.clone());
            }
        }

        for hit in hits {
            if let Some(symbol) = symbols.get_mut(&Identity::of(hit)) {
                *symbol.uses.entry(place.line.clone()).or_default() |= hit.certain;
            }
        }
    }
    symbols.into_values().collect()
}

/// After `#define LIB lib`, the line `namespace LIB {` is in the outline, but uses the macro.
fn is_namespace_named_by_macro(outlined: &Hit, definitions: &Answers) -> bool {
    let is_macro = |hit: &Hit| hit.kind.as_deref() == Some("macro");
    outlined.kind.as_deref() == Some("namespace")
        && definitions.to(&outlined.place()).iter().any(is_macro)
}

/// Python's `self.size = 1` is in the outline, though a base may declare `size`.
fn sets_member_of_base(outlined: &Hit, definitions: &Answers) -> bool {
    let place = outlined.place();
    let meant = definitions.to(&place).first();
    outlined.path.ends_with(".py") && meant.is_some_and(|hit| hit.container != outlined.container)
}

/// `int count;` only announces the `int count = 1;` further down.
fn is_superseded(outlined: &Hit, definitions: &Answers) -> bool {
    let place = outlined.place();
    let hits = definitions.to(&place);
    outlined.kind.as_deref() == Some("variable")
        && !hits.is_empty()
        && hits.iter().all(|hit| hit.place() != place)
}

/// Whether a place is in a hit's name, which can be several words, as in TableGen's `V#NAME`.
fn has_name_at(hit: &Hit, place: &Place) -> bool {
    if hit.line != place.line.number || hit.path != place.line.path {
        return false;
    }
    let name = hit.name.as_deref().unwrap_or_default();
    let rest = hit.text.get(hit.column - 1..).unwrap_or_default();
    let is_inside = (hit.column..hit.column + name.len()).contains(&place.column);
    // The type in `operator Cursor` is a use.
    let is_conversion = name.starts_with("operator ");
    place.column == hit.column || is_inside && rest.starts_with(name) && !is_conversion
}

/// A conversion runs where its operand is named, and `operator delete` where the destructor does.
fn shares_its_places(hit: &Hit) -> bool {
    let word = hit
        .name
        .as_deref()
        .and_then(|name| name.strip_prefix("operator "));
    word.is_some_and(|word| !["new", "co_await"].contains(&word))
}

/// Not so a module that is a file, nor Go's embedded field, whose place names its type.
fn is_named_at_its_place(hit: &Hit, definitions: &Answers) -> bool {
    let is_embedded = hit.path.ends_with(".go")
        && definitions
            .to(&hit.place())
            .iter()
            .all(|own| own.place() != hit.place());
    !is_embedded && hit.reason.as_deref() != Some("the module is this file")
}

/// Whether a line has a name in a place of which `def` says nothing here, or something else: in a
/// string that is code, or where it also names a variable or a field.
fn has_second_meaning(hit: &Hit) -> bool {
    let name = regex::escape(hit.name.as_deref().unwrap_or_default());
    let shapes = match hit.path.rsplit('.').next() {
        Some("rs" | "js" | "ts" | "tsx") => format!(r"[{{,] *{name} *[,}}]"),
        Some("py") => format!("\"{name}\""),
        Some("go") => format!(r"^ *\*?{name}$|\.{name}$"),
        _ => return false,
    };
    regex::Regex::new(&shapes)
        .unwrap()
        .is_match(hit.text.trim_end())
}

fn is_constructor(hit: &Hit) -> bool {
    let is_function = matches!(hit.kind.as_deref(), Some("function" | "prototype"));
    let class = hit
        .container
        .as_ref()
        .and_then(|path| path.rsplit("::").next());
    let name = hit.name.as_deref();
    is_function && (class == name || matches!(name, Some("__init__" | "constructor")))
}

fn disagreements(symbol: &Symbol, hits: &[Hit]) -> Vec<String> {
    let mut listed = Certainties::new();
    for hit in hits
        .iter()
        .filter(|hit| symbol.uses.contains_key(&hit.place().line) || !has_second_meaning(hit))
    {
        *listed.entry(hit.place().line).or_default() |= hit.certain;
    }

    let describe = |certainty: Option<&bool>| match certainty {
        Some(true) => "certain",
        Some(false) => "possible",
        None => "absent",
    };
    let lines: BTreeSet<&Line> = symbol.uses.keys().chain(listed.keys()).collect();
    let mut faults = Vec::new();
    for line in lines {
        let by_def = describe(symbol.uses.get(line));
        let by_uses = describe(listed.get(line));
        if by_def != by_uses && !symbol.constructed.contains(line) {
            let Symbol { name, place, .. } = symbol;
            faults.push(format!(
                "{name} of {place}, at {line}: {by_def} in def, {by_uses} in uses"
            ));
        }
    }
    faults
}
