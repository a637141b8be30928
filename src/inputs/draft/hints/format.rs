//! Hints from a format block, as AtCoder's statements have.

use itertools::Itertools;
use regex::regex;

use super::{Hint, Size, size};
use crate::inputs::draft::shape::key;

/// Reads lines such as `N M`, `A_1 A_2 ... A_N`, and those around a line of dots.
pub fn format_lines(section: &[String]) -> Vec<Hint> {
    let is_format = |line: &&String| {
        regex!(r"^(?:[A-Za-z]{1,2}[0-9]?(?-u:\b)|[A-Za-z]+_(?:\{[^{}]*\}|[A-Za-z0-9])|\.{2,}|[: ])+$").is_match(line)
    };
    let (mut hints, mut after_dots): (Vec<Hint>, bool) = (Vec::new(), false);
    for line in section.iter().filter(is_format) {
        let items = regex!(r"([A-Za-z]+)(?:_(\{[^{}]*\}|[A-Za-z0-9])|([0-9]))?").captures_iter(line).collect_vec();
        let subscript =
            |item: &regex::Captures| item.get(2).or(item.get(3)).map_or(String::new(), |own| key(own.as_str()));
        let (Some(first), Some(last)) = (items.first(), items.last()) else {
            after_dots = true;
            continue;
        };
        let bases = items.iter().map(|item| item[1].to_owned()).unique().collect_vec();
        if std::mem::take(&mut after_dots) {
            let start = hints.iter().rposition(|hint| !hint.text.starts_with(&bases[0]) || hint.lines.is_some());
            let start = start.map_or(0, |before| before + 1);
            let from = hints.get(start).and_then(|hint| regex!("[0-9]").find(&hint.text)?.as_str().parse().ok());
            hints.truncate(start + 1);
            if let Some(hint) = hints.get_mut(start) {
                let rows = subscript(first).split(',').next().and_then(size);
                hint.lines = rows.map(|rows| Size { plus: rows.plus + 1 - from.unwrap_or(1), ..rows });
                hint.names = bases;
            }
            hints.retain(|hint| !regex!("(?i)^(?:test|case)").is_match(&hint.text));
            continue;
        }
        let mut hint = Hint { text: line.clone(), ..Hint::default() };
        if line.contains("..") {
            hint.is_numeric = regex!(r"_\S+ +[A-Za-z.]").is_match(line)
                && !regex!(r"[0-9}] ?[A-Za-z]_").is_match(&line.replace(' ', "  "));
            let from: i128 = subscript(first).rsplit(',').next().and_then(|own| own.parse().ok()).unwrap_or(1);
            let width = subscript(last).rsplit(',').next().and_then(size);
            (hint.width, hint.names) = (width.map(|own| Size { plus: own.plus + 1 - from.min(2), ..own }), bases);
        } else {
            (hint.words, hint.names) = (Some(items.len()), items.iter().map(|item| key(&item[0])).collect());
        }
        hints.push(hint);
    }
    // The lines after the queries say what kinds there are.
    let queries = hints.iter().position(|hint| hint.text.to_lowercase().starts_with("query"));
    if let Some(queries) = queries {
        hints.truncate(queries + 1);
        (hints[queries].words, hints[queries].names) = (None, Vec::new());
    }
    hints.into_iter().map(|hint| Hint { text: String::new(), ..hint }).collect()
}
