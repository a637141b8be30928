//! `bits/stdc++.h`: precompiled for GCC, where it is most of the compile time, and supplied where it is missing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compile::{self, Compiled};
use super::place;
use super::tree::Tree;
use crate::cache::Key;
use crate::exec::{Launch, Role};
use crate::judging::Request;
use crate::judging::build::Tool;
use crate::languages::cpp;
use crate::model::{Activity, Event, IoContext, Program, Result};

const HEADER: &str = "bits/stdc++.h";
const STANDARD_HEADERS: &str = "algorithm any array bit bitset cassert cctype cfloat charconv chrono cinttypes climits cmath compare complex \
    concepts cstddef cstdint cstdio cstdlib cstring ctime deque forward_list fstream functional iomanip iostream iterator limits list map \
    memory numbers numeric optional queue random ranges regex set span sstream stack stdexcept string string_view tuple type_traits \
    unordered_map unordered_set utility valarray variant vector";

/// The real header where there is one, and otherwise the standard headers one by one.
fn stand_in() -> String {
    let each: String = STANDARD_HEADERS
        .split_whitespace()
        .map(|name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"))
        .collect();
    format!("#if __has_include_next(<{HEADER}>)\n#include_next <{HEADER}>\n#else\n{each}#endif\n")
}

/// A folder to search first, when `tree` includes the header and gains by one.
pub fn standard_library(
    request: &Request,
    base: &Program,
    compiler: Option<&Tool>,
    flags: &[String],
    tree: &Tree,
) -> Result<Option<PathBuf>> {
    let is_used = tree.files.values().any(|content| memchr::memmem::find(content, HEADER.as_bytes()).is_some());
    let Some(compiler) = compiler.filter(|compiler| is_used && !compiler.version.is_empty()) else { return Ok(None) };
    let is_clang = compiler.version.contains("clang");
    let precompile = !is_clang && cpp::opening_include(&tree.main_text()).is_some_and(|include| include.name == HEADER);
    if !is_clang && !precompile {
        return Ok(None);
    }
    let key = Key::new("standard header").with_fields((compiler, flags)).with(stand_in()).finish();
    let built = request.once(&key, || {
        if let Some(dir) = request.cache().entry(&key) {
            return Ok(Compiled::Into(dir));
        }
        let staged = request.cache().temp_dir()?;
        place(&staged.path().join(HEADER), stand_in().as_bytes()).writing(staged.path())?;
        if precompile {
            request.notify(Event::Working(Activity::Precompiling { header: HEADER }));
            if let Some(messages) = precompile_in(request, base, compiler, flags, staged.path())? {
                return Ok(Compiled::Refused(messages));
            }
        }
        request.cache().store_entry(&key, staged).map(Compiled::Into)
    })?;
    // Where it cannot be precompiled, the plain compile will show why.
    Ok(if let Compiled::Into(dir) = built { Some(dir) } else { None })
}

fn precompile_in(
    request: &Request,
    base: &Program,
    compiler: &Tool,
    flags: &[String],
    dir: &Path,
) -> Result<Option<String>> {
    place(&dir.join("all.h"), format!("#include <{HEADER}>\n").as_bytes()).writing(dir)?;
    let output = format!("{HEADER}.gch");
    let words = flags.iter().map(String::as_str).chain(["-w", "-c", "-x", "c++-header", "all.h", "-o", &output]);
    let command = [compiler.path.clone().into()].into_iter().chain(words.map(OsString::from)).collect();
    let program = Program { command, ..base.clone() };
    compile::run(request, &Launch { cwd: Some(dir), ..Launch::new(&program, Role::Compiler, compile::CAPS) }, dir)
}
