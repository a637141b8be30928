//! The result of one check.

use serde::Serialize;

use crate::judging::run;
use crate::model::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// The problem has nothing for this check to look at.
    Skipped,
    Warning,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub status: Status,
    pub message: String,
    /// A line for each case, file or solution concerned.
    pub details: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip)]
    pub exit_code: u8,
}

impl Finding {
    pub(super) fn new(status: Status, message: impl Into<String>) -> Finding {
        let exit_code = u8::from(status == Status::Failed);
        Finding { name: "", status, message: message.into(), details: Vec::new(), help: None, exit_code }
    }

    pub(super) fn details(self, details: Vec<String>) -> Finding {
        Finding { details, ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Finding {
        Finding { help: Some(help.into()), ..self }
    }
}

/// A check that could not be made has failed.
impl From<Error> for Finding {
    fn from(error: Error) -> Finding {
        let reported = run::reported(&error);
        let details = reported.detail.iter().flat_map(|detail| detail.lines()).map(str::to_owned).collect();
        let failed = Finding::new(Status::Failed, reported.message);
        Finding { details, help: reported.help, exit_code: reported.exit_code, ..failed }
    }
}
