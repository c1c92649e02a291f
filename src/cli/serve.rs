//! Starts the language server with the flags and the settings of the explorer. It prints nothing.

use anyhow::{Result, ensure};

use super::Outcome;
use super::arguments::Shared;
use super::session::{Session, selection};
use crate::engine::find_root;
use crate::server::{self, Ending, Launch};
use crate::user::{self, Settings};

pub fn lsp(shared: &Shared, client_process: Option<i32>) -> Result<Outcome> {
    ensure!(
        shared.rev.is_none(),
        "the language server answers for the editor's files, and takes no --rev"
    );

    let here = Session::folder(shared)?;
    let (settings, mistake) = Settings::load();
    let launch = Launch {
        root: shared.folder.is_some().then(|| here.clone()),
        fallback: find_root(&here),
        selection: selection(shared, &here)?,
        all_caches: user::cache_folder(),
        prefer: shared.prefer.clone().or(settings.prefer),
        refresh: !shared.no_refresh,
        has_consent: shared.yes,
        client_process,
        mistake,
    };

    // The protocol asks for the statuses 0 and 1.
    Ok(match server::run(launch)? {
        Ending::Orderly => Outcome::Found,
        Ending::Abrupt => Outcome::Nothing,
    })
}
