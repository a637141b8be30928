//! The stored cases that a search starts from, and that tell which programs may be trusted.

use std::path::Path;

use crate::cache::FileDigest;
use crate::files;
use crate::judging::Request;
use crate::judging::cases;
use crate::model::{Case, IoContext, Problem, Result};

const MAX_BYTES: u64 = 16 << 10;
const MAX_CASES: usize = 32;

/// A case as a program would get it.
#[derive(Clone)]
pub struct Sample {
    pub case: Case,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// The problem's first few small cases that are not generated.
pub fn stored(request: &Request, problem: &Problem) -> Result<Vec<Sample>> {
    let read = |path: &Path| {
        let digest = FileDigest::read(path).reading(path)?;
        files::read_bytes(&cases::usable(request, path, &digest, !problem.rules.keeps_bytes())?)
    };
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= MAX_BYTES);
    let is_wanted =
        |case: &&Case| !case.is_generated() && is_small(&case.input) && case.answer.as_deref().is_none_or(is_small);
    let sample = |case: &Case| {
        Ok(Sample {
            case: case.clone(),
            input: read(&case.input)?,
            answer: case.answer.as_deref().map(read).transpose()?,
        })
    };
    problem.cases.iter().filter(is_wanted).take(MAX_CASES).map(sample).collect()
}

/// Those that a search mutates. Its own findings are left out, or a seed would not repeat it.
pub fn starting_points(stored: &[Sample]) -> Vec<Sample> {
    let is_finding = |name: &str| name.starts_with("regression/") || name.contains("stress-");
    stored.iter().filter(|sample| !is_finding(&sample.case.name)).cloned().collect()
}
