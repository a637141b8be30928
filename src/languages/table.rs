//! The built-in languages.

use super::Language;
use crate::model::Bytes;

/// macOS calls clang `g++`, so a real GCC is looked for first.
const CPP: &str = if cfg!(target_os = "macos") { "g++-16|g++-15|g++-14|g++-13|g++|clang++" } else { "g++|clang++" };
/// On Windows `python3` may be a stub that only opens the Store.
const PYTHON: &str = if cfg!(windows) { "python|py|python3" } else { "python3|python" };

/// Static programs start sooner. Where no limit can be raised at run time, the linker sets the stack to 512 MiB.
const C_LINK: &str = if cfg!(windows) {
    "-static -Wl,--stack,536870912"
} else if cfg!(target_os = "macos") {
    "-Wl,-stack_size,0x20000000"
} else {
    "-static"
};
const RUST_LINK: &str = if cfg!(target_env = "msvc") {
    "-Clink-arg=/STACK:536870912"
} else if cfg!(windows) {
    "-Clink-arg=-Wl,--stack,536870912"
} else if cfg!(target_os = "macos") {
    "-Clink-arg=-Wl,-stack_size,0x20000000"
} else {
    "-Ctarget-feature=+crt-static -Crelocation-model=static -Cstrip=debuginfo"
};
/// MinGW has no sanitizers.
const SANITIZE: &str =
    if cfg!(windows) { "-g -O1 -ftrapv" } else { "-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all" };

const JVM: &str = "java -Xmx{memory}m -Xss512m -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -DONLINE_JUDGE=true";
const JVM_ALLOWANCE: Bytes = Bytes::mib(128);

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn variables(text: &str) -> Vec<(String, String)> {
    text.split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn row(name: &str, extensions: &str, compile: &str, run: &str, install: &str) -> Language {
    Language {
        name: name.to_owned(),
        family: name.to_owned(),
        extensions: words(extensions),
        compile: words(compile),
        run: words(run),
        install: install.to_owned(),
        ..Language::default()
    }
}

fn c_like(name: &str, extensions: &str, tool: &str, standard: &str, install: &str) -> Language {
    let compile = format!("{tool} {{flags}} {{link}} -w -o {{output}} {{sources}} -lm");
    Language {
        flags: words(&format!("-O2 {standard} -DONLINE_JUDGE")),
        debug_flags: words(&format!("{SANITIZE} {standard} -DONLINE_JUDGE -D_GLIBCXX_ASSERTIONS")),
        link_flags: words(C_LINK),
        // A contest program need not free its memory.
        env: variables("ASAN_OPTIONS=detect_leaks=0:handle_abort=1 UBSAN_OPTIONS=print_stacktrace=1 CCACHE_DISABLE=1"),
        ..row(name, extensions, &compile, "{output}", install)
    }
}

fn python(name: &str, tool: &str, install: &str) -> Language {
    Language {
        family: "python".to_owned(),
        // A fixed hash seed keeps set order, and so generated data, the same from run to run.
        env: variables("PYTHONUTF8=1 PYTHONHASHSEED=0 PYTHONDONTWRITEBYTECODE=1"),
        debug_flags: words("-X faulthandler"),
        ..row(
            name,
            "py py3",
            &format!("{tool} -m py_compile {{sources}}"),
            &format!("{tool} {{flags}} {{source}}"),
            install,
        )
    }
}

pub(super) fn built_in() -> Vec<Language> {
    let gcc = "GCC (Debian and Ubuntu: `apt install g++`; macOS: `brew install gcc`; Windows: MSYS2 or WinLibs)";
    let rustc = "rustc --edition={edition} --crate-name=main {flags} {link} -Awarnings -o {output} {source}";
    let javac = "javac -J-XX:-UsePerfData -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -nowarn -proc:none {flags} -d {dir} {sources}";
    vec![
        Language {
            flags: words("-Copt-level=3"),
            debug_flags: words("-g -Copt-level=1 -Cdebug-assertions=on -Coverflow-checks=on"),
            link_flags: words(RUST_LINK),
            ..row("rust", "rs", rustc, "{output}", "Rust, with rustup")
        },
        c_like("cpp", "cpp cc cxx c++ C", CPP, "-std=gnu++20", gcc),
        // For packages written before C++20 took names such as `integral`.
        Language { family: "cpp".to_owned(), ..c_like("cpp17", "cpp cc cxx c++ C", CPP, "-std=gnu++17", gcc) },
        c_like("c", "c", "gcc|clang|cc", "-std=gnu17", gcc),
        python("python", PYTHON, "Python 3 (Debian and Ubuntu: `apt install python3`)"),
        python("pypy", "pypy3|pypy", "PyPy (Debian and Ubuntu: `apt install pypy3`)"),
        Language {
            debug_flags: words("-g"),
            memory_allowance: JVM_ALLOWANCE,
            ..row(
                "java",
                "java",
                javac,
                &format!("{JVM} -cp {{dir}} {{class}}"),
                "a JDK (Debian and Ubuntu: `apt install default-jdk`)",
            )
        },
        Language {
            env: variables("GOCACHE={cache} GO111MODULE=off CGO_ENABLED=0 GOTOOLCHAIN=local GOENV=off"),
            ..row(
                "go",
                "go",
                "go build -trimpath {flags} -o {output} {sources}",
                "{output}",
                "Go (Debian and Ubuntu: `apt install golang-go`)",
            )
        },
        Language {
            memory_allowance: JVM_ALLOWANCE,
            ..row(
                "kotlin",
                "kt",
                "kotlinc -J-XX:-UsePerfData -nowarn {flags} {sources} -include-runtime -d {output}.jar",
                &format!("{JVM} -jar {{output}}.jar"),
                "Kotlin and a JDK (Debian and Ubuntu: `apt install kotlin`)",
            )
        },
        Language {
            flags: words(if cfg!(target_os = "linux") { "--stack-size=60000" } else { "" }),
            memory_allowance: Bytes::mib(64),
            ..row(
                "javascript",
                "js mjs cjs",
                "node|nodejs --check {source}",
                "node|nodejs {flags} {source}",
                "Node.js (Debian and Ubuntu: `apt install nodejs`)",
            )
        },
    ]
}
