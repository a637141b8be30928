//! Case files as people save them, turned into what a program expects. The user's own file is never changed.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::cache::FileDigest;
use crate::judging::Request;
use crate::model::{IoContext, Notice, Problem, Result};

/// Turns CRLF into LF on the way to another writer. A last lone CR is dropped.
pub struct UnixLines<W> {
    inner: W,
    held_return: bool,
    last: u8,
}

impl<W: Write> UnixLines<W> {
    pub fn new(inner: W) -> UnixLines<W> {
        UnixLines { inner, held_return: false, last: b'\n' }
    }

    /// Ends the last line, if it is open.
    fn finish(mut self) -> io::Result<()> {
        if self.last != b'\n' {
            self.inner.write_all(b"\n")?;
        }
        self.inner.flush()
    }
}

impl<W: Write> Write for UnixLines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(&last) = bytes.last() else { return Ok(0) };
        if self.held_return && bytes[0] != b'\n' {
            self.inner.write_all(b"\r")?;
        }
        let mut start = 0;
        for at in memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1).is_none_or(|&next| next == b'\n')) {
            self.inner.write_all(&bytes[start..at])?;
            start = at + 1;
        }
        self.inner.write_all(&bytes[start..])?;
        (self.held_return, self.last) = (last == b'\r', last);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// [`usable`] for a file of `problem` that has not been scanned.
pub fn usable_file(request: &Request, problem: &Problem, path: &Path) -> Result<PathBuf> {
    usable(request, path, &FileDigest::read(path).reading(path)?, !problem.rules.keeps_bytes())
}

/// The file to use for the case file at `path`: itself, or a copy in UTF-8 without a byte-order mark and,
/// with `fix_lines`, with LF after every line.
pub fn usable(request: &Request, path: &Path, digest: &FileDigest, fix_lines: bool) -> Result<PathBuf> {
    let encoding = digest.mark.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
    if encoding.is_none() && !(fix_lines && digest.untidy) {
        return Ok(path.to_owned());
    }
    if let Some(wide) = encoding.filter(|&encoding| encoding != UTF_8) {
        request.notice(Notice::CaseConverted { file: request.show(path), encoding: wide.name() });
    }
    let scratch = request.cache().scratch();
    let copy = scratch.join(format!("{}-{fix_lines}", digest.hash));
    if copy.exists() {
        return Ok(copy);
    }
    let original = File::open(path).reading(path)?;
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(original);
    let staged = tempfile::NamedTempFile::new_in(scratch).writing(scratch)?;
    let mut file = BufWriter::new(staged.as_file());
    let written = if fix_lines {
        let mut lines = UnixLines::new(&mut file);
        io::copy(&mut text, &mut lines).and_then(|_| lines.finish())
    } else {
        io::copy(&mut text, &mut file).and_then(|_| file.flush())
    };
    drop(file);
    written.writing(scratch)?;
    // Another thread may have made the same copy meanwhile, and a program may be reading that one.
    match staged.persist_noclobber(&copy) {
        Err(failure) if !copy.exists() => Err(failure.error).writing(scratch),
        _ => Ok(copy),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn line_ends_come_out_the_same_however_the_text_is_cut(text in "[a\r\n]{0,16}", piece in 1usize..6) {
            let mut tidied = Vec::new();
            let mut lines = UnixLines::new(&mut tidied);
            for chunk in text.as_bytes().chunks(piece) { lines.write_all(chunk).unwrap(); }
            lines.finish().unwrap();
            let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            prop_assert_eq!(String::from_utf8(tidied).unwrap(), format!("{text}{end}").replace("\r\n", "\n"));
        }
    }
}
