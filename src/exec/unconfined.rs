//! What the platforms without a sandbox have in common.

use std::fs::File;
use std::io;
use std::path::Path;

pub use super::tool::file_holding;
use super::{Job, Protection};

pub fn stdin_from(path: &Path, _job: &mut Job) -> io::Result<File> {
    File::open(path)
}

pub fn sandbox_parts() -> Vec<Protection> {
    let status = Err("the sandbox needs Linux, so here programs can use your files and the network");
    let remedy = "run code that you do not trust on Linux, in a virtual machine or WSL 2";
    vec![Protection { name: "sandbox", status, remedy }]
}
