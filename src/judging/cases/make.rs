//! Running a problem's generators and validators.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::Data;
use crate::cache::{Keyed, key_of};
use crate::exec::{Launch, Role};
use crate::files;
use crate::inputs::description::Description;
use crate::judging::{Head, Request, describe_ending};
use crate::model::{
    Bytes, Caps, Case, Ending, Error, InputSource, IoContext, Problem, Program, Result, Source, Validator, text,
};
use crate::parallel;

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
    /// The problem's folder, from which messages name a validator.
    dir: &'a Path,
    generators: HashMap<Source, Arc<Program>>,
    validators: Keyed<Vec<(Arc<Program>, &'a Validator)>>,
    pub description: Option<Description>,
    /// The hash of what the description was parsed from.
    description_key: String,
}

/// Everything that a generated input may depend on.
#[derive(Hash)]
pub(super) enum InputSpec<'a> {
    Run { generator: Arc<Program>, args: &'a [String], file: Option<&'a str> },
    Describe { description: &'a str, size: &'a str, seed: u32 },
}

impl<'a> InputPrograms<'a> {
    /// Builds the problem's validators, and the generators that `wanted` use. Call it inside the pool.
    pub fn build<'s>(
        request: &'a Request,
        problem: &'a Problem,
        wanted: impl IntoIterator<Item = &'s InputSource>,
    ) -> Result<InputPrograms<'a>> {
        let sources = wanted.into_iter().filter_map(InputSource::generator).unique().collect_vec();
        let generator = |source: &&Source| Ok(((*source).clone(), request.build_jury(source, "generator")?));
        let validator = |validator: &'a Validator| Ok((request.build_jury(&validator.source, "validator")?, validator));
        let (generators, validators) = rayon::join(
            || parallel::map(&sources, generator).collect::<Result<_>>(),
            || parallel::map(&problem.validators, validator).collect::<Result<_>>(),
        );
        let (text, function) = (problem.description.as_deref(), problem.rules.function.as_ref());
        Ok(InputPrograms {
            request,
            dir: &problem.dir,
            description: text.map(|text| Description::parse(text, function)).transpose()?,
            description_key: key_of(&(text, function)),
            generators: generators?,
            validators: Keyed::new(validators?),
        })
    }

    pub fn can_validate(&self) -> bool {
        !self.validators.is_empty() || self.description.is_some()
    }

    pub(super) fn spec<'s>(&'s self, source: &'s InputSource) -> Result<InputSpec<'s>> {
        Ok(match source {
            InputSource::Run { source, args, file } => {
                let generator = match self.generators.get(source) {
                    Some(built) => built.clone(),
                    None => self.request.build_jury(source, "generator")?,
                };
                InputSpec::Run { generator, args, file: file.as_deref() }
            }
            InputSource::Describe { size, seed } => {
                InputSpec::Describe { description: &self.description_key, size, seed: *seed }
            }
        })
    }

    /// The key of validating `case`, whose input has this hash.
    pub(super) fn validation_key(&self, case: &Case, input_hash: &str) -> String {
        key_of(&(&self.validators, &self.description_key, case, input_hash))
    }

    /// Writes one input. A generator that fails is an error, and the jury's fault.
    pub fn make(&self, source: &InputSource, input: &mut dyn Write) -> Result<()> {
        match self.spec(source)? {
            InputSpec::Run { generator, args, file } => run_generator(self.request, &generator, args, file, input),
            InputSpec::Describe { size, seed, .. } => {
                let Some(description) = &self.description else {
                    let error = Error::usage("there is no input description to draw from");
                    return Err(error.help("add the `input` key to problem.toml"));
                };
                input.write_all(&description.generate(size, seed)?).writing(self.request.cache().scratch())
            }
        }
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
        for (program, validator) in self.validators.iter() {
            let args: Vec<OsString> = validator.args_for(case).iter().map(OsString::from).collect();
            let mut stdout = Head::default();
            let launch = Launch { args: &args, stdin: input.stdin(), ..Launch::new(program, Role::Jury, CAPS) };
            let execution = self.request.execute(&launch, &mut stdout)?;
            if execution.ending == Ending::Exited(validator.valid_exit) {
                continue;
            }
            let ending = describe_ending(&execution, &CAPS);
            // A failed assertion is a usual way to refuse, so a signal counts as a refusal.
            if let Ending::Stopped(_) = execution.ending {
                let error = Error::system(format!("the validator {ending}")).in_file(&program.source);
                return Err(error.help("correct it and run again"));
            }
            let said = stdout.after_stderr(&execution);
            let is_brief = (1..=2).contains(&said.trim().lines().count());
            let reason = program.in_users_terms(&if is_brief { text::clip(said.trim(), 400) } else { ending });
            return Ok(Validation::Invalid(format!("{}: {reason}", files::relative_name(&program.source, self.dir))));
        }
        Ok(Validation::Valid)
    }
}

/// The input is the generator's stdout, or the `file` that it writes.
fn run_generator(
    request: &Request,
    generator: &Program,
    words: &[String],
    file: Option<&str>,
    input: &mut dyn Write,
) -> Result<()> {
    let args: Vec<OsString> = words.iter().map(OsString::from).collect();
    let launch = Launch { args: &args, ..Launch::new(generator, Role::Jury, CAPS) };
    let failed = |how: String| {
        let help = format!("its arguments were: {}", words.iter().map(|word| text::shell_word(word)).join(" "));
        Error::system(format!("the generator {how}")).in_file(&generator.source).help(help)
    };
    let mut slot = request.executor.slot()?;
    let stdout: &mut dyn Write = if file.is_some() { &mut io::sink() } else { &mut *input };
    let execution = request.gated(false, || slot.run(&launch, stdout))?;
    if !execution.succeeded() {
        return Err(failed(generator.in_users_terms(&describe_ending(&execution, &CAPS)))
            .detail(generator.in_users_terms(&execution.stderr_text())));
    }
    if let Some(name) = file {
        let path = slot.dir().join(name);
        files::plain_file_size(&path).ok_or_else(|| failed(format!("wrote no file `{name}`")))?;
        File::open(&path).and_then(|mut made| io::copy(&mut made, input)).writing(request.cache().scratch())?;
    }
    Ok(())
}
