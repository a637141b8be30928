//! A solution's output, compared as it arrives.
//!
//! For as long as it equals the answer nothing is stored, since the answer is a copy of it. A right output
//! of any size so costs no memory and no disk.

use std::io::{self, Read, Seek, Write};
use std::path::Path;

use tempfile::{SpooledTempFile, spooled_tempfile_in};

use crate::compare::{Matcher, Mismatch};
use crate::judging::cases::{Data, Reader};
use crate::model::{Comparison, IoContext, Result};

/// More than this goes to a file.
const IN_MEMORY: usize = 1 << 20;

pub struct Capture<'a> {
    matcher: Option<Matcher<Box<dyn Reader + 'a>>>,
    output: Output,
}

/// An output, as the length of its start that equals the answer's, and the rest.
pub struct Output {
    same: u64,
    rest: Option<SpooledTempFile>,
}

impl<'a> Capture<'a> {
    /// The output is kept only when there is a `scratch` folder for it.
    pub fn new(comparison: Comparison, answer: Option<Data<'a>>, scratch: Option<&Path>) -> Result<Capture<'a>> {
        let matcher = answer.map(Data::open).transpose()?.map(|answer| Matcher::new(comparison, answer));
        let rest = scratch.map(|dir| spooled_tempfile_in(IN_MEMORY, dir));
        Ok(Capture { matcher, output: Output { same: 0, rest } })
    }

    pub fn finish(self) -> io::Result<(Option<Mismatch>, Output)> {
        Ok((self.matcher.map(Matcher::finish).transpose()?.flatten(), self.output))
    }
}

impl Write for Capture<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(matcher) = &mut self.matcher {
            matcher.push(bytes)?;
        }
        if self.matcher.as_ref().is_some_and(Matcher::is_identical) {
            self.output.same += bytes.len() as u64;
        } else if let Some(rest) = &mut self.output.rest {
            rest.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output {
    /// The whole output again, to be read from its start.
    pub fn restore(self, answer: Option<Data<'_>>, scratch: &Path) -> Result<Box<dyn Reader>> {
        let mut whole = self.rest.unwrap_or_else(|| spooled_tempfile_in(IN_MEMORY, scratch));
        whole.rewind().writing(scratch)?;
        if let (Some(answer), 1..) = (answer, self.same) {
            let mut parts = answer.open()?.take(self.same).chain(whole);
            whole = spooled_tempfile_in(IN_MEMORY, scratch);
            io::copy(&mut parts, &mut whole).and_then(|_| whole.rewind()).writing(scratch)?;
        }
        Ok(Box::new(whole))
    }
}
