//! Opens the checkout for a command, and gives it an index that is fresh and sound. It prints
//! no answers, and speaks only on standard error.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{AskedFormat, Format, Shared};
use super::complain;
use super::paths::Paths;
use crate::display::drawing::Notation;
use crate::display::visible;
use crate::engine::{Check, Damaged, Engine, Progress, Revision, Selection, Workspace, find_root};
use crate::user::Settings;
use crate::{platform, user};

/// An update that is quicker than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);
const BAR_TEMPLATE: &str = "indexing {bar:30} {human_pos} of {human_len} files";

pub struct Session {
    pub workspace: Workspace,
    pub paths: Paths,
    pub format: Format,
    /// Set where a drawing is asked for in place of hits.
    pub notation: Option<Notation>,
    pub depth: Option<usize>,
    pub prefer: Option<String>,
    pub refresh: bool,
    pub revision: Revision,
    has_consent: bool,
    engine: Option<Engine>,
}

impl Session {
    /// `root` is a folder that was named as the thing to explore.
    pub fn open(shared: &Shared, root: Option<&Path>) -> Result<Session> {
        let here = Session::folder(shared)?;
        let root = match root {
            Some(root) => root.to_owned(),
            None if shared.folder.is_some() => here.clone(),
            None => find_root(&here),
        };

        let workspace = Workspace::open(&root, &selection(shared, &here)?, &user::cache_folder())?;
        let revision = shared
            .rev
            .as_deref()
            .map(|name| workspace.past().revision(name));
        let revision = revision.transpose()?.unwrap_or_default();
        let paths = Paths::new(&workspace, &here, &revision);
        let prefer = shared.prefer.as_deref();
        let prefer = prefer.map(|folder| paths.folder_in_checkout(folder));

        Ok(Session {
            workspace,
            paths,
            format: shared
                .format
                .map_or_else(default_format, AskedFormat::of_hits),
            notation: shared.format.and_then(AskedFormat::notation),
            depth: shared.depth.map(usize::from),
            prefer,
            refresh: !shared.no_refresh,
            revision,
            has_consent: shared.yes,
            engine: None,
        })
    }

    /// The folder that the command works in.
    pub fn folder(shared: &Shared) -> Result<PathBuf> {
        let folder = shared.folder.as_deref().unwrap_or(Path::new("."));
        folder
            .canonicalize()
            .with_context(|| format!("cannot open {}", folder.display()))
    }

    /// Asks before a home folder or `/` is indexed.
    pub fn get_consent(&self) -> Result<()> {
        if self.has_consent || !self.workspace.needs_consent() {
            return Ok(());
        }

        let root = visible(platform::bytes_of(self.workspace.root()));
        if !user_agrees(&format!(
            "{root} does not look like a checkout. Index all of it?"
        ))? {
            bail!(
                "not indexing {root}, which is a home folder or the root of the disk; \
                 name a checkout with -C, or pass --yes"
            );
        }
        Ok(())
    }

    /// Brings the index up to date, and says what is wrong with it.
    pub fn update(&mut self, check: Check) -> Result<()> {
        self.get_consent()?;

        let mut bar = LateBar::start();
        let refreshed = self
            .workspace
            .refreshed(check, &mut |progress| bar.show(progress));
        bar.clear();

        if let Some(why) = &refreshed.unsaved {
            complain(why);
        }
        if self.workspace.is_all_ignored(&refreshed.engine) {
            complain("the ignore rules leave no file to index; try --no-ignore");
        }
        self.adopt(refreshed.engine)
    }

    /// Symbols do not wait for the text index, so only the commands that gain by it make it.
    pub fn index_text(&self) {
        if let Some(engine) = &self.engine {
            self.workspace.index_text(engine);
        }
    }

    /// Takes the disk's engine, or the revision's that is made from it.
    fn adopt(&mut self, working: Engine) -> Result<()> {
        self.engine = Some(match &self.revision {
            Revision::Working => working,
            revision => self.workspace.at(&working, revision)?,
        });
        Ok(())
    }

    /// Says what is wrong with the build, for a command whose answers rest on it.
    pub fn check_build(&mut self) -> Result<()> {
        if let Some(complaint) = self.with_engine(|_, engine| Ok(engine.build_complaint()))? {
            complain(&complaint);
        }
        Ok(())
    }

