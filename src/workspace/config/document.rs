//! A TOML file that the user wrote, with errors that point at the place in it.

use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use crate::files;
use crate::model::{Error, Limits, Place, Result, parse_size_limit, parse_time_limit, text};

/// A value of any type, if its key is there.
pub type Setting = Option<Spanned<Value>>;

pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

/// The error for a message of the parsers in `model`. They serve flags too, so they give `WHAT; NEXT STEP` as one line.
pub fn parser_error(line: String) -> Error {
    match line.rsplit_once("; ") {
        Some((message, help)) => Error::usage(message).help(help),
        None => Error::usage(line),
    }
}

/// The byte offset of a line and a column in characters, both counted from 1.
pub fn offset_of(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let within = text[start..].chars().take_while(|&c| c != '\n').take(column.saturating_sub(1));
    start + within.map(char::len_utf8).sum::<usize>()
}

impl Document {
    pub fn read_if_present(path: &Path) -> Result<Option<Document>> {
        match files::read_text(path) {
            Ok(text) => Ok(Some(Document { path: path.to_owned(), text })),
            Err(_) if fs::symlink_metadata(path).is_err() => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|cause| self.explain(cause.message(), cause.span().map_or(0, |span| span.start)))
    }

    /// Reads a value that has several forms as one of them.
    pub fn convert<T: DeserializeOwned>(&self, value: &Spanned<Value>) -> Result<T> {
        value.get_ref().clone().try_into().map_err(|cause| self.explain(cause.message(), value.span().start))
    }

