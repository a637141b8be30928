//! The sentences for events.

use crate::model::{Activity, CompileReason, Notice};

pub fn activity(activity: Activity<'_>) -> String {
    match activity {
        Activity::Compiling { source, .. } => format!("compiling {source}"),
        Activity::Precompiling { header } => format!("precompiling {header}, once, for faster compiles"),
        Activity::BuildingCrates { crates } => format!("building {} with Cargo", crates.join(", ")),
        Activity::Generating { problem } => format!("generating cases for {problem}"),
        Activity::Verifying { problem } => format!("verifying {problem}"),
        Activity::Searching { input } => format!("trying input {input}"),
        Activity::Shrinking { tokens } => format!("shrinking: {tokens} tokens"),
    }
}

/// What `--verbose` says when a build starts.
pub fn build_note(work: Activity<'_>) -> Option<String> {
    match work {
        Activity::Compiling { reason, .. } => Some(format!("{}: {}", activity(work), compile_reason(reason))),
        Activity::BuildingCrates { .. } => Some(activity(work)),
        _ => None,
    }
}

fn compile_reason(reason: &CompileReason) -> String {
    match reason {
        CompileReason::FirstBuild => "first build".to_owned(),
        CompileReason::Evicted => "its build is no longer in the cache".to_owned(),
        CompileReason::Changed { files, toolchain } => {
            let mut changed = files.clone();
            if *toolchain {
                changed.push("the compiler or its flags".to_owned());
            }
            format!("{} changed", changed.join(", "))
        }
    }
}

pub fn notice(notice: &Notice) -> String {
    match notice {
        Notice::IgnoredSetting { key, user_file } => {
            format!("`{key}` in a workspace's judge.toml is ignored; set it in {}", user_file.display())
        }
        Notice::NotEnforced { effect } => (*effect).to_owned(),
        Notice::SourceConverted { file, encoding } => format!("{file} is {encoding}; it is compiled as UTF-8"),
        Notice::CaseConverted { file, encoding } => {
            format!("{file} is {encoding}; it is read as UTF-8, but other judges will not do that")
        }
    }
}
