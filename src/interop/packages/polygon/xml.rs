//! Finding things in `problem.xml`, with errors that point into it.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::interop::packages::{Package, documents, malformed};
use crate::model::{Error, Result};
use crate::workspace::config::document::offset_of;

/// The most elements within each other; a real manifest has eight.
const MAX_NESTING: usize = 64;

pub struct Manifest<'a> {
    pub package: &'a Package,
    pub path: &'a Path,
    pub text: &'a str,
}

/// The elements at a path such as `names/name` below `node`.
pub fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.into_iter().flat_map(|node| node.children().filter(|child| child.has_tag_name(name))).collect()
    })
}

pub fn first<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Option<Node<'a, 'x>> {
    all(node, path).into_iter().next()
}

/// `pattern` with `number` for its `%d` or `%02d`.
fn fill(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}

impl<'a> Manifest<'a> {
    pub fn parse(&self) -> Result<Document<'a>> {
        let mut depth = 0usize;
        for tag in self.text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
            let is_empty = tag.trim_end().ends_with("/>");
            depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
            if depth > MAX_NESTING {
                return Err(malformed(format!("its elements nest deeper than the limit of {MAX_NESTING}"), self.path));
            }
        }
        Document::parse(self.text).map_err(|cause| {
            let offset = offset_of(self.text, cause.pos().row as usize, cause.pos().col as usize);
            malformed(cause, self.path).at(self.text, offset)
        })
    }

    pub fn error(&self, node: Node, message: impl Into<String>) -> Error {
        let error = Error::usage(message).in_file(self.path).at(self.text, node.range().start);
        error.help("correct the file, or download the package from Polygon again")
    }

    pub fn require<'n, 'x>(&self, node: Node<'n, 'x>, name: &str) -> Result<Node<'n, 'x>> {
        first(node, name).ok_or_else(|| self.error(node, format!("<{}> has no <{name}>", node.tag_name().name())))
    }

    pub fn content<'n>(&self, node: Node<'n, '_>, name: &str) -> Result<&'n str> {
        Ok(self.require(node, name)?.text().unwrap_or("").trim())
    }

    pub fn file(&self, node: Node) -> Result<PathBuf> {
        let name = node.attribute("path").ok_or_else(|| self.error(node, "this element has no `path`"))?;
        self.package.file(name, self.path).map_err(|error| error.at(self.text, node.range().start))
    }

    /// A testset's file for test `number`, by the pattern in its element `key`, if the package has it.
    pub fn numbered(&self, testset: Node, key: &str, number: usize) -> Result<Option<PathBuf>> {
        let name = fill(self.content(testset, key)?, number);
        let name = name.ok_or_else(|| self.error(testset, format!("<{key}> is not a pattern like `tests/%02d`")))?;
        self.package.find(&name).map_err(|error| error.in_file(self.path))
    }

    pub fn number(&self, node: Node, key: &str) -> Result<Option<f64>> {
        let number = node.attribute(key).map(|text| documents::number(text, key, self.path));
        number.transpose().map_err(|error| error.at(self.text, node.range().start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_filled_as_printf_would() {
        assert_eq!(fill("tests/%02d.a", 7).as_deref(), Some("tests/07.a"));
        assert_eq!(fill("tests/%02d", 123).as_deref(), Some("tests/123"));
        assert_eq!(fill("data/%d", 7).as_deref(), Some("data/7"));
        assert_eq!(fill("tests/%s", 7), None);
        assert_eq!(fill("tests/%99999999999d", 7), None);
    }
}
