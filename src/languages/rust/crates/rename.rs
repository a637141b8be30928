//! Landlock's first ABI lets no file move to another folder, and rustc moves every library into place.

use std::ffi::OsString;
use std::path::Path;

use crate::cache;
use crate::languages::build::{BuildHost, Compiled, place};
use crate::languages::tool::{Tool, search_path};
use crate::model::Program;

const SOURCE: &str = include_str!("rename.rs.txt");
const LIBRARY: &str = "libjudge_rename.so";

/// Whether `messages` tell of a move that was refused with `EXDEV`.
pub fn was_refused(messages: &str) -> bool {
    cfg!(target_os = "linux") && messages.contains("(os error 18)")
}

/// Makes `program`, and all that it starts, copy the files that it may not move.
pub fn copy_instead(program: &mut Program, rustc: &Tool, host: &dyn BuildHost) -> Compiled<()> {
    let build = |dir: &Path| {
        place(&dir.join("rename.rs"), SOURCE)?;
        let args = ["--edition=2021", "--crate-type=cdylib", "-Cstrip=debuginfo", "-o", LIBRARY, "rename.rs"];
        let command = [rustc.path.clone().into()].into_iter().chain(args.map(OsString::from)).collect();
        let (env, readable) = (vec![search_path([rustc])], rustc.readable().collect());
        host.run_compiler(&Program { command, env, readable, ..Program::default() }, &[], dir).map(drop)
    };
    let dir = host.cached(&cache::key_of(&(SOURCE, rustc)), &build)?;
    // `LD_PRELOAD` cannot hold a path with a space.
    program.env.extend([("LD_PRELOAD".into(), LIBRARY.into()), ("LD_LIBRARY_PATH".into(), dir.clone().into())]);
    program.readable.push(dir);
    Ok(())
}
