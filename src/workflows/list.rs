//! The workspace's problems at a glance.

use crate::interop::sites::{History, Record};
use crate::model::{Problem, Result};
use crate::workspace::Context;

pub struct Entry {
    pub problem: Problem,
    pub last_submission: Option<Record>,
}

/// One result per problem, so that a broken one does not hide the rest.
pub fn list(context: &Context) -> Result<Vec<Result<Entry>>> {
    let workspace = context.workspace()?;
    let entry = |id: &String| {
        let problem = workspace.load(id, &context.config)?;
        Ok(Entry { problem, last_submission: History::of(&workspace.root, id).last() })
    };
    Ok(workspace.ids()?.iter().map(entry).collect())
}
