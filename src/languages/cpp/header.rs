//! Headers that programs take for granted. `bits/stdc++.h` is precompiled for GCC, where it is most of the
//! compile time, and supplied where it is missing.

use std::path::{Path, PathBuf};

use super::preprocessor::opening_include;
use crate::cache;
use crate::files::home;
use crate::languages::build::{BuildError, BuildHost, BuildSpec, Compiled, place};
use crate::languages::{Language, Tool};
use crate::model::{Activity, Program, Result};

const HEADER: &str = "bits/stdc++.h";
const STANDARD_HEADERS: &str = "algorithm any array bit bitset cassert cctype cfloat charconv chrono cinttypes climits cmath compare complex \
    concepts cstddef cstdint cstdio cstdlib cstring ctime deque forward_list fstream functional iomanip iostream iterator limits list map \
    memory numbers numeric optional queue random ranges regex set span sstream stack stdexcept string string_view tuple type_traits \
    unordered_map unordered_set utility valarray variant vector";

/// The real header where there is one, and otherwise the standard headers one by one.
fn stand_in() -> String {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let each: String = STANDARD_HEADERS.split_whitespace().map(include).collect();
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
    let (language, sandboxed) = (&toolchain.language, toolchain.sandboxed);
    let header = HeaderSpec { compiler, language, sandboxed, text: stand_in(), precompile };
    match host.cached(&cache::key_of(&header), &|dir| header.build(dir, base, host)) {
        Err(BuildError::Failed(error)) => Err(error),
        // The plain compile will show the reason for a refusal.
        built => Ok(built.ok()),
    }
}

pub fn is_precompiled(dir: &Path) -> bool {
    dir.join(format!("{HEADER}.gch")).exists()
}

impl HeaderSpec<'_> {
    fn build(&self, dir: &Path, base: &Program, host: &dyn BuildHost) -> Compiled<()> {
        place(&dir.join(HEADER), &self.text)?;
        if !self.precompile {
            return Ok(());
        }
        let mut command = vec![self.compiler.path.clone().into()];
        command.extend(self.language.flags.iter().map(Into::into));
        command.extend(["-w", "-c", "-x", "c++-header", "all.h", "-o", &format!("{HEADER}.gch")].map(Into::into));
        host.announce(Activity::Precompiling { header: HEADER });
        place(&dir.join("all.h"), format!("#include <{HEADER}>\n"))?;
        host.run_compiler(&Program { command, ..base.clone() }, &[], dir)
    }
}

/// What to say in place of the compiler's `messages` about the file `shown`, if they come of a missing `testlib.h`.
pub fn missing_testlib(messages: &str, shown: &str) -> Option<String> {
    let is_missing = |line: &str| line.contains("No such file") || line.contains("not found");
    messages.lines().find(|line| line.contains("testlib.h") && is_missing(line))?;
    Some(format!(
        "{shown} includes testlib.h, which is not beside it\nhelp: get it from github.com/MikeMirzayanov/testlib, \
         and put it beside that file, in the workspace's include/ folder, or in {}",
        home::config_dir().unwrap_or_default().join("include").display()
    ))
}
