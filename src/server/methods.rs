//! What an editor can ask for. Each method only turns its parameters into a call of a workflow.

use serde::Serialize;
use serde_json::{Value, json};

use super::call::{Call, required};
use crate::interop::companion::{Arrival, Listener};
use crate::judging::build::BuildOptions;
use crate::judging::run;
use crate::model::{Error, ReportedError, Result, text};
use crate::workflows::cases::{self, Destination, NewCase};
use crate::workflows::overrides::Overrides;
use crate::workflows::targets::Subject;
use crate::workflows::{exec, import, test};

/// Raised only if a method or a field is ever taken away.
const VERSION: u32 = 1;

type Method = fn(&Call<'_>) -> Result<Value>;

const METHODS: [(&str, Method); 8] = [
    ("about", about),
    ("cases", list),
    ("test", judge),
    ("add", add),
    ("accept", accept),
    ("remove", remove),
    ("debug", debug),
    ("listen", listen),
];

pub fn named(name: &str) -> Result<Method, String> {
    let unknown = || format!("there is no method `{name}`; {}", text::suggest(name, METHODS.map(|(known, _)| known)));
    METHODS.iter().find(|(known, _)| *known == name).map(|(_, method)| *method).ok_or_else(unknown)
}

/// This fails for a path that is not UTF-8.
fn to_json(value: impl Serialize) -> Result<Value> {
    serde_json::to_value(value)
        .map_err(|cause| Error::usage(format!("cannot say it in JSON: {cause}")).help("rename the file"))
}

fn about(call: &Call<'_>) -> Result<Value> {
    let languages = call.context()?.config.languages;
    let extensions = Vec::from_iter(languages.all().iter().flat_map(|language| &language.extensions));
    Ok(json!({ "version": VERSION, "judge": env!("CARGO_PKG_VERSION"), "extensions": extensions }))
}

fn list(call: &Call<'_>) -> Result<Value> {
    let subject = Subject::of(&call.request()?, &call.choice()?)?;
    let (problem, cases) = (&subject.problem, to_json(cases::list(&subject))?);
    Ok(json!({ "problem": problem.id, "title": problem.title, "url": problem.url, "cases": cases }))
}

fn judge(call: &Call<'_>) -> Result<Value> {
    let (params, request) = (&call.params, call.request()?);
    let file = required(&params.file, "file")?;
    let build = BuildOptions { debug: params.debug, ..BuildOptions::default() };
    let cases = params.cases.iter().map(|name| globset::escape(name)).collect();
    let options = test::Options {
        cases: None,
        language: params.language.clone(),
        overrides: Overrides::default(),
        command: format!("judge test {}{}", text::shell_word(file), if params.debug { " --debug" } else { "" }),
        run: run::Options { cases, fresh: params.fresh, build, ..run::Options::default() },
    };
    let report = test::test(&request, file.as_ref(), &options)?;
    call.cancel.check()?;
    to_json(report)
}

fn add(call: &Call<'_>) -> Result<Value> {
    let (context, choice) = (call.context()?, call.choice()?);
    let destination = Destination::of(&context, &choice)?;
    let text = cases::tidy_case(required(&call.params.text, "text")?.into(), "text".as_ref(), |_| {});
    let (input, answer) = cases::for_function(cases::split_paste(text)?, cases::signature(&context, &choice).as_ref())?;
    let case =
        NewCase { input: &input, answer: answer.as_deref(), name: call.params.name.as_deref(), is_sample: false };
    to_json(destination.add(case)?)
}

fn accept(call: &Call<'_>) -> Result<Value> {
    let request = call.request()?;
    let subject = Subject::of(&request, &call.choice()?)?;
    let case = subject.case(required(&call.params.case, "case")?)?;
    cases::own_files(case)?;
    let old = cases::run(&request, &subject, case, call.params.debug)?.accept(case)?;
    Ok(json!({ "kept": to_json(Vec::from_iter(old))? }))
}

fn remove(call: &Call<'_>) -> Result<Value> {
    let subject = Subject::of(&call.request()?, &call.choice()?)?;
    Ok(json!({ "kept": to_json(cases::remove(subject.case(required(&call.params.case, "case")?)?)?)? }))
}

fn debug(call: &Call<'_>) -> Result<Value> {
    let (request, case) = (call.request()?, required(&call.params.case, "case")?.to_owned());
    let options = exec::Options { choice: call.choice()?, case: Some(case), debug: true, in_debugger: true };
    let start =
        exec::prepare(&request, &options)?.map_err(|messages| Error::usage("it does not compile").detail(messages))?;
    to_json(start.for_adapter(&request)?)
}

/// Goes on until it is cancelled.
fn listen(call: &Call<'_>) -> Result<Value> {
    let (options, progress) =
        (import::Options { id: None, language: call.params.language.as_deref() }, call.progress());
    options.check(&call.context()?)?;
    let listener = Listener::bind(call.params.port, &call.cancel)?;
    progress.tell(json!({ "event": "listening", "port": listener.port }));
    while let Some(arrival) = listener.receive() {
        let told = match arrival {
            Arrival::Refused(reason) => Err(Error::usage(format!("refused a request: {reason}"))),
            Arrival::Problem { draft, position, of } => call.context().and_then(|context| {
                let import::Imported { id, solution, notes, .. } = import::save(&context, &draft, options)?;
                let file = to_json(solution)?;
                Ok(json!({ "event": "received", "problem": id, "file": file, "position": position, "of": of, "notes": notes }))
            }),
        };
        progress.tell(
            told.unwrap_or_else(|error| json!({ "event": "not_received", "error": ReportedError::from(&error) })),
        );
    }
    Err(Error::interrupted())
}
