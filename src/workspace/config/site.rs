//! A `[sites.NAME]` table.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};
use url::Url;

use crate::model::{Bytes, parse_size};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteConfig {
    #[serde(skip)]
    pub name: String,
    /// It comes from the user's own `judge.toml`, not a workspace's.
    #[serde(skip)]
    pub trusted: bool,
    /// `interop::sites` knows the kinds, and checks this.
    pub kind: Option<Spanned<String>>,
    #[serde(deserialize_with = "address")]
    pub url: Option<Url>,
    /// The contest of a problem whose address names none.
    pub contest: Option<Word>,
    /// The site's id or name for each of our languages.
    pub languages: BTreeMap<String, Word>,
    #[serde(deserialize_with = "edition")]
    pub edition: Option<String>,
    /// Compiler flags by language.
    pub flags: BTreeMap<String, Vec<String>>,
    pub crates: Option<Vec<String>>,
    #[serde(deserialize_with = "size")]
    pub size_limit: Option<Bytes>,
    /// The port that the cph-submit extension polls.
    pub cph_port: Option<u16>,
}

/// An id, which people write with or without quotes.
#[derive(Clone, Debug)]
pub struct Word(pub String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Word, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Word(text)),
            Value::Integer(number) => Ok(Word(number.to_string())),
            _ => Err(D::Error::custom("expected a string or a whole number")),
        }
    }
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    match Url::parse(String::deserialize(deserializer)?.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
        _ => Err(D::Error::custom("this is not a web address; write it like `https://oj.example.edu/`")),
    }
}

fn edition<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    parse_edition(&Word::deserialize(deserializer)?.0).map(Some).map_err(D::Error::custom)
}

pub(super) fn parse_edition(text: &str) -> Result<String, String> {
    match text {
        "2015" | "2018" | "2021" | "2024" => Ok(text.to_owned()),
        _ => Err(format!("`{text}` is not a Rust edition; choose from 2015, 2018, 2021, 2024")),
    }
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Bytes>, D::Error> {
    let text = Word::deserialize(deserializer)?.0;
    if text.parse::<u64>().is_ok() {
        return Err(D::Error::custom("a size limit needs its unit; write it like `\"64KiB\"`"));
    }
    parse_size(&text).map(Some).map_err(D::Error::custom)
}
