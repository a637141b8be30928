//! The start of a file, up to its `#include <bits/stdc++.h>`, where that can be precompiled with the same meaning.

use std::collections::HashSet;

use regex::regex;

use super::SYNTAX;
use super::preprocessor::{Directive, directives};
use crate::languages::source::{blank, is_in_name};

pub const HEADER: &str = "bits/stdc++.h";

#[derive(Debug, Default, PartialEq)]
pub struct Opening {
    /// Its directives alone, so that files whose comments differ share one header.
    pub header: String,
    /// The pragmas among them, with their conditions.
    pub pragmas: String,
    /// The file with blanks for what the header does. Its pragmas stay, since a precompiled header does not keep them.
    pub rest: String,
}

/// `None` when anything but plain directives comes first. `is_local` says whether a header is one of the user's.
pub fn split(code: &str, is_local: impl Fn(&str) -> bool) -> Option<Opening> {
    let bare = SYNTAX.code_only(code);
    let (mut opening, mut at, mut depth) = (Opening::default(), 0, 0_u32);
    let (mut tested, mut defined) = (HashSet::new(), HashSet::new());
    for directive in directives(&bare) {
        let Directive { name, argument, range } = &directive;
        if !bare[at..range.start].trim().is_empty() || argument.ends_with('\\') {
            return None;
        }
        let include = directive.include(code);
        match *name {
            "include" if include.as_ref().is_some_and(|it| !it.is_quoted && !is_local(&it.name)) => {}
            "define" | "undef" => _ = defined.insert(argument.split(|c| !is_in_name(c)).next()?),
            "pragma"
                if regex!(r"^(?:GCC\s+(?:optimize|target|diagnostic\s+ignored)|comment|warning)\b")
                    .is_match(argument) => {}
            "ifdef" | "ifndef" | "if" => {
                let plain = regex!(r"^(?:!?\s*defined\b[\s(]*)?([A-Za-z_][A-Za-z0-9_]*)[\s)]*$").captures(argument)?;
                tested.insert(plain.get(1)?.as_str());
                depth += 1;
            }
            "else" => {}
            "endif" => depth = depth.checked_sub(1)?,
            _ => return None,
        }
        let line = format!("#{name} {}\n", directive.written(code));
        opening.header += &line;
        opening.rest += &code[at..range.start];
        if matches!(*name, "include" | "define" | "undef") {
            opening.rest.extend(blank(&code[range.clone()]));
        } else {
            opening.rest += &code[range.clone()];
            opening.pragmas += &line;
        }
        at = range.end;
        if depth == 0 && include.is_some_and(|include| include.name == HEADER) {
            // The conditions are tested again after the header, and must come out the same.
            let is_steady = |name: &&str| !defined.contains(name) && is_set_by_flags_alone(name);
            let ends_line = bare[at..].lines().next().is_none_or(|after| after.trim().is_empty());
            opening.rest += &code[at..];
            return (ends_line && tested.iter().all(is_steady)).then_some(opening);
        }
    }
    None
}

/// The names by which templates tell a local build from the judge's. No system header defines one.
fn is_set_by_flags_alone(name: &str) -> bool {
    regex!(r"^(?:[A-Z0-9]+_)*_?(?:LOCAL|DEBUG|ONLINE_JUDGE)(?:_[A-Z0-9]+)*$").is_match(name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const INCLUDE: &str = "#include <bits/stdc++.h>\n";

    fn opening(before: &str) -> Option<Opening> {
        split(&format!("{before}{INCLUDE}int x;\n"), |name| name == "mine.h")
    }

    #[test]
    fn macros_move_to_the_header_and_pragmas_are_in_both() {
        let found =
            opening("// mine\n#ifndef LOCAL\n#pragma GCC optimize(\"O3\")\n#endif\n#define S \"a  b\" // c\n").unwrap();
        assert_eq!(
            found.header,
            format!("#ifndef LOCAL\n#pragma GCC optimize(\"O3\")\n#endif \n#define S \"a  b\"\n{INCLUDE}")
        );
        let words = Vec::from_iter(found.rest.split_whitespace());
        assert_eq!(words.join(" "), "// mine #ifndef LOCAL #pragma GCC optimize(\"O3\") #endif // c int x;");
    }

    #[test]
    fn what_might_mean_something_else_a_second_time_is_left_alone() {
        for before in [
            "int y;\n",
            "#pragma pack(1)\n",
            "#pragma GCC push_options\n",
            "#define A \\\n",
            "#include \"a.h\"\n",
            "#include <mine.h>\n",
            "#ifndef LOCAL\n#define LOCAL\n#endif\n",
            "#ifdef INT_MAX\n#pragma GCC optimize(\"O3\")\n#endif\n",
            "#if 0\n",
            "#ifdef LOCAL\n",
            "#endif\n",
            "#line 7\n",
        ] {
            assert_eq!(opening(before), None, "{before}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_rest_keeps_every_line_in_its_place(
            pieces in prop::collection::vec(prop::sample::select(vec![
                "\n", "\r\n", " ", "/* 注\n释 */", "// c\n", "#define A \"字\"", "#undef A\n", "#ifdef LOCAL\n", "#endif\n", "#",
                "#include <map>\n", "#pragma GCC target(\"avx\")\n", "\\", "\"",
            ]), 0..6)
        ) {
            let before = pieces.concat();
            if let Some(found) = opening(&before) {
                prop_assert_eq!(found.rest.lines().count(), before.matches('\n').count() + 2);
                prop_assert!(found.rest.ends_with("\nint x;\n") && found.header.ends_with(INCLUDE));
            }
        }
    }
}
