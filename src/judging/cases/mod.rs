//! Case data: running the programs that make it, keeping it in step with its lock, and readying it for a run.

mod folder;
mod generate;
pub mod lock;
mod make;
mod tidy;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

pub use folder::{Generated, RegenMode};
pub use generate::{generate, update};
pub use make::{InputPrograms, Validation};
pub use tidy::{UnixLines, usable, usable_file};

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
