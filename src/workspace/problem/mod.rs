//! The workspace and its problems.

mod expect;
mod load;
mod manifest;
mod recipes;
mod rules;
mod stored;
mod subtasks;
mod workspace;
mod write;

pub use manifest::{FILE_NAME as MANIFEST, Manifest};
pub use rules::checker_name;
pub use stored::{CaseFilter, check_file_name, pair, plain_file_name, sort_cases};
pub use workspace::{RESERVED, Workspace};
pub use write::duration_text;
