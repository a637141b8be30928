//! A `[sites.NAME]` table.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteConfig {
    #[serde(skip)]
    pub name: String,
    /// It comes from the user's own `judge.toml`, not a workspace's.
    #[serde(skip)]
    pub trusted: bool,
    pub kind: Option<String>,
    pub url: Option<String>,
    pub languages: BTreeMap<String, String>,
    pub edition: Option<String>,
    pub flags: BTreeMap<String, Vec<String>>,
    pub crates: Option<Vec<String>>,
}
