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
mod scratch;
mod scripts;
mod standalone;

pub use detect::{Cases, is_package, load, load_cases};
pub use export::{Export, Exported, WRITERS, Writer};
pub use import::import;
pub use layout::refuse_existing;

/// The formats of a folder. The first that detects it reads it.
const READERS: &[package::Reader] = &[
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
const FILE_READERS: &[package::FileReader] = &[cph::FILE_READER, cargo_compete::FILE_READER];
