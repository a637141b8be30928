//! Excerpts: the start of a text, the part of one side around a mismatch, and windows on its lines.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::compare::Location;
use crate::compare::snippet::{char_start, visible};
use crate::model::{DiffLine, Excerpt};

const EXCERPT_BYTES: usize = 2048;
const EXCERPT_LINES: usize = 40;

const BYTES_BEFORE: u64 = 64 << 10;
/// Differing lines are counted this far, which keeps a huge mismatch instant.
const BYTES_AFTER: u64 = 2 << 20;

/// Columns for a whole line, and the least that the text before a mark keeps of them.
const LINE_WIDTH: usize = 64;
const LEAD_WIDTH: usize = 20;

/// The start of `text`, whose whole size is `bytes`.
pub fn excerpt(text: impl Read, bytes: u64) -> io::Result<Excerpt> {
    let mut start = Vec::new();
    text.take(EXCERPT_BYTES as u64 + 1).read_to_end(&mut start)?;
    let lines_end = memchr::memchr_iter(b'\n', &start).nth(EXCERPT_LINES - 1).map_or(start.len(), |at| at + 1);
    let end = char_start(&start, lines_end.min(EXCERPT_BYTES));
    let lines: Vec<String> = start[..end]
        .split(|&byte| byte == b'\n')
        .map(|line| visible(line.strip_suffix(b"\r").unwrap_or(line)))
        .collect();
    Ok(Excerpt { text: lines.join("\n"), cut: end < start.len() || (end as u64) < bytes, bytes })
}

pub struct SideExcerpt {
    pub bytes: Vec<u8>,
    pub reaches_start: bool,
    pub reaches_end: bool,
    /// Lines in the whole stream.
    pub line_count: u64,
    /// The number of the line with the mismatch, and where it starts.
    pub number: u64,
    line_start: usize,
    span: Option<Range<usize>>,
}

/// A line without its `\n`.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    is_cut_before: bool,
    pub is_cut_after: bool,
}

impl SideExcerpt {
    pub fn read(stream: &mut (impl Read + Seek), location: Option<&Location>) -> io::Result<SideExcerpt> {
        let (line_count, size) = measure(stream)?;
        let offset = location.map_or(0, |location| location.bytes.start.min(size));
        let start = offset.saturating_sub(BYTES_BEFORE);
        let end = size.min(offset + BYTES_AFTER);
        let mut bytes = Vec::with_capacity((end - start) as usize);
        stream.seek(SeekFrom::Start(start))?;
        stream.take(end - start).read_to_end(&mut bytes)?;
        let index = |offset: u64| bytes.len().min(offset.saturating_sub(start) as usize);
        Ok(SideExcerpt {
            reaches_start: start == 0,
            reaches_end: end == size,
            line_count,
            number: location.map_or(1, |location| location.line),
            line_start: memchr::memrchr(b'\n', &bytes[..index(offset)]).map_or(0, |at| at + 1),
            span: location.map(|location| index(location.bytes.start)..index(location.bytes.end)),
            bytes,
        })
    }

    pub fn is_at_end(&self) -> bool {
        self.span.as_ref().is_some_and(|span| span.start == self.bytes.len())
    }

    /// The mismatch within its line.
    pub fn mark(&self) -> Option<Range<usize>> {
        self.span.as_ref().map(|span| span.start - self.line_start..span.end - self.line_start)
    }

    /// The line with the mismatch and those after it; none when this side has no part in the mismatch.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let rest = if self.span.is_some() { &self.bytes[self.line_start..] } else { &[] };
        rest.split_inclusive(|&byte| byte == b'\n').zip(self.number..).map(|(line, number)| Line {
            number,
            bytes: line.strip_suffix(b"\n").unwrap_or(line),
            is_cut_before: number == self.number && self.line_start == 0 && !self.reaches_start,
            is_cut_after: !self.reaches_end && !line.ends_with(b"\n"),
        })
    }

    /// The lines before line `number`, nearest first.
    pub fn lines_before(&self, number: u64) -> impl Iterator<Item = Line<'_>> {
        let own = self.lines().next().filter(|line| line.number < number);
        let earlier = self.bytes[..self.line_start].split_inclusive(|&byte| byte == b'\n').rev();
        own.into_iter().chain(earlier.zip((1..self.number).rev()).map(|(line, number)| Line {
            number,
            bytes: &line[..line.len() - 1],
            is_cut_before: !self.reaches_start && line.as_ptr() == self.bytes.as_ptr(),
            is_cut_after: false,
        }))
    }
}

