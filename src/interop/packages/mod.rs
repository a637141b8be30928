//! Other tools' problem packages: read as they lie, laid out as a workspace's problem, and written. Nothing is run.
//!
//! Every format becomes the same `Problem`. Nothing in a package is changed: whatever has to be unpacked,
//! generated or filled in goes below a scratch folder in the cache.

mod archive;
mod cargo_compete;
mod cph;
mod detect;
mod documents;
mod export;
mod flat;
mod folder;
mod import;
mod kattis;
mod layout;
mod library_checker;
mod package;
mod points;
mod polygon;
mod programs;
mod standalone;

pub use detect::{Cases, is_package, load, load_cases};
use documents::{OtherKeys, Scalar, Shape, Words, bad_value, malformed, words};
pub use export::{Export, Exported, WRITERS, Writer};
use folder::{DEPTH_CAP, ENTRY_CAP, Entry};
pub use import::import;
pub use layout::refuse_existing;
use layout::{Layout, Tree, portable};
use package::{FileReader, Package, Read, Reader, unsupported};
use standalone::Standalone;

/// The formats of a folder. The first that detects it reads it.
const READERS: &[Reader] = &[
    polygon::READER,
    flat::HYDRO_EXPORT,
    kattis::READER,
    library_checker::READER,
    cargo_compete::READER,
    flat::HOSTED,
    flat::BARE,
    flat::OJ,
    cph::READER,
];

/// The formats that keep a problem in one file.
const FILE_READERS: &[FileReader] = &[cph::FILE_READER, cargo_compete::FILE_READER];
