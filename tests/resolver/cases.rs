//! Finds the cases, and runs a check on each. It knows nothing of what their files say.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use crate::project::Project;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/resolver/cases");
/// The environment variable that keeps only the cases whose name contains its value.
const CHOICE: &str = "XRTUI_CASE";

/// A small checkout.
pub struct Case {
    /// `TOPIC/CASE`.
    pub name: String,
    /// The text of each file, by its path in the checkout.
    pub files: BTreeMap<String, String>,
}

impl Case {
    fn read(folder: &Path) -> Case {
        let mut files = BTreeMap::new();
        let walk = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .build();
        for entry in walk {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                files.insert(relative(&path, folder), fs::read_to_string(&path).unwrap());
            }
        }

        Case {
            name: relative(folder, Path::new(FOLDER)),
            files,
        }
    }

    /// A copy of the files, outside this repository and with no index yet.
    pub fn check_out(&self) -> Project {
        let project = Project::new(&[]);
        for (path, text) in &self.files {
            project.write(path, text);
        }
        project
    }
}

/// The cases in the folder, or those of them that the environment chooses.
pub fn chosen() -> Vec<Case> {
    let choice = std::env::var(CHOICE).unwrap_or_default();
    let cases: Vec<Case> = folders_in(Path::new(FOLDER))
        .iter()
        .flat_map(|topic| folders_in(topic))
        .map(|folder| Case::read(&folder))
        .filter(|case| cfg!(feature = "more-languages") || !case.name.starts_with("optional/"))
        .filter(|case| case.name.contains(&choice))
        .collect();

    assert!(!cases.is_empty(), "no case has `{choice}` in its name");
    cases
}

/// Checks the cases in parallel, and fails once, with the faults of them all.
#[track_caller]
pub fn assert_no_faults(cases: &[Case], faults_of: impl Fn(&Case) -> Vec<String> + Sync) {
    let waiting = Mutex::new(cases.iter());
    let next_case = || waiting.lock().unwrap().next();
    let failed = Mutex::new(BTreeMap::new());
    let work = || {
        while let Some(case) = next_case() {
            let faults = faults_of(case);
            if !faults.is_empty() {
                failed.lock().unwrap().insert(&case.name, faults);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });

    let failed = failed.into_inner().unwrap();
    let mut report = String::new();
    for (name, faults) in &failed {
        report += &format!("\n{name}\n    {}\n", faults.join("\n    "));
    }
    assert!(
        failed.is_empty(),
        "{} of {} cases failed:\n{report}",
        failed.len(),
        cases.len()
    );
}

/// The folders in one, which may hold nothing else: a file there would be in no case.
fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in ignore::WalkBuilder::new(parent).max_depth(Some(1)).build() {
        let path = entry.unwrap().into_path();
        assert!(path.is_dir(), "{} is in no case", path.display());
        if path != parent {
            folders.push(path);
        }
    }
    folders.sort();
    folders
}

fn relative(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap().display().to_string()
}
