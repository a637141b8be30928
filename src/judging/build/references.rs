//! The local files that a source file may refer to.
//!
//! The scan errs towards naming too many, which costs a rebuild at worst. One that it misses is not copied
//! into the build, so the compiler says that it is missing and no stale program is run.

use std::path::{Path, PathBuf};

use crate::languages::source;

/// For each reference in `code`, the paths where it may lie, in the order that the language tries them.
pub fn scan(family: &str, code: &str, file: &Path, main_dir: &Path, include_dirs: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let dir = file.parent().unwrap_or(Path::new(""));
    match family {
        "c" | "cpp" => includes(code, dir, include_dirs),
        "rust" => modules(code, file, dir),
        "python" => imports(code, dir, main_dir, include_dirs),
        _ => Vec::new(),
    }
}

/// The name in an `#include` line, and whether it is in quotes.
pub fn included(line: &str) -> Option<(&str, bool)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let quoted = rest.starts_with('"');
    Some((rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()?, quoted))
}

fn includes(code: &str, dir: &Path, include_dirs: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let places = |(name, quoted): (&str, bool)| {
        quoted
            .then_some(dir)
            .into_iter()
            .chain(include_dirs.iter().map(PathBuf::as_path))
            .map(|base| base.join(name))
            .collect()
    };
    code.lines().filter_map(included).map(places).collect()
}

fn modules(code: &str, file: &Path, dir: &Path) -> Vec<Vec<PathBuf>> {
    if !["mod ", "include"].iter().any(|word| code.contains(word)) {
        return Vec::new();
    }
    let bare = source::code_only("rust", code);
    // Whether a file's modules lie beside it or below it depends on how it was reached, so both are tried.
    let mut bases = vec![dir.to_owned(), file.with_extension("")];
    let mut found = Vec::new();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for (start, _) in bare.match_indices("mod").filter(|&(start, _)| !bare[..start].ends_with(is_word)) {
        let Some(rest) = bare[start + 3..].strip_prefix(char::is_whitespace) else { continue };
        let rest = rest.trim_start().trim_start_matches("r#");
        let (name, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        match after.trim_start().chars().next() {
            Some(';') => found
                .extend(bases.iter().map(|base| vec![base.join(format!("{name}.rs")), base.join(name).join("mod.rs")])),
            Some('{') if bases.len() < 256 => bases
                .extend(bases.iter().map(|base| base.join(name)).filter(|below| below.is_dir()).collect::<Vec<_>>()),
            _ => {}
        }
    }
    for opener in ["[path", "include!", "include_str!", "include_bytes!"] {
        for (start, _) in bare.match_indices(opener) {
            if let Some(name) = code[start..].split('"').nth(1).filter(|name| !name.contains('\n')) {
                found.extend(bases.iter().map(|base| vec![base.join(name)]));
            }
        }
    }
    found
}

fn imports(code: &str, dir: &Path, main_dir: &Path, include_dirs: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let bare = source::code_only("python", code).replace("\\\n", " ");
    let names = |list: &str| {
        list.split(',').filter_map(|item| item.split_whitespace().next().map(str::to_owned)).collect::<Vec<_>>()
    };
    let mut modules = Vec::new();
    for (start, _) in bare.match_indices("import") {
        let before = bare[..start].rsplit(['\n', ';', ':']).next().unwrap_or("").trim();
        let after = bare[start + "import".len()..].trim_start_matches([' ', '\t']);
        let list = after
            .strip_prefix('(')
            .map_or_else(|| after.split(['\n', ';']).next(), |inner| inner.split(')').next())
            .unwrap_or("");
        match before.strip_prefix("from").map(str::trim) {
            Some(package) => modules.extend(
                names(list).iter().map(|name| format!("{}.{name}", package.strip_suffix('.').unwrap_or(package))),
            ),
            None if before.is_empty() => modules.extend(names(list)),
            None => {}
        }
    }
    let mut found = Vec::new();
    for module in modules {
        let name = module.trim_start_matches('.');
        let bases: Vec<&Path> = match module.len() - name.len() {
            0 => [main_dir].into_iter().chain(include_dirs.iter().map(PathBuf::as_path)).collect(),
            dots => dir.ancestors().nth(dots - 1).into_iter().collect(),
        };
        let mut path = PathBuf::new();
        for part in name.split('.') {
            path.push(part);
            found.push(
                bases
                    .iter()
                    .flat_map(|base| [base.join(&path).join("__init__.py"), base.join(&path).with_extension("py")])
                    .collect(),
            );
        }
    }
    found
}

/// The name that Java demands for a file, and the class in it that has `main`.
pub fn java_names(code: &str) -> (Option<String>, Option<String>) {
    let bare = source::code_only("java", code).replace('{', " { ").replace('}', " } ");
    let words: Vec<&str> =
        bare.split(|c: char| c.is_whitespace() || "();<>,".contains(c)).filter(|word| !word.is_empty()).collect();
    let package = if let ["package", name, ..] = words[..] { format!("{name}.") } else { String::new() };
    let (mut depth, mut is_public, mut current, mut public, mut main) = (0, false, None, None, None);
    for pair in words.windows(2) {
        match (pair[0], pair[1]) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            ("public", _) if depth == 0 => is_public = true,
            ("class" | "interface" | "enum" | "record", name) if depth == 0 => {
                current = Some(name);
                if std::mem::take(&mut is_public) {
                    public = public.or(current);
                }
            }
            ("void", "main") if main.is_none() || current == public => main = current,
            _ => {}
        }
    }
    (public.or(main).map(str::to_owned), main.or(public).map(|class| format!("{package}{class}")))
}
