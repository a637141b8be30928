//! The user's own folders.

use std::env;
use std::path::{self, PathBuf};

use crate::model::{Error, Result};

fn folder(variable: &str, usual: Option<PathBuf>) -> Result<PathBuf> {
    let chosen = env::var_os(variable).filter(|value| !value.is_empty());
    chosen
        .and_then(|value| path::absolute(value).ok())
        .or_else(|| Some(usual?.join("judge")))
        .ok_or_else(|| Error::usage("cannot find your home folder").help(format!("set {variable} to a folder")))
}

/// Where build products and cached results live.
pub fn cache_dir() -> Result<PathBuf> {
    folder("JUDGE_CACHE_DIR", dirs::cache_dir())
}

/// Where logins and the user's own `judge.toml` live.
pub fn config_dir() -> Result<PathBuf> {
    folder("JUDGE_CONFIG_DIR", dirs::config_dir())
}
