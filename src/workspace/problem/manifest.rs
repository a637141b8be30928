//! The keys of `problem.toml`. This one type is both read and written, so neither side can miss a key.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::{Spanned, Table, Value};

use crate::files;

pub const FILE_NAME: &str = "problem.toml";

/// Keys are written in this order.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Spanned<Value>>,
    pub memory_limit: Option<Spanned<Value>>,
    pub output_limit: Option<Spanned<Value>>,
    pub input_file: Option<Spanned<String>>,
    pub output_file: Option<Spanned<String>>,
    pub function: Option<Spanned<String>>,
    pub reference: Option<Spanned<String>>,
    pub validator: Option<Spanned<Value>>,
    pub compare: Option<Spanned<String>>,
    pub tolerance: Option<Spanned<Value>>,
    pub checker: Option<Spanned<Value>>,
    pub interactor: Option<Spanned<Value>>,
    pub passes: Option<Spanned<u32>>,
    pub input: Option<Spanned<String>>,
    pub generate: Vec<Spanned<RecipeTable>>,
    pub subtask: Vec<SubtaskTable>,
    pub expect: BTreeMap<Spanned<String>, Spanned<Value>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeTable {
    pub name: Spanned<String>,
    pub source: Option<Spanned<String>>,
    pub args: Option<Spanned<Value>>,
    pub size: Option<Spanned<String>>,
    pub count: Option<Spanned<u32>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskTable {
    pub name: Spanned<String>,
    #[serde(serialize_with = "super::write::serialize_points")]
    pub points: Spanned<f64>,
    pub cases: Spanned<Value>,
    #[serde(default)]
    pub score: Score,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The worst case decides.
    #[default]
    Min,
    /// The cases share the points equally.
    Sum,
}

impl Manifest {
    /// The valid keys of the manifest in `dir`, so that a problem with a mistake in it can still be recognised.
    pub fn read_lenient(dir: &Path) -> Manifest {
        let parse = |table: &Table| toml::from_str::<Manifest>(&table.to_string());
        let mut table: Table = files::read_text(&dir.join(FILE_NAME)).unwrap_or_default().parse().unwrap_or_default();
        table.retain(|key, value| parse(&Table::from_iter([(key.to_owned(), value.clone())])).is_ok());
        parse(&table).unwrap_or_default()
    }
}
