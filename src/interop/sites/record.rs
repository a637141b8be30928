//! The local record of submissions: for each, the source that was sent and how it fared.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::files::{self, home};
use crate::model::{IoContext, Result, Sample};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    NotSubmitted,
    /// `--dry-run` found nothing in the way.
    DryRun,
    /// The user has the source and the page, and submits it themselves.
    HandedOff,
    /// Sent, status unknown.
    Unknown,
    Judged,
}

/// The site's verdict. Its figures are in its own words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// `AC`, `WA` and our other codes where they fit, else the site's own.
    pub verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// Such as `3 of 12 cases passed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// The compiler's or the judge's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip)]
    pub failing_case: Option<Sample>,
}

impl Outcome {
    pub fn of(verdict: impl Into<String>) -> Outcome {
        Outcome { verdict: Some(verdict.into()), ..Outcome::default() }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict.as_deref() == Some("AC")
    }
}

/// One submission. This is also the `--json` document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub version: u32,
    pub status: Status,
    /// When it was made, in RFC 3339.
    pub at: String,
    pub site: String,
    /// The problem, as the site names it.
    pub problem: String,
    pub solution: String,
    pub language: String,
    pub bytes: usize,
    /// The verdict on the local cases, if there are any.
    pub local_verdict: Option<String>,
    /// The site's id for it.
    pub id: Option<String>,
    pub link: Option<String>,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Why there is no verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Where the source that was sent is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The regression case that was made of the site's failing one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regression: Option<String>,
}

impl Record {
    pub fn now() -> Record {
        let at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Record { version: VERSION, at, ..Record::default() }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).map_err(std::io::Error::from).writing(path)?;
        files::write_atomic(path, format!("{json}\n").as_bytes())
    }

    /// `AC on kattis, 2026-03-01`.
    pub fn summary(&self) -> String {
        let result = match self.status {
            Status::Judged => self.outcome.verdict.as_deref().unwrap_or_default(),
            Status::Unknown => "status unknown",
            Status::HandedOff => "handed to the browser",
            Status::NotSubmitted | Status::DryRun => "not submitted",
        };
        format!("{result} on {}, {}", self.site, self.at.split('T').next().unwrap_or_default())
    }
}

/// The submissions of one problem, as `N.json` beside the source `N.EXTENSION`.
pub struct History {
    home: PathBuf,
    dir: PathBuf,
}

impl History {
    /// That of problem `id` in the workspace at `root`.
    pub fn of(root: &Path, id: &str) -> History {
        let home = root.join(".submissions");
        History { dir: home.join(id), home }
    }

    /// That of files which belong to no problem.
    pub fn loose() -> Result<History> {
        let home = home::config_dir()?.join("submissions");
        Ok(History { dir: home.clone(), home })
    }

    /// The numbers in use, the newest first.
    fn numbers(&self) -> impl Iterator<Item = u32> {
        let names = fs::read_dir(&self.dir).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(|name| name.to_str()?.strip_suffix(".json")?.parse().ok()).sorted().rev()
    }

    /// The records that can be read, the newest first, with the path that each has without its extension.
    fn records(&self) -> impl Iterator<Item = (Record, PathBuf)> {
        self.numbers().filter_map(|number| {
            let path = self.dir.join(number.to_string());
            let record: Record = serde_json::from_str(&files::read_text(&path.with_extension("json")).ok()?).ok()?;
            if record.version == VERSION && record.status != Status::NotSubmitted { Some((record, path)) } else { None }
        })
    }

    /// The last submission that left this machine or went to the browser.
    pub fn last(&self) -> Option<Record> {
        self.records().next().map(|(record, _)| record)
    }

    /// The last time that this very source was sent to the same site.
    pub fn same(&self, site: &str, code: &str, extension: &str) -> Option<Record> {
        let is_same = |source: PathBuf| files::read_bytes(&source).is_ok_and(|old| old == code.as_bytes());
        let mut sent = self.records().filter(|(record, _)| record.status != Status::HandedOff && record.site == site);
        Some(sent.find(|(record, path)| record.bytes == code.len() && is_same(path.with_extension(extension)))?.0)
    }

    /// Takes the next number, and keeps `code` under it. Gives the path for the record.
    pub fn add(&self, code: &str, extension: &str) -> Result<PathBuf> {
        files::write_new(&self.home.join(".gitignore"), &b"*\n"[..])?;
        let mut number = self.numbers().next().map_or(1, |last| u64::from(last) + 1);
        loop {
            let path = self.dir.join(format!("{number}.json"));
            let source = path.with_extension(extension);
            if files::write_new(&path, &b"{}\n"[..])? && files::write_new(&source, code.as_bytes())? {
                return Ok(path);
            }
            number += 1;
        }
    }
}
