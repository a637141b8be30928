//! The checker conventions of school judges. Those that judge does not speak get a script that translates.

use std::path::{Path, PathBuf};

use crate::files;
use crate::interop::packages::{Package, Standalone, Tree, folder, unsupported};
use crate::model::{Check, JuryProgram, Protocol, Result, Source, text};

const KINDS: [&str; 8] = ["default", "strict", "testlib", "kattis", "hustoj", "qduoj", "lemon", "syzoj"];

/// Each script is called as a CMS checker, with the input, the answer and the output, and sets a score out of 100.
const LEMON: &str = r#"program "$1" "$3" "$2" 100 score message >&2 || exit
[ ! -f message ] || cat message >&2
score=$(cat score)
"#;
const SYZOJ: &str = r#"cp "$1" input && cp "$2" answer && cp "$3" user_out && : > code || exit
score=$(program) || exit
"#;
const UPJ: &str = r#"program "$1" "$2" "$3" >&2
score=$?
"#;
const PRINT_SHARE: &str = "echo \"$(echo \"$score\" | tr -d '[:space:]')e-2\"\n";

/// A checker of the named convention. `extras` lie beside it when it is built.
pub fn checker(package: &Package, kind: &str, path: &Path, extras: &[PathBuf]) -> Result<Check> {
    let source = Source { companions: extras.to_vec(), ..Source::file(path) };
    let plain = |protocol| Ok(Check::Programs(vec![JuryProgram { source, protocol }]));
    let script = match kind {
        "testlib" => return plain(Protocol::Testlib),
        "kattis" => return plain(Protocol::Kattis),
        "hustoj" => return plain(Protocol::Hustoj),
        // It reads the input and the output, and has no use for the third argument.
        "qduoj" => return plain(Protocol::Oj),
        "lemon" => LEMON,
        "syzoj" => SYZOJ,
        "upj" => UPJ,
        _ => return Err(unsupported(&format!("the `checker_type` `{kind}`"), path).help(text::suggest(kind, KINDS))),
    };
    let mut program = Standalone { files: Tree::new(), main: folder::file_name(path), edition: None };
    let headers = package.entries.iter().filter(|entry| ["h", "hpp"].contains(&entry.extension()));
    for file in headers.map(|entry| &entry.path).chain(extras).chain([&path.to_owned()]) {
        program.files.insert(folder::file_name(file), files::read_bytes(file)?);
    }
    let tree = program.wrapped(&[script, PRINT_SHARE].concat());
    let source = Source::file(package.store(&tree.map_err(|error| error.in_file(path))?)?);
    Ok(Check::Programs(vec![JuryProgram { source, protocol: Protocol::Cms }]))
}
