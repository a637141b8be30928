//! Which code a run reached, for steering a search.
//!
//! A traced program ends its stderr with a line of numbers. Each stands for one step in the code, together with the
//! order of magnitude of how often it was taken.

use regex::regex;

use crate::model::Program;

const MARKER: &[u8] = b"\njudge-coverage:";

/// Whether `code` may take other steps when it is given the same input again. Steering by those would make a search
/// that no seed repeats.
pub fn may_vary(code: &str) -> bool {
    let chance = regex!(r"(?i)rand|shuffle|mt19937|\b(?:choices?|sample|time|clock|id)\(|::now|perf_counter|thread");
    // Rust seeds its hash tables, and addresses change from run to run.
    chance.is_match(code) || regex!(r"Hash(?:Map|Set)|unordered_\w+<[^,>]*\*").is_match(code)
}

/// The same program with a fork server that traces it, if it has a fork server. A cold start of it is not traced.
pub fn traced_when_forked(program: &Program) -> Option<Program> {
    if program.fork_server_env.is_empty() {
        return None;
    }
    let mut traced = program.clone();
    traced.fork_server_env.push(("JUDGE_COVERAGE".into(), "1".into()));
    traced.key += "-traced";
    Some(traced)
}

/// The numbers that a run reported, if it reported any.
pub fn points(stderr: &[u8]) -> Vec<u64> {
    let Some(start) = memchr::memmem::rfind(stderr, MARKER) else { return Vec::new() };
    let rest = String::from_utf8_lossy(&stderr[start + MARKER.len()..]);
    rest.lines().take(1).flat_map(str::split_ascii_whitespace).filter_map(|word| word.parse().ok()).collect()
}
