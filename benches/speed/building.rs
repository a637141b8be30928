//! How long it takes to build `judge` itself.

use std::{fs, io};

use crate::lab::Lab;
use crate::lab::Target::AtMost;
use crate::race::seconds;

/// Half of what the first release took on the machine that `docs/performance.md` names.
const MOST_SECONDS: f64 = 176.0;

pub fn clean_release(lab: &Lab) -> io::Result<()> {
    let mut build = lab.command(env!("CARGO"));
    build.args(["build", "--release", "--locked", "--offline", "-j", "2", "--target-dir"]).arg(lab.path("clean"));
    lab.score(
        "seconds for a clean release build",
        seconds(build.current_dir(env!("CARGO_MANIFEST_DIR")))?,
        AtMost(MOST_SECONDS),
    );
    println!("  {:<44}{:>10.2}", "the binary, MB", fs::metadata(lab.path("clean/release/judge"))?.len() as f64 / 1e6);
    Ok(())
}
