//! Running a solution on one input, through standard streams or the problem's files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::Data;
use crate::exec::{Launch, Role, Slot, Stdin};
use crate::files;
use crate::judging::{Budget, Request};
use crate::model::{Case, Ending, Execution, IoContext, Problem, Program, Result, Stop};

/// Does `work` with a slot that holds the case's files, and a launch of `program` with the case's arguments.
pub fn prepared<T>(
    request: &Request,
    program: &Program,
    case: &Case,
    budget: &Budget,
    work: impl FnOnce(&mut Slot<'_>, Launch<'_>) -> Result<T>,
) -> Result<T> {
    let mut slot = request.executor.slot()?;
    if let Some(folder) = &case.files {
        for file in files::walk(folder, 16)? {
            let copy = slot.dir().join(files::relative_name(&file, folder));
            copy.parent().map_or(Ok(()), fs::create_dir_all).writing(&copy)?;
            Data::File(&file).copy_to(&copy)?;
        }
    }
    let mut program = Cow::Borrowed(program);
    if budget.heap != budget.memory {
        let heap = (budget.heap.0 >> 20).max(4).to_string();
        program
            .to_mut()
            .command
            .iter_mut()
            .skip(1)
            .for_each(|word| *word = word.to_string_lossy().replace("{memory}", &heap).into());
    }
    let args: Vec<OsString> = case.solution_args.iter().map(OsString::from).collect();
    work(&mut slot, Launch { args: &args, ..Launch::new(&program, Role::Solution, budget.caps()) })
}

/// Runs `program`, and writes its output to `output`. The flag is false when its output file is missing.
/// The caller holds the harness's gate.
pub fn solve(
    request: &Request,
    problem: &Problem,
    program: &Program,
    case: &Case,
    input: Data<'_>,
    budget: &Budget,
    output: &mut dyn Write,
) -> Result<(Execution, bool)> {
    prepared(request, program, case, budget, |slot, launch| {
        let mut launch = Launch { stdin: input.stdin(), ..launch };
        if let Some(name) = &problem.rules.input_file {
            input.copy_to(&slot.dir().join(name))?;
            launch.stdin = Stdin::Empty;
        }
        let Some(name) = &problem.rules.output_file else { return Ok((slot.run(&launch, output)?, true)) };
        let mut execution = slot.run(&launch, &mut io::sink())?;
        let path = slot.dir().join(name);
        let Some(size) = plain_file_size(&path) else {
            request.cache().check_room("")?;
            return Ok((execution, false));
        };
        if size > budget.output.0 {
            execution.ending = Ending::Stopped(Stop::Stdout);
        } else {
            File::open(&path).and_then(|mut file| io::copy(&mut file, output)).writing(&path)?;
        }
        Ok((execution, true))
    })
}

/// A link could lead to the answer, so it does not count.
pub(super) fn plain_file_size(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}
