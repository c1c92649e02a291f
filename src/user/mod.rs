//! What belongs to the user: settings, and what is remembered of each checkout. Nothing here reads
//! a checkout.

mod memory;
mod settings;

use std::path::PathBuf;

use etcetera::BaseStrategy;
pub use memory::{Around, Change, Memory, Store, StoredBytes, StoredPlace, View};
pub use settings::{Layout, Settings};

/// Where indexes are kept.
pub fn cache_folder() -> PathBuf {
    from_environment("XRTUI_CACHE_DIR").unwrap_or_else(|| in_home(|home| home.cache_dir()))
}

/// Where history and bookmarks are kept.
pub fn state_folder() -> PathBuf {
    in_home(|home| home.state_dir().unwrap_or_else(|| home.data_dir()))
}

pub fn settings_file() -> PathBuf {
    from_environment("XRTUI_CONFIG")
        .unwrap_or_else(|| in_home(|home| home.config_dir()).join("config.toml"))
}

/// The path in a variable. An empty one counts as unset.
fn from_environment(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    std::path::absolute(value).ok()
}

/// xrtui's own folder in one of the user's.
fn in_home(folder: impl Fn(&dyn BaseStrategy) -> PathBuf) -> PathBuf {
    let parent = match etcetera::choose_base_strategy() {
        Ok(home) => folder(&home),
        // With no home folder, one in which nothing can be made, so that xrtui works from memory
        // and says so.
        Err(_) => PathBuf::from("/dev/null"),
    };
    parent.join("xrtui")
}
