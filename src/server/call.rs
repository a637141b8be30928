//! One request of an editor: its parameters, and the way to the engine and back.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_server::Notification;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Server, send};
use crate::files::WorkingDir;
use crate::interop::sites;
use crate::judging::{Engine, EngineSettings, Request};
use crate::model::{Cancel, Error, Event, Observer, Result};
use crate::workflows::targets::Choice;
use crate::workspace::Context;

/// The parameters of all the methods. A misspelt one is refused, since ignoring it could judge something else.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    pub folder: Option<PathBuf>,
    pub file: Option<String>,
    pub language: Option<String>,
    /// Marks the request's progress notifications. Without it there are none.
    pub token: Option<Value>,
    pub case: Option<String>,
    pub cases: Vec<String>,
    pub debug: bool,
    pub fresh: bool,
    pub text: Option<String>,
    pub name: Option<String>,
    pub port: Option<u16>,
}

pub struct Call<'a> {
    pub server: &'a Server,
    pub params: Params,
    pub cancel: Cancel,
}

pub fn required<'a>(value: &'a Option<String>, name: &str) -> Result<&'a str> {
    value.as_deref().ok_or_else(|| Error::usage(format!("the parameter `{name}` is missing")))
}

impl Call<'_> {
    /// Read afresh for each request, since the settings may have been edited.
    pub fn context(&self) -> Result<Context> {
        let folder = self.server.here.existing(self.params.folder.as_deref().unwrap_or(".".as_ref()))?;
        let context = Context::load(WorkingDir::new(folder), self.params.file.as_deref().map(AsRef::as_ref))?;
        sites::check_kinds(&context.config)?;
        Ok(context)
    }

    pub fn choice(&self) -> Result<Choice> {
        let target = Some(required(&self.params.file, "file")?.to_owned());
        Ok(Choice { target, language: self.params.language.clone(), ..Choice::default() })
    }

    pub fn progress(&self) -> Progress {
        Progress(self.params.token.clone())
    }

    pub fn request(&self) -> Result<Request> {
        let context = self.context()?;
        let engine = Engine::reuse(&mut self.server.engine.lock(), EngineSettings::of(&context.config)?)?;
        engine.request(context, self.cancel.clone(), Arc::new(self.progress()))
    }
}

pub struct Progress(Option<Value>);

impl Progress {
    pub fn tell(&self, value: impl Serialize) {
        if let (Some(token), Ok(value)) = (&self.0, serde_json::to_value(value)) {
            send(Notification { method: "$/progress".to_owned(), params: json!({ "token": token, "value": value }) });
        }
    }
}

impl Observer for Progress {
    fn notify(&self, event: Event<'_>) {
        self.tell(event);
    }
}
