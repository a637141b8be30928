//! Running a problem's generators and validators.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::Data;
use super::solve::plain_file_size;
use crate::cache::Key;
use crate::exec::{Launch, Role};
use crate::files;
use crate::inputs::description::Description;
use crate::judging::{Head, Request, describe_ending};
use crate::model::{
    Bytes, Caps, Case, Ending, Error, InputSource, IoContext, Problem, Program, Result, Source, Validator, text,
};

const CAPS: Caps = Caps {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(120),
    memory: Bytes::mib(4096),
    output: Bytes::mib(1024),
};

pub enum Validation {
    Valid,
    /// Which validator refused, and what it said.
    Invalid(String),
}

/// A problem's generators, validators and input description, ready to run.
pub struct InputPrograms<'a> {
    request: &'a Request,
    problem: &'a Problem,
    generators: HashMap<Source, Arc<Program>>,
    validators: Vec<(Arc<Program>, &'a Validator)>,
    pub description: Option<Description>,
}

impl<'a> InputPrograms<'a> {
    /// Builds the problem's validators, and the generators that `wanted` use. Call it inside the pool.
    pub fn build<'m>(
        request: &'a Request,
        problem: &'a Problem,
        wanted: impl IntoIterator<Item = &'m InputSource>,
    ) -> Result<InputPrograms<'a>> {
        let mut sources: Vec<&Source> = Vec::new();
        for input_source in wanted {
            if let InputSource::Run { source, .. } = input_source
                && !sources.contains(&source)
            {
                sources.push(source);
            }
        }
        let (generators, validators) = rayon::join(
            || {
                sources
                    .par_iter()
                    .map(|&source| Ok((source.clone(), request.build_jury(source, "generator")?)))
                    .collect::<Result<_>>()
            },
            || {
                problem
                    .validators
                    .par_iter()
                    .map(|validator| Ok((request.build_jury(&validator.source, "validator")?, validator)))
                    .collect::<Result<_>>()
            },
        );
        let description = problem
            .description
            .as_ref()
            .map(|text| Description::parse(text, problem.rules.function.as_ref()))
            .transpose()?;
        Ok(InputPrograms { request, problem, generators: generators?, validators: validators?, description })
    }

    pub fn can_validate(&self) -> bool {
        !self.validators.is_empty() || self.description.is_some()
    }

    /// The hash of everything that decides what `maker` makes.
    pub fn key(&self, input_source: &InputSource) -> Key {
        match input_source {
            InputSource::Run { source, args, file } => {
                Key::new("generator").with_fields((self.generators.get(source).map(|program| &program.key), args, file))
            }
            InputSource::Describe { .. } => Key::new("description").with_fields((
                input_source,
                &self.problem.description,
                &self.problem.rules.function,
            )),
        }
    }

    /// The hash of everything that decides whether an input is valid, but for the input.
    pub fn validation_key(&self, case: &Case) -> Key {
        let programs: Vec<_> = self
            .validators
            .iter()
            .map(|(program, validator)| (&program.key, validator.valid_exit, validator.args_for(case)))
            .collect();
        Key::new("validation").with_fields((programs, &self.problem.description))
    }

    /// Writes one input. A generator that fails is an error, and the jury's fault.
    pub fn make(&self, input_source: &InputSource, input: &mut dyn Write) -> Result<()> {
        let scratch = self.request.cache().scratch();
        let (source, words, file) = match (input_source, &self.description) {
            (InputSource::Run { source, args, file }, _) => (source, args, file),
            (InputSource::Describe { size, seed }, Some(description)) => {
                return input.write_all(&description.generate(size, *seed)?).writing(scratch);
            }
            (InputSource::Describe { .. }, None) => {
                return Err(Error::usage("there is no input description to draw from")
                    .help("add the `input` key to problem.toml"));
            }
        };
        let program = self
            .generators
            .get(source)
            .map_or_else(|| self.request.build_jury(source, "generator"), |program| Ok(program.clone()))?;
        let args: Vec<OsString> = words.iter().map(OsString::from).collect();
        let launch = Launch { args: &args, ..Launch::new(&program, Role::Jury, CAPS) };
        let failed = |how: String| {
            let command: Vec<String> = words.iter().map(|word| text::shell_word(word)).collect();
            Error::system(format!("the generator {how}"))
                .in_file(&source.path)
                .help(format!("its arguments were: {}", command.join(" ")))
        };
        let mut slot = self.request.executor.slot()?;
        let execution = self.request.gated(false, || {
            if file.is_some() { slot.run(&launch, &mut io::sink()) } else { slot.run(&launch, input) }
        })?;
        if !execution.succeeded() {
            return Err(failed(program.in_users_terms(&describe_ending(&execution, &CAPS)))
                .detail(program.in_users_terms(&execution.stderr_text())));
        }
        if let Some(name) = file {
            let path = slot.dir().join(name);
            plain_file_size(&path).ok_or_else(|| failed(format!("wrote no file `{name}`")))?;
            File::open(&path).and_then(|mut made| io::copy(&mut made, input)).writing(scratch)?;
        }
        Ok(())
    }

    /// Asks the description and every validator. One that hangs or runs out of memory is an error.
    pub fn validate(&self, input: Data<'_>, case: &Case) -> Result<Validation> {
        if let Some(description) = &self.description {
            let verdict = match input {
                Data::Bytes(bytes) => description.validate(bytes),
                Data::File(path) => description.validate(&fs::read(path).reading(path)?),
            };
            if let Err(message) = verdict {
                return Ok(Validation::Invalid(format!("the input description: {message}")));
            }
        }
        for (program, validator) in &self.validators {
            let args: Vec<OsString> = validator.args_for(case).iter().map(OsString::from).collect();
            let mut stdout = Head::default();
            let launch = Launch { args: &args, stdin: input.stdin(), ..Launch::new(program, Role::Jury, CAPS) };
            let execution = self.request.execute(&launch, &mut stdout)?;
            match execution.ending {
                Ending::Exited(code) if code == validator.valid_exit => {}
                Ending::Stopped(_) => {
                    return Err(Error::system(format!("the validator {}", describe_ending(&execution, &CAPS)))
                        .in_file(&program.source)
                        .help("correct it and run again"));
                }
                // A failed assertion is a usual way to refuse, so a signal counts as a refusal.
                _ => {
                    let said = stdout.after_stderr(&execution);
                    let is_brief = (1..=2).contains(&said.trim().lines().count());
                    let reason =
                        if is_brief { text::clip(said.trim(), 400) } else { describe_ending(&execution, &CAPS) };
                    return Ok(Validation::Invalid(format!(
                        "{}: {}",
                        files::relative_name(&program.source, &self.problem.dir),
                        program.in_users_terms(&reason)
                    )));
                }
            }
        }
        Ok(Validation::Valid)
    }
}
