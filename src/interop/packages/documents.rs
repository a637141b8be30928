//! Reading a package's YAML, JSON and TOML, with errors that point at the place.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Captures, regex};
use serde::de::{self, DeserializeOwned, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_saphyr::UserMessageFormatter;

use crate::files;
use crate::model::{Bytes, Error, Limits, Result, parse_duration, parse_size, text};
use crate::workspace::config::document::offset_of;

/// The keys of a map that no field took.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

pub fn malformed(message: impl fmt::Display, path: &Path) -> Error {
    Error::usage(text::clip(&message.to_string(), 300)).in_file(path).help("correct the file")
}

pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse_yaml(&files::read_text(path)?, path)
}

/// An empty document is the default.
pub fn parse_yaml<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let document = serde_saphyr::from_str_with_options::<Option<T>>(text, options).map_err(|cause| {
        let error = malformed(without_place(&cause.render_with_formatter(&UserMessageFormatter)), path);
        let Some(place) = cause.location() else { return error };
        error.at(text, offset_of(text, place.line() as usize, place.column() as usize))
    });
    Ok(document?.unwrap_or_default())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = files::read_text(path)?;
    serde_json::from_str(&text).map_err(|cause| {
        malformed(without_place(&cause.to_string()), path).at(&text, offset_of(&text, cause.line(), cause.column()))
    })
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = files::read_text(path)?;
    toml::from_str(&text)
        .map_err(|cause| malformed(cause.message(), path).at(&text, cause.span().map_or(0, |span| span.start)))
}

fn without_place(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(message, _)| message)
}

/// A warning for each of the `other` keys of `map`, but the words in `ignored`, which have no bearing on judging.
pub fn unknown_keys(map: &impl Serialize, other: &OtherKeys, ignored: &str, file: &str) -> Vec<String> {
    let ignored: Vec<&str> = ignored.split_whitespace().collect();
    let warning = |key: &String| {
        // Serialising lists the keys that are read, which a mistyped one may be meant for.
        let fields = serde_json::to_value(map).unwrap_or_default();
        let read = fields.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let near = text::nearest(key, read.chain(ignored.to_vec())).map(|near| format!("; did you mean `{near}`?"));
        format!("{file}: the key `{}` is not known, and is ignored{}", text::clip(key, 80), near.unwrap_or_default())
    };
    other.keys().filter(|key| !ignored.contains(&key.as_str())).map(warning).collect()
}

type Stated<'a> = (&'a str, &'a Option<Scalar>);

/// `limits` with those that `path` states. A bare number counts in milliseconds, or in `memory_unit`.
pub fn limits(mut limits: Limits, time: Stated, memory: Stated, memory_unit: &str, path: &Path) -> Result<Limits> {
    if let (key, Some(time)) = time {
        limits.time = time.duration("ms", key, path)?;
    }
    if let (key, Some(memory)) = memory {
        limits.memory = memory.size(memory_unit, key, path)?;
    }
    Ok(limits)
}

/// A string, a number or a truth value, as text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scalar(pub String);

impl Scalar {
    /// The duration under `key` in the file `path`. A bare number counts in `unit`.
    pub fn duration(&self, unit: &str, key: &str, path: &Path) -> Result<Duration> {
        parse_duration(&self.with_unit(unit)).map_err(bad_value(key, path))
    }

    pub fn size(&self, unit: &str, key: &str, path: &Path) -> Result<Bytes> {
        parse_size(&self.with_unit(unit)).map_err(bad_value(key, path))
    }

    fn with_unit(&self, unit: &str) -> String {
        let text = self.0.trim();
        if text.ends_with(|c: char| c.is_ascii_digit()) { format!("{text}{unit}") } else { text.to_owned() }
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Scalar, D::Error> {
        match Shape::<IgnoredAny>::deserialize(deserializer)? {
            Shape::One(text) => Ok(Scalar(text)),
            _ => Err(de::Error::custom("expected a single value here, not a list or a map")),
        }
    }
}

/// A value that may be written as one scalar, as a list of them, or as the map `M`.
#[derive(Clone, Debug, Serialize)]
pub enum Shape<M> {
    One(String),
    List(Vec<String>),
    Map(#[serde(skip)] M),
}

/// A list, or a string of words.
pub type Words = Shape<OtherKeys>;

/// The items of a list, the words of a string, and nothing of a map.
pub fn words<'a, M: 'a>(value: impl Into<Option<&'a Shape<M>>>) -> Vec<String> {
    match value.into() {
        Some(Shape::One(text)) => text.split_whitespace().map(str::to_owned).collect(),
        Some(Shape::List(items)) => items.clone(),
        Some(Shape::Map(_)) | None => Vec::new(),
    }
}

impl<'de, M: Deserialize<'de>> Deserialize<'de> for Shape<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shape<M>, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(std::marker::PhantomData))
    }
}

struct ShapeVisitor<M>(std::marker::PhantomData<M>);

impl<'de, M: Deserialize<'de>> Visitor<'de> for ShapeVisitor<M> {
    type Value = Shape<M>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Shape<M>, E> {
        Ok(Shape::One(String::new()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Shape<M>, E> {
        Ok(Shape::One(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Shape<M>, E> {
        Ok(Shape::One(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Shape<M>, E> {
        Ok(Shape::One(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Shape<M>, E> {
        Ok(Shape::One(format!("{value:?}")))
    }

    fn visit_str<E>(self, value: &str) -> Result<Shape<M>, E> {
        Ok(Shape::One(value.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Shape<M>, A::Error> {
        // As strings, so that an argument such as `007` or `1e-6` keeps its spelling.
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Shape::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Shape<M>, A::Error> {
        M::deserialize(de::value::MapAccessDeserializer::new(map)).map(Shape::Map)
    }
}

/// A glob in `path`, whose `*` stays within a folder.
pub fn glob(pattern: &str, path: &Path) -> Result<GlobMatcher> {
    // People put spaces between alternatives, and no name in a package has any.
    let tight = |braces: &Captures<'_>| regex!(r"\s*([{,}])\s*").replace_all(&braces[0], "$1").into_owned();
    let pattern = regex!(r"\{[^{}]*\}").replace_all(pattern, tight);
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
    Ok(glob.map_err(|cause| malformed(cause, path))?.compile_matcher())
}

pub fn number(text: &str, what: &str, path: &Path) -> Result<f64> {
    let parsed = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    parsed.ok_or_else(|| malformed(format!("`{what}` must be a number, not `{text}`"), path))
}

pub fn bad_value<'a>(key: &'a str, path: &'a Path) -> impl Fn(String) -> Error + 'a {
    move |why| malformed(format!("{key}: {why}"), path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_keep_their_spelling() {
        let map: BTreeMap<String, Words> = parse_yaml("a: [007, 1e-6, no]\nb: x  y\nc: 5", Path::new("t")).unwrap();
        assert_eq!(words(&map["a"]), ["007", "1e-6", "no"]);
        assert_eq!(words(&map["b"]), ["x", "y"]);
        assert_eq!(words(&map["c"]), ["5"]);
    }

    #[test]
    fn a_document_of_comments_is_empty_and_a_broken_one_has_a_place() {
        assert!(parse_yaml::<OtherKeys>("# nothing\n", Path::new("t")).unwrap().is_empty());
        let error = parse_yaml::<BTreeMap<String, u32>>("题: 1\nb: two\n", Path::new("t")).unwrap_err();
        assert_eq!(error.parts().place.as_ref().map(|place| (place.line, place.column)), Some((2, 4)));
    }
}
