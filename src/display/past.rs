//! Puts changes, commits and links into words.

use super::counted;
use crate::engine::{Change, Commit, Link, Making, Part, Revision, Side, Step, Vantage, What};

/// What stands between two messages.
const RULE: &str = "\n────────\n";

/// The civil date of a time in seconds since 1970, in UTC.
pub fn date(time: i64) -> String {
    match jiff::Timestamp::from_second(time) {
        Ok(time) => time.strftime("%F").to_string(),
        Err(_) => "?".to_owned(),
    }
}

/// `at 1a2b3c4d5e`. `None` for the disk.
pub fn revision(revision: &Revision) -> Option<String> {
    match revision {
        Revision::Working => None,
        Revision::Commit(id) => Some(format!("at {}", id.short())),
        Revision::Empty => Some("before the first commit".to_owned()),
        Revision::Patched(patched) => {
            let when = if patched.side == Side::After {
                "after"
            } else {
                "before"
            };
            let beneath = self::revision(&patched.beneath).map(|beneath| format!(" {beneath}"));
            Some(format!("{when} the patch{}", beneath.unwrap_or_default()))
        }
    }
}

/// `1a2b3c4d5e 2026-01-05 Ada: Count things`.
pub fn commit(commit: &Commit) -> String {
    format!(
        "{} {} {}: {}",
        commit.id.short(),
        date(commit.time),
        commit.author,
        commit.summary
    )
}

/// What a change says of itself in one line, if anything.
pub fn headline(change: &Change) -> Option<String> {
    match &change.making {
        Making::Uncommitted => None,
        Making::Commit(commit) => Some(commit.summary.clone()),
        Making::Range { commits, has_more } => {
            let more = if *has_more { "over " } else { "" };
            (!commits.is_empty()).then(|| format!("{more}{}", counted(commits.len(), "commit")))
        }
        Making::Patch(messages) => {
            let subject = subject_in(messages.first()?)?;
            Some(match messages.len() {
                1 => subject.to_owned(),
                count => format!("{count} patches, the first {subject}"),
            })
        }
    }
}

/// That of a mail, or the first line that `git show` indents.
fn subject_in(message: &str) -> Option<&str> {
    let after = |lead: &str| message.lines().find_map(|line| line.strip_prefix(lead));
    let of_commit = || after("    ").filter(|_| message.starts_with("commit "));
    after("Subject: ")
        .or_else(of_commit)
        .or(message.lines().next())
}

/// All that a change says of itself: the messages of its commits, or what stands before a patch.
pub fn description(change: &Change) -> String {
    let merge = merge_remark(change)
        .map(|remark| format!("\n{remark}"))
        .unwrap_or_default();
    let whole = |commit: &Commit| {
        let (id, author, message) = (commit.id.short(), &commit.author, commit.message.trim_end());
        format!(
            "{id}  {author}  {}{merge}\n\n{message}\n",
            date(commit.time)
        )
    };

    match &change.making {
        Making::Uncommitted => String::new(),
        Making::Commit(commit) => whole(commit),
        Making::Range { commits, .. } => commits.iter().map(whole).collect::<Vec<_>>().join(RULE),
        Making::Patch(messages) => messages.join(&format!("\n{RULE}")),
    }
}

pub fn merge_remark(change: &Change) -> Option<String> {
    match &change.making {
        Making::Commit(Commit { parents, .. }) if parents.len() > 1 => Some(format!(
            "a merge, compared with its first parent {}",
            parents[0].short()
        )),
        _ => None,
    }
}

/// Why a change has no part.
pub fn no_parts(vantage: &Vantage) -> &'static str {
    if vantage.revision.is_working() {
        "nothing is uncommitted"
    } else {
        "no file differs"
    }
}

/// `+3 -1`, with only the counts that are not 0.
pub fn line_counts(part: &Part) -> String {
    let counts = [('+', part.lines_added), ('-', part.lines_removed)];
    let counts = counts.iter().filter(|(_, count)| *count > 0);
    counts
        .map(|(sign, count)| format!("{sign}{count}"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// What there is to say of a file's part besides its lines.
pub fn remark(part: &Part) -> Option<String> {
    let What::Rest {
        has_definitions,
        former_path,
        remark,
    } = &part.what
    else {
        return None;
    };

    let has_lines = part.lines_added + part.lines_removed > 0;
    match (former_path, remark) {
        (Some(former), _) => Some(format!("renamed from {former}")),
        (None, Some(remark)) => Some(remark.reason().to_owned()),
        (None, None) => (*has_definitions && has_lines).then(|| "other lines".to_owned()),
    }
}

/// What a commit did to a definition.
pub fn step(step: &Step) -> String {
    match (&step.former_name, &step.former_path) {
        (Some(name), _) => format!("renamed from {name}"),
        (None, Some(path)) => format!("moved from {path}"),
        (None, None) => step.how.name().to_owned(),
    }
}

/// Why a link may not show what the user sees.
pub fn link_warnings(link: &Link) -> Vec<String> {
    let mut warnings = Vec::new();
    if !link.is_pushed {
        warnings.push(format!(
            "{} is not pushed: no branch of {} has it",
            link.commit.short(),
            link.remote
        ));
    }
    if !link.is_committed {
        warnings.push("this line is not committed: the link is to the nearest that is".to_owned());
    }
    warnings
}
