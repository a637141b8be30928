//! Headers that programs take for granted. `bits/stdc++.h` is precompiled for GCC, where it is most of the
//! compile time, and supplied for clang, which may lack it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::function::{self, PRELUDE};
use super::opening::{self, HEADER, Opening};
use crate::cache::{self, Bucket};
use crate::files::home;
use crate::languages::build::{BuildError, BuildHost, BuildSpec, Compiled, Extras, place};
use crate::languages::source::blank;
use crate::languages::{Language, Tool};
use crate::model::{Activity, IoContext, Program};

/// The files of a precompiled opening. Messages give the header's name, so it says what it is.
const OPENING: &str = "top-of-file.h";
const PRECOMPILED: &str = "top-of-file.h.gch";
const DRIVER_OBJECT: &str = "driver.o";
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

/// What speeds up or supplies `bits/stdc++.h` for this build.
pub fn standard_library(spec: &BuildSpec, base: &Program, host: &dyn BuildHost) -> Compiled<Extras> {
    let BuildSpec { toolchain, snapshot } = spec;
    let is_used = snapshot.files.values().any(|content| memchr::memmem::find(content, HEADER.as_bytes()).is_some());
    let Some(compiler) = toolchain.tools.first().filter(|tool| is_used && !tool.version.is_empty()) else {
        return Ok(Extras::default());
    };
    if compiler.version.contains("clang") {
        let dir = host.cached(&cache::key_of(&stand_in()), &|dir| Ok(place(&dir.join(HEADER), stand_in())?))?;
        return Ok(Extras { args: vec!["-I".into(), dir.clone().into()], readable: vec![dir], ..Extras::default() });
    }
    // The header would be put before each of several files. Text that is not UTF-8 could not be written back.
    let ([main], false) = (&snapshot.sources[..], toolchain.language.cold) else { return Ok(Extras::default()) };
    let Ok(code) = str::from_utf8(&snapshot.files[main]) else { return Ok(Extras::default()) };
    let is_local = |name: &str| snapshot.files.keys().chain(snapshot.outside.keys()).any(|path| path.ends_with(name));
    let Some(Opening { header: text, pragmas, rest }) = opening_of(code, is_local) else {
        return Ok(Extras::default());
    };
    let header = HeaderSpec { compiler, language: &toolchain.language, sandboxed: toolchain.sandboxed, text, pragmas };
    let key = cache::key_of(&header);
    if !is_wanted_again(&key, host) {
        return Ok(Extras::default());
    }
    let dir = host.cached(&key, &|dir| header.build(dir, base, host))?;
    if !dir.join(PRECOMPILED).exists() {
        return Ok(Extras::default());
    }
    // Without `-fpch-deps`, GCC would not list the headers that went into it.
    let mut args: Vec<OsString> = vec!["-fpch-deps".into(), "-include".into(), dir.join(OPENING).into()];
    args.extend(header.has_driver().then(|| dir.join(DRIVER_OBJECT).into()));
    Ok(Extras { args, readable: vec![dir], files: vec![(main.clone(), rest)], ..Extras::default() })
}

fn opening_of(code: &str, is_local: impl Fn(&str) -> bool) -> Option<Opening> {
    match code.strip_prefix(PRELUDE) {
        Some(rest) if !is_local(HEADER) => {
            let rest = blank(PRELUDE).chain(rest.chars()).collect();
            Some(Opening { header: PRELUDE.to_owned(), rest, ..Opening::default() })
        }
        _ => opening::split(code, is_local),
    }
}

/// Precompiling takes as long as three builds, so it waits until a second build would have used the header.
fn is_wanted_again(key: &str, host: &dyn BuildHost) -> bool {
    let record = cache::key_of(&("wanted", key));
    let is_known = host.cache().recall::<()>(Bucket::Records, &record).is_some();
    // Written each time, so that it is not evicted while its header is in use.
    host.cache().remember(Bucket::Records, &record, &());
    is_known
}

/// Everything that the header's folder may depend on.
#[derive(Hash)]
struct HeaderSpec<'a> {
    compiler: &'a Tool,
    language: &'a Language,
    sandboxed: bool,
    text: String,
    pragmas: String,
}

impl HeaderSpec<'_> {
    fn has_driver(&self) -> bool {
        self.text == PRELUDE
    }

    /// The file repeats its own pragmas. Left in force here, they would also define macros such as `__AVX2__`, which
    /// a C++ file may not otherwise see. GCC undoes them all only straight after it has met them, and before version
    /// 12 it goes on to generate other code.
    fn around_pragmas(&self) -> (&'static str, String) {
        if !self.pragmas.contains("#pragma GCC") {
            return ("", String::new());
        }
        (
            "#if __GNUC__ < 12\n#error\n#endif\n#pragma GCC push_options\n",
            format!("{}#pragma GCC pop_options\n", self.pragmas),
        )
    }

    /// A header that does not compile leaves a folder without one. The plain compile will then show the reason.
    fn build(&self, dir: &Path, base: &Program, host: &dyn BuildHost) -> Compiled<()> {
        host.announce(Activity::Precompiling { header: HEADER });
        let compile = |file: &str, text: String, more: &[&str]| {
            place(&dir.join(file), text)?;
            let flags = self
                .language
                .flags
                .iter()
                .map(String::as_str)
                .chain(["-w", "-Wfatal-errors", "-c"])
                .chain(more.iter().copied());
            let command = [self.compiler.path.clone().into()].into_iter().chain(flags.chain([file]).map(Into::into));
            match host.run_compiler(&Program { command: command.collect(), ..base.clone() }, &[], dir) {
                Err(BuildError::Refused(_)) => Ok(false),
                outcome => outcome.map(|_| true),
            }
        };
        let (push, pop) = self.around_pragmas();
        let declared = if self.has_driver() { function::instances("extern template") } else { String::new() };
        let precompile = |instances: &str| {
            let text = format!("{push}#line 1\n{}{instances}{declared}{pop}", self.text);
            compile(OPENING, text, &["-x", "c++-header", "-o", PRECOMPILED])
        };
        let mut is_built = precompile(include_str!("string_instances.hpp"))? || precompile("")?;
        if is_built && self.has_driver() {
            let text = format!("#include \"{OPENING}\"\n{}", function::instances("template"));
            is_built = compile("driver.cpp", text, &["-o", DRIVER_OBJECT])?;
        }
        if !is_built && dir.join(PRECOMPILED).exists() {
            fs::remove_file(dir.join(PRECOMPILED)).writing(dir)?;
        }
        Ok(())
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
