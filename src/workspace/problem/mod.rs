//! The workspace and its problems.

mod expect;
mod manifest;
mod stored;
mod subtasks;
mod workspace;

pub use manifest::{FILE_NAME as MANIFEST, checker_name, plain_file_name};
pub use stored::{CaseFilter, pair};
pub use workspace::{RESERVED, Workspace};
