//! Making a problem from a paste, a web page, the browser or a package.

mod package;
mod place;
mod save;

pub use package::{Progress, import_package};
pub use save::{Imported, save};

use crate::interop::packages;
use crate::model::Result;
use crate::workspace::{Context, scaffold};

/// What the user chose.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub id: Option<&'a str>,
    /// It adds a solution to a problem that has others.
    pub language: Option<&'a str>,
}

impl Options<'_> {
    /// Finds mistakes before anything is pasted, fetched or received.
    pub fn check(self, context: &Context) -> Result<()> {
        scaffold::language(&context.config, self.language)?;
        self.id.map_or(Ok(()), |id| super::scaffold::check_id(context, id))
    }
}

pub enum Origin {
    Url,
    Package,
    Paste,
}

/// What the argument `source` names.
pub fn origin(context: &Context, source: &str) -> Origin {
    match context.here.existing(source) {
        Err(_) if source.contains("://") => Origin::Url,
        Ok(path) if source != "-" && (path.is_dir() || packages::is_package(&path)) => Origin::Package,
        _ => Origin::Paste,
    }
}
