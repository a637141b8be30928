//! Changes to a text, by byte range.

use std::cmp::Reverse;
use std::ops::Range;

pub struct Edits<'a> {
    text: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn of(text: &'a str) -> Edits<'a> {
        Edits { text, changes: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.changes.push((range, with.into()));
    }

    /// Removes `range`, and its lines too when nothing else is on them.
    pub fn remove(&mut self, range: Range<usize>) {
        let before = self.text[..range.start].trim_end_matches([' ', '\t']);
        let after = self.text[range.end..].trim_start_matches([' ', '\t']);
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        self.replace(if is_alone { before.len()..self.text.len() - after.len() + 1 } else { range }, "");
    }

    /// The changed text. A change that lies within a wider one is lost with it.
    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        let (mut changed, mut done) = (String::new(), 0);
        for (range, with) in &self.changes {
            if range.start >= done {
                changed.push_str(&self.text[done..range.start]);
                changed.push_str(with);
                done = range.end;
            }
        }
        changed + &self.text[done..]
    }
}
