//! What belongs to the user: settings, and what is remembered of each checkout.

mod memory;
mod settings;

use std::path::PathBuf;

use etcetera::BaseStrategy;

pub use memory::{Change, Memory, Store, StoredPlace, View};
pub use settings::{Layout, Settings};

fn from_environment(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .and_then(|value| std::path::absolute(value).ok())
}

/// With no home folder, a folder in which nothing can be made, so that xrtui works from memory and says so.
fn in_home(folder: impl Fn(&dyn BaseStrategy) -> PathBuf) -> PathBuf {
    etcetera::choose_base_strategy()
        .map_or_else(|_| PathBuf::from("/dev/null"), |home| folder(&home))
        .join("xrtui")
}

pub fn cache_folder() -> PathBuf {
    from_environment("XRTUI_CACHE_DIR").unwrap_or_else(|| in_home(|home| home.cache_dir()))
}

pub fn state_folder() -> PathBuf {
    in_home(|home| home.state_dir().unwrap_or_else(|| home.data_dir()))
}

pub fn settings_file() -> PathBuf {
    from_environment("XRTUI_CONFIG")
        .unwrap_or_else(|| in_home(|home| home.config_dir()).join("config.toml"))
}