/// The number of lines and of bytes in a stream.
fn measure(stream: &mut (impl Read + Seek)) -> io::Result<(u64, u64)> {
    let size = stream.seek(SeekFrom::End(0))?;
    stream.rewind()?;
    let mut reader = BufReader::with_capacity(size.clamp(1, 64 << 10) as usize, stream);
    let (mut newlines, mut is_open) = (0, false);
    while let piece @ [.., last] = reader.fill_buf()? {
        newlines += memchr::memchr_iter(b'\n', piece).count() as u64;
        is_open = *last != b'\n';
        let read = piece.len();
        reader.consume(read);
    }
    Ok((newlines + u64::from(is_open), size))
}

impl Line<'_> {
    /// A window around `mark`, or the start of the line.
    pub fn show(&self, mark: Option<Range<usize>>) -> DiffLine {
        let is_cr_marked = mark.as_ref().is_some_and(|mark| mark.end >= self.bytes.len() && !mark.is_empty());
        let bytes = if is_cr_marked { self.bytes } else { self.bytes.strip_suffix(b"\r").unwrap_or(self.bytes) };
        let Range { start, end } = mark.clone().unwrap_or(0..0);
        let [start, end] = [start, end].map(|index| char_start(bytes, index.min(bytes.len())));

        let (mut marked, is_mark_cut) = head(&bytes[start..end], LINE_WIDTH + 8);
        if marked.trim().is_empty() {
            marked = marked.replace(' ', "·");
        }
        let rest_width = marked.width() + head(&bytes[end..], LINE_WIDTH).0.width();
        let (before, is_start_cut) = tail(&bytes[..start], LINE_WIDTH.saturating_sub(rest_width).max(LEAD_WIDTH));
        let room = if is_mark_cut { 0 } else { LINE_WIDTH.saturating_sub(before.width() + marked.width()) };
        let (mut after, is_end_cut) = head(&bytes[end..], room);
        if is_mark_cut || is_end_cut || self.is_cut_after {
            after.push('…');
        } else if mark.is_some() {
            let text = after.trim_end_matches(' ');
            after = format!("{text}{}", "·".repeat(after.len() - text.len()));
        }
        let lead = if is_start_cut || self.is_cut_before { "…" } else { "" };
        DiffLine { number: self.number, before: format!("{lead}{before}"), marked, after }
    }
}

/// Each character of `bytes`, or stray byte, made visible.
fn glyphs(bytes: &[u8]) -> Vec<String> {
    let mut glyphs = Vec::new();
    for chunk in bytes.utf8_chunks() {
        glyphs.extend(chunk.valid().split_inclusive(|_| true).map(|letter| visible(letter.as_bytes())));
        glyphs.extend(chunk.invalid().chunks(1).map(visible));
    }
    glyphs
}

/// How many of `glyphs` fit in `width` columns.
fn fitting<'a>(glyphs: impl Iterator<Item = &'a String>, width: usize) -> usize {
    let mut used = 0;
    let fits = |glyph: &&String| {
        used += glyph.width();
        used <= width
    };
    glyphs.take_while(fits).count()
}

/// The start of `bytes` in at most `width` columns, and whether that is not all.
fn head(bytes: &[u8], width: usize) -> (String, bool) {
    let glyphs = glyphs(&bytes[..bytes.len().min(4 * (width + 2))]);
    let kept = fitting(glyphs.iter(), width);
    (glyphs[..kept].concat(), kept < glyphs.len())
}

fn tail(bytes: &[u8], width: usize) -> (String, bool) {
    let glyphs = glyphs(&bytes[bytes.len().saturating_sub(4 * (width + 2))..]);
    let dropped = glyphs.len() - fitting(glyphs.iter().rev(), width);
    (glyphs[dropped..].concat(), dropped > 0)
}
