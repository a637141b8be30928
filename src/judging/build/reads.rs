//! What a compiler read besides the copy of the sources, by its own account.

use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;

use crate::files;
use crate::languages::build::{READ_LINES, READ_RULES};

/// Make GCC and clang list what they read. Unlike `-MD`, they work with any command, and for several files at once.
pub const VARIABLES: [(&str, &str); 3] =
    [("SUNPRO_DEPENDENCIES", READ_RULES), ("CC_PRINT_HEADERS", "1"), ("CC_PRINT_HEADERS_FILE", READ_LINES)];
/// A linker or a JVM reads these from a folder that a flag names, and does not say so.
const LIBRARIES: [&str; 6] = ["a", "so", "dylib", "lib", "rlib", "jar"];

/// Takes the lists that a compiler left in `dir`.
pub fn take_lists(dir: &Path) -> Vec<PathBuf> {
    let take = |name: &str| {
        let text = files::read_text(&dir.join(name)).unwrap_or_default();
        fs::remove_file(dir.join(name)).ok();
        text
    };
    let mut paths = prerequisites(&take(READ_RULES));
    paths.extend(take(READ_LINES).lines().map(PathBuf::from));
    paths
}

/// The files that Makefile rules depend on.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let words = regex!(r"(?:\\ |[^ \n])+").find_iter(rules).map(|word| word.as_str());
    let names = words.filter(|word| *word != "\\" && !word.ends_with(':'));
    names.map(|name| name.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$").into()).collect()
}

/// The files and folders that `flags` name by an absolute path, as `-I/opt/include` does.
pub fn named_by(flags: &[String]) -> Vec<PathBuf> {
    let options = ["-isystem", "-iquote", "-idirafter", "-include", "-I", "-L", "-B"];
    let value = |flag: &String| PathBuf::from(options.iter().find_map(|it| flag.strip_prefix(it)).unwrap_or(flag));
    flags.iter().map(value).filter(|path| path.is_absolute()).collect()
}

/// Lists `named` as read by the build in `dir`, with the libraries that lie in those folders.
pub fn add_to_list(dir: &Path, named: &[PathBuf]) -> std::io::Result<()> {
    let entries = named.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let libraries = entries.filter(|path| path.extension().is_some_and(|own| LIBRARIES.iter().any(|it| own == *it)));
    let lines: String = libraries.chain(named.to_vec()).map(|path| format!("{}\n", path.display())).collect();
    fs::write(dir.join(READ_LINES), lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_with_their_escapes_and_continued_lines() {
        let rules = "main.o: /a/b\\ c.h \\\n /d/\\#e$$.h\nother.o: C:\\f\\g.h\n/a/b\\ c.h:\n";
        assert_eq!(prerequisites(rules), ["/a/b c.h", "/d/#e$.h", "C:\\f\\g.h"].map(PathBuf::from));
    }
}
