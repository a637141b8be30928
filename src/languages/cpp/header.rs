//! `bits/stdc++.h`: precompiled for GCC, where it is most of the compile time, and supplied where it is missing.

use std::ffi::OsString;
use std::path::PathBuf;

use super::preprocessor::opening_include;
use crate::cache;
use crate::languages::build::{BuildHost, BuildSpec, Compiled, place};
use crate::languages::{Language, Tool};
use crate::model::{Activity, IoContext, Program, Result};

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

/// Everything that the header's folder may depend on.
#[derive(Hash)]
struct HeaderSpec<'a> {
    compiler: &'a Tool,
    language: &'a Language,
    sandboxed: bool,
    text: String,
    precompile: bool,
}

/// A folder to search first, when the sources include the header and gain by one.
pub fn standard_library(spec: &BuildSpec, base: &Program, host: &dyn BuildHost) -> Result<Option<PathBuf>> {
    let BuildSpec { toolchain, snapshot } = spec;
    let is_used = snapshot.files.values().any(|content| memchr::memmem::find(content, HEADER.as_bytes()).is_some());
    let Some(compiler) = toolchain.tools.first() else { return Ok(None) };
    if !is_used || compiler.version.is_empty() {
        return Ok(None);
    }
    let precompile = !compiler.version.contains("clang");
    if precompile && opening_include(&snapshot.main_text()).is_none_or(|include| include.name != HEADER) {
        return Ok(None);
    }
    let header = HeaderSpec {
        compiler,
        language: &toolchain.language,
        sandboxed: toolchain.sandboxed,
        text: stand_in(),
        precompile,
    };
    let key = cache::key_of(&header);
    Ok(match host.cached(&key, &|| header.build(&key, base, host))? {
        Compiled::Into(dir) => Some(dir),
        // The plain compile will show why.
        Compiled::Refused(_) => None,
    })
}

impl HeaderSpec<'_> {
    fn build(&self, key: &str, base: &Program, host: &dyn BuildHost) -> Result<Compiled> {
        let staged = host.cache().temp_dir()?;
        let dir = staged.path();
        place(&dir.join(HEADER), self.text.as_bytes()).writing(dir)?;
        if self.precompile {
            let output = format!("{HEADER}.gch");
            let flags = self.language.flags.iter().map(String::as_str);
            let words = flags.chain(["-w", "-c", "-x", "c++-header", "all.h", "-o", &output]);
            let command = [self.compiler.path.clone().into()].into_iter().chain(words.map(OsString::from)).collect();
            host.announce(Activity::Precompiling { header: HEADER });
            place(&dir.join("all.h"), format!("#include <{HEADER}>\n").as_bytes()).writing(dir)?;
            if let Some(messages) = host.run_compiler(&Program { command, ..base.clone() }, &[], dir)? {
                return Ok(Compiled::Refused(messages));
            }
        }
        host.cache().store_entry(key, staged).map(Compiled::Into)
    }
}
