//! A Markdown statement as the TeX that a legacy package needs: headings, lists, code, emphasis and formulas.

use regex::{Captures, regex};

/// Signs that the format's fonts have only as formulas.
const SIGNS: [(char, &str); 7] =
    [('≤', "\\le"), ('≥', "\\ge"), ('≠', "\\ne"), ('×', "\\times"), ('→', "\\to"), ('−', "-"), ('∞', "\\infty")];

fn escaped(text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars() {
        match (c, SIGNS.iter().find(|(sign, _)| *sign == c)) {
            (_, Some((_, command))) => tex += &format!("${command}$"),
            ('\\', _) => tex += "\\textbackslash{}",
            ('^', _) => tex += "\\textasciicircum{}",
            ('~', _) => tex += "\\textasciitilde{}",
            ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => tex.extend(['\\', c]),
            ('[' | ']', _) => tex.extend(['{', c, '}']),
            _ if c.is_control() => tex.push(' '),
            _ => tex.push(c),
        }
    }
    tex
}

/// Whether a formula uses only commands of mathematics, none of which reads a file or runs code.
fn is_safe_formula(formula: &str) -> bool {
    const COMMANDS: &str = "le leq ge geq ne neq lt gt times cdot cdots dots ldots frac sqrt sum prod min max log ln gcd \
        bmod pmod mod equiv in to lfloor rfloor lceil rceil left right oplus land lor pm infty pi alpha beta ell mid \
        binom text mathrm texttt operatorname sim approx cup cap subseteq";
    let is_known = |found: Captures<'_>| COMMANDS.split_whitespace().any(|known| known == &found[1]);
    formula.is_ascii()
        && regex!(r"\\([A-Za-z]+)").captures_iter(formula).all(is_known)
        && !formula.contains(['%', '#', '&'])
        && !formula.contains("^^")
        && !formula.ends_with('\\')
        && formula.matches('{').count() == formula.matches('}').count()
}

fn inline(text: &str) -> String {
    let marks = regex!(r"`([^`]+)`|\*\*([^*]+)\*\*|\$\$?([^$\s](?:[^$]*[^$\s])?)\$\$?|!?\[([^\]]*)\]\([^)]*\)");
    let (mut tex, mut end) = (String::new(), 0);
    for found in marks.captures_iter(text) {
        let whole = found.get_match();
        tex += &escaped(&text[end..whole.start()]);
        tex += &match [1, 2, 3, 4].map(|group| found.get(group).map(|part| part.as_str())) {
            [Some(code), ..] => format!("\\texttt{{{}}}", escaped(code)),
            [_, Some(strong), ..] => format!("\\textbf{{{}}}", inline(strong)),
            [_, _, Some(formula), _] if is_safe_formula(formula) => {
                format!(
                    "${}$",
                    regex!(r"\\([lg])t\b").replace_all(formula, |sign: &Captures<'_>| if &sign[1] == "l" {
                        "<"
                    } else {
                        ">"
                    })
                )
            }
            [.., Some(label)] => escaped(label),
            _ => escaped(whole.as_str()),
        };
        end = whole.end();
    }
    tex + &escaped(&text[end..])
}

pub fn to_tex(title: &str, markdown: &str) -> String {
    let mut tex = format!("\\problemname{{{}}}\n", escaped(title));
    let (mut open, mut is_fenced) = (None, false);
    let mut lines = markdown.trim_start().lines().peekable();
    lines.next_if(|line| line.starts_with("# "));
    for line in lines {
        let is_fence = line.trim_start().starts_with("```");
        is_fenced ^= is_fence;
        let item = regex!(r"^\s*(?:([-*+])|\d+[.)])\s+(.*)").captures(line);
        let wanted = match &item {
            _ if is_fenced || line.starts_with('|') => Some("verbatim"),
            Some(item) => Some(if item.get(1).is_some() { "itemize" } else { "enumerate" }),
            None => open.filter(|&open| open != "verbatim" && line.starts_with(' ')),
        };
        if wanted != open {
            tex.extend(open.map(|name| format!("\\end{{{name}}}\n")));
            tex.extend(wanted.map(|name| format!("\\begin{{{name}}}\n")));
            open = wanted;
        }
        tex += &match (item, regex!(r"^#{1,6}\s+(.*)").captures(line)) {
            _ if is_fence => continue,
            _ if open == Some("verbatim") => line.replace("\\end{verbatim}", "\\end {verbatim}"),
            (Some(item), _) => format!("\\item {}", inline(&item[2])),
            (_, Some(heading)) => format!("\\section*{{{}}}", inline(&heading[1])),
            _ => inline(line),
        };
        tex.push('\n');
    }
    tex.extend(open.map(|name| format!("\\end{{{name}}}\n")));
    tex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_only_plain_formulas_pass() {
        let tex = to_tex(
            "A & B",
            "# A & B\n\n## Input\n50% of `a_i`, $1 \\le n$ and $\\input{x}$\n- one\n\n```\n\\end{verbatim}\n",
        );
        let expected = "\\problemname{A \\& B}\n\n\\section*{Input}\n\
            50\\% of \\texttt{a\\_i}, $1 \\le n$ and \\$\\textbackslash{}input\\{x\\}\\$\n\
            \\begin{itemize}\n\\item one\n\\end{itemize}\n\n\\begin{verbatim}\n\\end {verbatim}\n\\end{verbatim}\n";
        assert_eq!(tex, expected);
    }
}
