//! The YAML at the top of a post, which may hold its title and even its samples.

use regex::regex;
use serde_json::Value;

use crate::model::Sample;

/// YAML beyond this size is not a post's settings.
const SIZE_CAP: usize = 64 << 10;

#[derive(Default)]
pub struct FrontMatter {
    /// Its bytes in the page.
    pub length: usize,
    pub title: Option<String>,
    pub samples: Vec<Sample>,
}

pub fn read(text: &str) -> FrontMatter {
    let Some(found) =
        regex!(r"(?s)^\s*---\n([\w-]+ ?:.*?\n)--- *\n").captures(text).filter(|it| it[0].len() < SIZE_CAP)
    else {
        return FrontMatter::default();
    };
    // A title such as `[HDU] 1003` is not valid YAML, and is common.
    let title = ["title", "name"].into_iter().find_map(|key| {
        let value = found[1].lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned()).filter(|title| (1..=600).contains(&title.len()))
    });
    let settings: Value = serde_saphyr::from_str(&found[1]).unwrap_or_default();
    let lists = settings.as_object().into_iter().flat_map(|keys| keys.values()).filter_map(Value::as_array);
    FrontMatter { length: found[0].len(), title, samples: lists.flatten().filter_map(sample).collect() }
}

fn sample(entry: &Value) -> Option<Sample> {
    let side = |keys: [&str; 2]| {
        let text = match keys.iter().find_map(|key| entry.get(key))? {
            Value::String(text) => text.clone(),
            Value::Number(number) if !number.is_f64() => number.to_string(),
            _ => return None,
        };
        Some(if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" })
    };
    Some(Sample { input: side(["input", "in"])?, answer: Some(side(["output", "out"])?) })
}