    /// Rewords the TOML parser's message, with the nearest key for a mistyped one. Its errors have no kind to match on.
    fn explain(&self, message: &str, offset: usize) -> Error {
        let placed = |message: &str| Error::usage(message).in_file(&self.path).at(&self.text, offset);
        let mut quoted = message.split('`').skip(1).step_by(2);
        for (start, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
            if message.starts_with(start) {
                let word = quoted.next().unwrap_or_default();
                return placed(&format!("unknown {noun} `{word}`")).help(text::suggest(word, quoted));
            }
        }
        if let Some(found) =
            regex!(r#"^invalid type: string "([^"]*)", expected (?:[fiu]\d+|usize|a nonzero|a boolean)"#)
                .captures(message)
        {
            let wanted = if message.contains("expected a boolean") { "`true` or `false`" } else { "a number" };
            let help = match found[1].parse::<Value>() {
                Ok(bare) => format!("drop the quotes: write {bare}"),
                Err(_) => format!("write {wanted}, with no quotes"),
            };
            return placed(&format!("this is text, but it must be {wanted}")).help(help);
        }
        let line = Place::of(&self.text, offset).text;
        let is_lookalike = |c: &char| "“”‘’\u{a0}\u{3000}".contains(*c) || ('！'..='～').contains(c);
        placed(message.trim_end()).help(if let Some(c) = line.chars().find(is_lookalike) {
            format!("this line holds `{c}` (U+{:04X}); TOML needs plain quotes, spaces and punctuation", c as u32)
        } else if message.contains("expected a sequence") {
            "write a list, as in `[\"one\", \"two\"]`; a table that can be repeated has [[double brackets]]".to_owned()
        } else if message.starts_with("invalid ") && message.contains(", expected ") && !message.contains("a string") {
            "give this key a value of the kind that it expects".to_owned()
        } else if line.contains('\\') {
            "write paths with `/`, or put text with a backslash in 'single quotes'".to_owned()
        } else {
            "correct this line; text goes in \"double quotes\"".to_owned()
        })
    }

    pub fn error<T>(&self, at: &Spanned<T>, message: impl Into<String>) -> Error {
        Error::usage(message).in_file(&self.path).at(&self.text, at.span().start)
    }

    pub fn locate<T, U>(&self, at: &Spanned<T>, result: Result<U>) -> Result<U> {
        result.map_err(|error| error.in_file(&self.path).at(&self.text, at.span().start))
    }

    /// Parses a string's text, and points the parser's error at its place in this file.
    pub fn embedded<U>(&self, string: &Spanned<String>, parse: impl FnOnce(&str) -> Result<U>) -> Result<U> {
        parse(string.get_ref()).map_err(|error| {
            let span = string.span();
            let inner = error.parts().place.as_ref().and_then(|place| {
                let start = self.text.get(span.clone())?.find(string.get_ref())?;
                Some(start + offset_of(string.get_ref(), place.line, place.column))
            });
            error.in_file(&self.path).at(&self.text, span.start + inner.unwrap_or(0))
        })
    }

    /// Reads a string or a number with one of the parsers in `model`.
    pub fn scalar<U>(&self, setting: &Setting, parse: impl FnOnce(&str) -> Result<U, String>) -> Result<Option<U>> {
        let Some(value) = setting else { return Ok(None) };
        let text = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
        self.check(value, parse(&text)).map(Some)
    }

    /// Points the [`parser_error`] of `result` at a value.
    pub fn check<T, U>(&self, at: &Spanned<T>, result: Result<U, String>) -> Result<U> {
        self.locate(at, result.map_err(parser_error))
    }

    pub fn limits(&self, base: Limits, time: &Setting, memory: &Setting, output: &Setting) -> Result<Limits> {
        Ok(Limits {
            time: self.scalar(time, parse_time_limit)?.unwrap_or(base.time),
            memory: self.scalar(memory, parse_size_limit)?.unwrap_or(base.memory),
            output: self.scalar(output, parse_size_limit)?.or(base.output),
        })
    }

    pub fn multiplier(&self, setting: &Option<Spanned<f64>>) -> Result<Option<f64>> {
        if let Some(value) = setting.as_ref().filter(|value| !(0.01..=100.0).contains(value.get_ref())) {
            let message = format!("a time multiplier of {value} is out of range");
            return Err(self.error(value, message).help("use a number from 0.01 to 100"));
        }
        Ok(setting.clone().map(Spanned::into_inner))
    }

    /// A list of words, or one string that is split as a shell would split it.
    pub fn words(&self, value: &Spanned<Value>) -> Result<Vec<String>> {
        let word = |item: &Value| match item {
            Value::String(word) => Some(word.clone()),
            Value::Integer(_) | Value::Float(_) => Some(item.to_string()),
            _ => None,
        };
        let words = match value.get_ref() {
            Value::String(line) => shlex::split(line),
            Value::Array(items) => items.iter().map(word).collect(),
            other => word(other).map(|word| vec![word]),
        };
        words.ok_or_else(|| self.error(value, "this is not a list of words").help("write it like `[\"one\", \"two\"]`"))
    }

    /// A path relative to this file, which must exist.
    pub fn existing_path(&self, name: &Spanned<String>) -> Result<PathBuf> {
        let path = self.dir().join(name.get_ref().replace('\\', "/"));
        if !name.get_ref().is_empty() && path.exists() {
            return Ok(path.components().collect());
        }
        let beside = files::walk(self.dir(), 2).unwrap_or_default();
        let beside: Vec<String> = beside.iter().map(|file| files::relative_name(file, self.dir())).collect();
        let near = text::nearest(name.get_ref(), beside.iter().map(String::as_str));
        let help = near.map(|near| format!("did you mean `{near}`?"));
        let help = help.as_deref().unwrap_or("create it; the path is relative to this file's folder");
        Err(self.error(name, format!("`{name}` does not exist")).help(help))
    }

    pub fn path_within(&self, name: &Spanned<String>, root: &Path) -> Result<PathBuf> {
        let path = self.existing_path(name)?;
        let help = "move the file into the workspace, or name it in your own judge.toml";
        match (fs::canonicalize(&path), fs::canonicalize(root)) {
            (Ok(real), Ok(root)) if real.starts_with(&root) => Ok(path),
            _ => Err(self.error(name, format!("`{name}` lies outside the workspace")).help(help)),
        }
    }
}
