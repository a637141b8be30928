//! Fitting the flags to the compiler that is installed, by trying them.

use std::fs;
use std::path::Path;

use crate::cache::key_of;
use crate::languages::build::{BuildError, BuildHost, Toolchain, place};
use crate::model::{IoContext, Notice, Program, Result};

/// The names of the standards, newest first. A compiler knows a draft's name before the final one.
const CPP_STANDARDS: &[&str] = &["26", "2c", "23", "2b", "20", "2a", "17", "1z", "14", "1y", "11", "0x"];
const C_STANDARDS: &[&str] = &["23", "2x", "17", "11", "99"];
const SANITIZERS: &str = "-fsanitize=address,undefined";
/// These need no library.
const TRAPS: [&str; 2] = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"];
const NO_SANITIZERS: &str = "this compiler has no sanitizer libraries, so a debug build stops at undefined behaviour \
    without naming the line, and misses most bad memory accesses; install libasan, or set `compiler = \"clang++\"`";

pub fn fit(toolchain: &mut Toolchain, host: &dyn BuildHost) -> Result<()> {
    let mut flags = Vec::new();
    for flag in &toolchain.language.flags {
        let standards = standards_from(flag);
        if !standards.is_empty() {
            flags.push(first_accepted(&standards, "-E", toolchain, host)?.unwrap_or_else(|| flag.clone()));
        } else if flag == SANITIZERS && first_accepted(&[SANITIZERS.into()], "-oprogram", toolchain, host)?.is_none() {
            host.notice(Notice::NotEnforced { effect: NO_SANITIZERS });
            flags.extend(TRAPS.map(str::to_owned));
        } else {
            flags.push(flag.clone());
        }
    }
    toolchain.language.flags = flags;
    Ok(())
}

/// A `-std=` flag, and then the same for each older standard.
fn standards_from(flag: &str) -> Vec<String> {
    let Some((start, year)) = flag.split_at_checked(flag.len().saturating_sub(2)) else { return Vec::new() };
    let known = match start {
        "-std=gnu++" | "-std=c++" => CPP_STANDARDS,
        "-std=gnu" | "-std=c" => C_STANDARDS,
        _ => &[],
    };
    known.iter().skip_while(|known| **known != year).map(|known| format!("{start}{known}")).collect()
}

/// The first of `flags` with which the compiler does `step` to an empty program. Only a success is remembered.
fn first_accepted(flags: &[String], step: &str, toolchain: &Toolchain, host: &dyn BuildHost) -> Result<Option<String>> {
    const ACCEPTED: &str = "flag";
    let Some(compiler) = toolchain.tools.first() else { return Ok(None) };
    let source = format!("trial.{}", toolchain.language.extension());
    let try_each = |dir: &Path| {
        place(&dir.join(&source), "int main(void) { return 0; }\n")?;
        for flag in flags {
            let command = vec![compiler.path.clone().into(), flag.into(), step.into(), source.clone().into()];
            let (env, readable) = (vec![toolchain.search_path.clone()], compiler.readable().collect());
            match host.run_compiler(&Program { command, env, readable, ..Program::default() }, &[], dir) {
                Ok(_) => return Ok(place(&dir.join(ACCEPTED), flag)?),
                Err(BuildError::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Err(BuildError::Refused(String::new()))
    };
    match host.cached(&key_of(&(compiler, flags, step, &source)), &try_each) {
        Ok(dir) => fs::read_to_string(dir.join(ACCEPTED)).map(Some).reading(dir),
        Err(BuildError::Refused(_)) => Ok(None),
        Err(BuildError::Failed(error)) => Err(error),
    }
}
