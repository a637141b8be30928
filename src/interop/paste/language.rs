//! Telling a block's language. Editors tag every block with a default, so the code counts for more than its tag.

use std::sync::LazyLock;

use regex::{RegexSet, regex};

/// Each row is a language's name and then its other tags.
const TAGS: [&str; 16] = [
    "cpp c++ cc cxx",
    "c",
    "python py python3 py3 python2",
    "java",
    "rust rs",
    "go golang",
    "kotlin kt",
    "javascript js",
    "typescript ts",
    "csharp c# cs",
    "swift",
    "php",
    "ruby rb",
    "scala",
    "dart",
    "pascal delphi",
];
const PLAIN_TAGS: &str = "text txt plain plaintext none markdown md html xml bash shell sh console json yaml in out \
    input output data code latex tex math";

/// What only that language has, the surest first.
const SIGNS: [(&str, &str); 15] = [
    ("cpp", r"^\s*(?:#\s*include\b|using namespace \w|(?:public|private)\s*:)"),
    ("csharp", r"^\s*using System\b|\bConsole\.(?:Read|Write)|\w\.Length\b|\bIList<|\bforeach \(var "),
    ("php", r"^\s*<\?php|function \w+\(\$"),
    ("java", r"^\s*import java\.|System\.(?:out|in)\b|void main\s*\(\s*String"),
    ("rust", r"^\s*(?:(?:pub )?fn \w+\s*[(<]|impl \w+\s*\{|use std::)"),
    ("kotlin", r"^\s*(?:\w+ )*fun \w+\s*\("),
    ("swift", r"^\s*(?:\w+ )*func \w+\(.*(?:\) *->|_ \w+:)"),
    ("go", r"^\s*(?:package main\s*$|func (?:\([^()]*\) )?\w+\s*\()"),
    ("scala", r"^\s*(?:object \w+.*\{|def \w+\(.*\) ?: [\w\[\]]+ = )"),
    ("python", r"^\s*(?:def \w+\s*\(.*[:：,(]\s*(?:#.*)?$|class \w+(?:\(.*\))?:\s*$|import sys\b|from \w+ import )"),
    ("typescript", r"^\s*(?:export )?function \w+\s*\(\w+\s*: "),
    (
        "javascript",
        r"^\s*(?:function \w+\s*\(|(?:var|let|const) \w+ *= *(?:function|require|\(.*\) *=>))|console\.log\(",
    ),
    ("java", r"^\s*(?:public|private) [\w<>\[\], ]+(?:\(.*\)[\w ]*)?\s*\{"),
    ("cpp", r"\bstd::|\bvector<|\b(?:Tree|List)Node ?\*|^\s*(?:(?:int|void|signed) )?main\s*\(.*\)\s*(?:\{|$)"),
    ("python", r"^[^;\n]*\b(?:raw_)?input\([^;\n]*$|^\s*print\([^;\n]*\)\s*$"),
];

fn tag_word(info: &str) -> String {
    regex!(r"[\w+#]+").find(info).map_or(String::new(), |word| word.as_str().to_lowercase())
}

fn tagged(info: &str) -> Option<&'static str> {
    let word = tag_word(info);
    TAGS.iter().find(|row| row.split(' ').any(|tag| tag == word))?.split(' ').next()
}

pub fn is_tag(info: &str) -> bool {
    let word = tag_word(info);
    tagged(info).is_some() || PLAIN_TAGS.split(' ').any(|tag| tag == word.trim_end_matches(char::is_numeric))
}

/// Whether what follows a fence's opening marks is the first line of its data.
pub fn is_data_on_fence(info: &str, lines: &[&str]) -> bool {
    let could_be_tag = info.starts_with(|c: char| c.is_ascii_lowercase() || c == '{') && !lines.is_empty();
    !info.is_empty()
        && !is_tag(info)
        && !could_be_tag
        && (info.starts_with("#include") || of("", &lines.join("\n")).is_none())
}

/// The language of a block that is code.
pub fn of(info: &str, code: &str) -> Option<&'static str> {
    static SET: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(SIGNS.map(|(_, sign)| format!("(?m){sign}"))).unwrap_or_default());
    if !code.contains(['(', '（', '{', '#']) {
        return None;
    }
    let signs: Vec<&str> = SET.matches(code).into_iter().map(|index| SIGNS[index].0).collect();
    let has_statements = regex!(r"(?m)[\w)\]] ?(?:;|\{)\s*(?://.*)?$").is_match(code);
    let name = match (signs.first().copied(), tagged(info)) {
        (_, Some(tag)) if signs.contains(&tag) && signs[0] != "cpp" => tag,
        // Their methods look like Java's.
        (Some("java"), Some(tag @ ("csharp" | "dart"))) if !code.contains("import java") => tag,
        (Some(sign), _) => sign,
        (None, Some(tag)) if has_statements => tag,
        (None, None) if has_statements && regex!(r"(?m)^\s*(?:class|int|bool|void|for|while)\b").is_match(code) => {
            "cpp"
        }
        (None, _) => return None,
    };
    Some(if matches!(name, "c" | "cpp") { c_or_cpp(tagged(info), code) } else { name })
}

/// Much that is tagged as C needs a C++ compiler.
fn c_or_cpp(tag: Option<&str>, code: &str) -> &'static str {
    let of_cpp = regex!(
        r"(?mx) \#\s*include\s*(?:<[^.>]*>|<bits|$) | \b(?:namespace|class|template|new|operator|auto|nullptr|cin|cout|vector|string\s)\b
        | :: | \w\s*&\s*\w+\s*[,)][^;\n]*$ | ^const\s | ^struct\s+\w+\s*\{ | \b(?:Tree|List)Node\b | ^inline\s"
    );
    let lacks_bool = code.contains("bool ") && !code.contains("stdbool.h");
    let has_c_header = regex!(r"#\s*include").is_match(code);
    let has_malloc = regex!(r"=\s*[mc]alloc\s*\(|returnSize|\bstruct (?:Tree|List)Node ?\*").is_match(code);
    let is_c = if has_c_header { has_malloc || (tag != Some("cpp") && !lacks_bool) } else { has_malloc };
    let is_plain = !of_cpp.is_match(code) || (has_malloc && !regex!(r"\b(?:namespace|class)\b|::").is_match(code));
    if is_c && is_plain { "c" } else { "cpp" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_outweighs_its_tag() {
        for (tag, code, language) in [
            ("javascript", "#include <iostream>\nint main() {}", Some("cpp")),
            ("c", "#include <cstdio>\nint main() {}", Some("cpp")),
            ("", "#include <stdio.h>\nint main() {}", Some("c")),
            ("cpp", "class Solution {\n  public int f(int a) {\n  }\n}", Some("java")),
            ("C#", "public class Solution {\n  public int F(int a) {\n  }\n}", Some("csharp")),
            ("bash", "n = int(input())\nprint(n)", Some("python")),
            ("", "impl Solution {\n  pub fn f() {}\n}", Some("rust")),
            ("", "package main\nfunc main() {}", Some("go")),
            ("cpp", "3\n(1, 2)\n#..#", None),
            ("python", "Input: a = \"()\"\nOutput: true", None),
        ] {
            assert_eq!(of(tag, code), language, "{code}");
        }
    }
}
