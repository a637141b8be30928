//! Function-style solutions: signatures, and the drivers that turn a function into a program.
//!
//! A language's module outlines the source, `plan` matches the outline with a signature, and the language's
//! module then writes the few lines that join the solution to its driver. The drivers lie beside those modules.

mod braces;
mod cpp;
mod java;
mod metadata;
mod outline;
mod plan;
mod python;
mod rust;
mod signature;
#[cfg(test)]
mod tests;
mod tokens;

pub use metadata::from_leetcode_metadata;
pub use signature::parse_signature;

use self::plan::Source;
use self::tokens::Tokens;
use crate::languages::source::{code_only, repair};
use crate::model::{Result, Signature};

/// The name for a function whose real name is unknown. It stands for whichever one the solution offers.
pub const UNNAMED: &str = "solve";
/// The exit code of a driver that cannot read the case.
const MALFORMED_CASE: i32 = 65;

/// A program made of a user's function and a driver.
pub struct Driven {
    pub signature: Signature,
    /// Names and contents, all in one folder. The first is the main file.
    pub files: Vec<(String, String)>,
    /// The name that compiler messages and tracebacks give the user's code, with the user's line numbers.
    pub users_file: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Rust,
    Cpp,
    Python,
    Java,
}

impl Family {
    fn named(name: &str) -> Option<Family> {
        let all = [("rust", Family::Rust), ("cpp", Family::Cpp), ("python", Family::Python), ("java", Family::Java)];
        all.into_iter().find(|(known, _)| *known == name).map(|(_, family)| family)
    }
}

/// Gives `then` the outline of `code`, unless it is a program or its family has no driver.
fn outlined<T>(name: &str, code: &str, then: impl FnOnce(Family, &Source) -> T) -> Option<T> {
    let family = Family::named(name)?;
    // Damage from pasting must not hide the function: the compile that follows is what reports it.
    let repaired = repair(name, code);
    let code = repaired.as_ref().map_or(code, |repaired| &repaired.text);
    let mut blanked = code_only(name, code);
    if family == Family::Cpp {
        blanked = cpp::preprocess(&blanked);
    }
    let tokens = Tokens::new(&blanked);
    if tokens.unmatched.is_some() && tokens.has(&["main", "("]) {
        return None;
    }
    let outline = match family {
        Family::Rust => rust::outline(&blanked, &tokens),
        Family::Cpp => cpp::outline(code, &tokens),
        Family::Python => python::outline(code, &tokens),
        Family::Java => java::outline(&tokens),
    }?;
    Some(then(family, &Source { code, tokens: &tokens, outline: &outline }))
}

/// Wraps `code` in a driver, or gives `None` when it is a program of its own. `family` is `rust`, `cpp`, `python`, ...
/// An error lies in `code`, and names no file yet.
pub fn drive(family: &str, code: &str, stated: Option<&Signature>) -> Result<Option<Driven>> {
    let code = code.trim_start_matches('\u{feff}');
    let driven = outlined(family, code, |family, source| {
        let Some(plan) = source.plan(stated)? else { return Ok(None) };
        let (files, users) = match family {
            Family::Rust => (rust::files(code, source, &plan)?, 0),
            Family::Cpp => (cpp::files(code, source, &plan), 1),
            Family::Python => (python::files(code, &plan), 1),
            Family::Java => (java::files(code, source, &plan), 1),
        };
        Ok(Some(Driven { signature: plan.signature, users_file: files[users].0.clone(), files }))
    });
    driven.unwrap_or(Ok(None))
}

/// A driver's complaint that the case does not fit the signature, if that is how a run ended.
pub fn malformed_case(exit_code: i32, stderr: &str) -> Option<String> {
    let last = stderr.lines().next_back().filter(|_| exit_code == MALFORMED_CASE)?;
    let complaint = &last[last[..last.find(" of the case: expected ")?].rfind("line ")?..];
    Some(complaint.to_owned())
}

/// The signature that `code` makes plain, if it is function-style.
pub fn infer(family: &str, code: &str) -> Option<Signature> {
    outlined(family, code, |_, source| Some(source.plan(None).ok()??.signature))?
}

/// An empty solution for `signature`, as LeetCode would offer it.
pub fn template(family: &str, signature: &Signature) -> Option<String> {
    Some(match Family::named(family)? {
        Family::Rust => rust::template(signature),
        Family::Cpp => cpp::template(signature),
        Family::Python => python::template(signature),
        Family::Java => java::template(signature),
    })
}

/// A Rust file that lets Cargo and rust-analyzer check the function-style file at `path`; `None` for a program.
pub fn cargo_wrapper(code: &str, path: &str) -> Option<String> {
    outlined("rust", code, |_, source| {
        let is_function = source.outline.class("Solution").is_some() || !source.outline.may_be_program;
        is_function.then(|| rust::cargo_wrapper(source, path))
    })?
}

/// `name`, with an underscore after it if it is one of `keywords`. Names match without their underscores.
fn unreserved(name: &str, keywords: &str) -> String {
    format!("{name}{}", if keywords.split(' ').any(|keyword| keyword == name) { "_" } else { "" })
}