    /// Runs `work`, and if it meets damage in the index, repairs that and runs it again.
    pub fn with_engine<T>(
        &mut self,
        mut work: impl FnMut(&Session, &Engine) -> Result<T>,
    ) -> Result<T> {
        // A revision takes from the disk's index only the rows that it finds to be its own.
        let needs_disk = self.revision.is_working() || self.workspace.has_files_beside_revisions();
        let trusts_cache = !self.refresh || !needs_disk;
        if self.engine.is_none()
            && trusts_cache
            && let Some(cached) = self.workspace.cached()
        {
            self.adopt(cached)?;
        }
        if self.engine.is_none() {
            self.update(Check::WhatItReads)?;
        }

        match work(self, self.engine()?) {
            Err(error) if error.is::<Damaged>() => {
                self.update(Check::EveryByte)?;
                work(self, self.engine()?)
            }
            result => result,
        }
    }

    fn engine(&self) -> Result<&Engine> {
        self.engine.as_ref().context("there is no index")
    }
}

impl Drop for Session {
    /// The process is about to end, which frees all that the engine has read sooner than dropping
    /// it would.
    fn drop(&mut self) {
        std::mem::forget(self.engine.take());
    }
}

/// Which files the flags ask for.
pub fn selection(shared: &Shared, here: &Path) -> Result<Selection> {
    // These can lie inside the checkout, and the index must not hold itself.
    let own_folders = [user::cache_folder(), user::state_folder()];
    let own_folders = own_folders.map(|folder| folder.canonicalize().unwrap_or(folder));

    let (settings, _) = Settings::load();
    let named = |flag: &str, typed: &Path| {
        let folder = here.join(typed).canonicalize();
        let folder = folder.with_context(|| format!("cannot open {flag} {}", typed.display()))?;
        ensure!(
            folder.is_dir(),
            "{flag} {} is not a folder",
            typed.display()
        );
        Ok(folder)
    };

    let added = shared.with.iter().map(|typed| named("--with", typed));
    let mut added_roots = added.collect::<Result<Vec<PathBuf>>>()?;
    added_roots.extend(settings.added_roots());

    // A folder sorts before what it holds, which it then stands for.
    added_roots.sort();
    added_roots.dedup_by(|inner, outer| inner.starts_with(outer));

    Ok(Selection {
        build: shared
            .build
            .as_deref()
            .map(|typed| {
                // The database's own name stands for its folder.
                let folder = typed.parent().filter(|_| {
                    here.join(typed).is_file() && typed.extension() == Some("json".as_ref())
                });
                named("--build", folder.unwrap_or(typed))
            })
            .transpose()?,
        added_roots,
        include: shared.include.clone(),
        exclude: shared.exclude.clone(),
        no_ignore: shared.no_ignore,
        follow: shared.follow || settings.follow,
        own_folders: own_folders.to_vec(),
    })
}

fn default_format() -> Format {
    if io::stdout().is_terminal() {
        Format::Text
    } else {
        Format::Vimgrep
    }
}

/// Asks a question on the terminal. With nobody there to ask, the answer is no.
fn user_agrees(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }

    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().lock().read_line(&mut answer)?;
    Ok(answer.trim_start().starts_with(['y', 'Y']))
}

/// A progress bar that appears only once the work has outlasted our [`PATIENCE`].
struct LateBar {
    started: Instant,
    bar: Option<ProgressBar>,
}

impl LateBar {
    fn start() -> LateBar {
        LateBar {
            started: Instant::now(),
            bar: None,
        }
    }

    fn show(&mut self, progress: Progress) {
        if self.started.elapsed() <= PATIENCE {
            return;
        }

        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(BAR_TEMPLATE)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let signs = if platform::is_terminal_ascii() {
                "#-"
            } else {
                "█░"
            };
            ProgressBar::new(progress.total as u64).with_style(style.progress_chars(signs))
        });
        bar.set_position(progress.done as u64);
    }

    fn clear(self) {
        if let Some(bar) = self.bar {
            bar.finish_and_clear();
        }
    }
}
