//! The problems that the Competitive Companion browser extension sends.

use serde::Deserialize;

use crate::files::unix_lines;
use crate::interop::id;
use crate::model::{Draft, Sample, parse_duration, parse_size, text};

const SAMPLE_CAP: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// In MiB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Batch {
    pub id: String,
    pub size: usize,
}

impl Task {
    pub fn read(body: &[u8]) -> Result<Task, String> {
        // On the port that CHelper uses, a line comes ahead of the JSON.
        let task: Task = serde_json::from_slice(body.strip_prefix(b"json").unwrap_or(body)).map_err(|cause| {
            format!("it is not a Competitive Companion problem: {}", text::clip(&cause.to_string(), 200))
        })?;
        if task.tests.len() > SAMPLE_CAP {
            return Err(format!("it has more samples than the limit of {SAMPLE_CAP}"));
        }
        Ok(task)
    }

    pub fn into_draft(self) -> Draft {
        let mut notes = Vec::new();
        let sample = |test: Test| Sample { input: unix_lines(&test.input), answer: Some(unix_lines(&test.output)) };
        if self.tests.iter().any(|test| regex::regex!(r"[0-9]\.[0-9]{5}").is_match(&test.output)) {
            let note =
                "the answers hold real numbers and the extension sends no tolerance; set `tolerance` if one applies";
            notes.push(note.to_owned());
        }
        let (input_file, output_file) = (file_name(self.input, &mut notes), file_name(self.output, &mut notes));
        let url = self.url.filter(|url| url.starts_with("http://") || url.starts_with("https://"));
        Draft {
            id: url.as_deref().and_then(id::problem_id),
            title: Some(self.name).filter(|name| !name.trim().is_empty()),
            url,
            time_limit: self.time_limit.and_then(|limit| parse_duration(&format!("{limit}ms")).ok()),
            memory_limit: self.memory_limit.and_then(|limit| parse_size(&format!("{limit}MiB")).ok()),
            samples: self.tests.into_iter().map(sample).collect(),
            input_file,
            output_file,
            interactive: self.interactive.unwrap_or(false),
            notes,
            ..Draft::default()
        }
    }
}

fn file_name(stream: Option<Stream>, notes: &mut Vec<String>) -> Option<String> {
    let stream = stream?;
    if stream.kind == "regex" {
        notes.push("the site names its input file by a pattern; here the input is stdin".to_owned());
    }
    if stream.kind == "file" { stream.file_name } else { None }
}
