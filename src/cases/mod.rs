//! Case data: running the programs that make it, keeping it in step with its lock, and readying it for a run.

mod generate;
mod install;
pub mod lock;
mod make;
mod solve;
mod tidy;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

pub use generate::{Generated, Renewal, generate};
pub use make::{Makers, Validation};
pub use solve::{prepared, solve};
pub use tidy::{UnixLines, usable};

use crate::exec::Stdin;
use crate::model::{IoContext, Result};

/// An input or an answer.
#[derive(Clone, Copy, Debug)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

pub trait Reader: Read + Seek {}

impl<T: Read + Seek> Reader for T {}

impl<'a> Data<'a> {
    pub fn open(self) -> Result<Box<dyn Reader + 'a>> {
        Ok(match self {
            Data::File(path) => Box::new(File::open(path).reading(path)?),
            Data::Bytes(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    pub fn size(self) -> u64 {
        match self {
            Data::File(path) => path.metadata().map_or(0, |file| file.len()),
            Data::Bytes(bytes) => bytes.len() as u64,
        }
    }

    pub fn stdin(self) -> Stdin<'a> {
        match self {
            Data::File(path) => Stdin::File(path),
            Data::Bytes(bytes) => Stdin::Bytes(bytes),
        }
    }

    /// Writes a copy at `path`.
    pub fn copy_to(self, path: &Path) -> Result<()> {
        let mut content = self.open()?;
        File::create(path).and_then(|mut file| io::copy(&mut content, &mut file)).map(drop).writing(path)
    }
}

/// Keeps the start of what is written to it and drops the rest.
pub struct Head<'a> {
    kept: &'a mut Vec<u8>,
    most: usize,
}

impl Head<'_> {
    pub fn new(kept: &mut Vec<u8>, most: usize) -> Head<'_> {
        Head { kept, most }
    }
}

impl Write for Head<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.kept.extend_from_slice(&bytes[..bytes.len().min(self.most.saturating_sub(self.kept.len()))]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
