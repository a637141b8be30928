//! A Markdown statement as the TeX that a legacy package needs: headings, lists, code, bold text and formulas.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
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
        && !formula.trim().is_empty()
        && !formula.contains(['%', '#', '&', '$'])
        && !formula.contains("^^")
        && !formula.ends_with('\\')
        && formula.matches('{').count() == formula.matches('}').count()
}

fn verbatim(text: &str) -> String {
    let text = text.trim_end_matches('\n').replace("\\end{verbatim}", "\\end {verbatim}");
    format!("\n\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}\n")
}

pub fn to_tex(title: &str, markdown: &str) -> String {
    let markdown = regex!(r"\A\s*# .*").replace(markdown, "");
    let mut events = Parser::new_ext(&markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).into_offset_iter();
    let mut tex = format!("\\problemname{{{}}}\n", escaped(title));
    let list = |is_numbered| if is_numbered { "enumerate" } else { "itemize" };
    while let Some((event, range)) = events.next() {
        let source = &markdown[range];
        tex += &match event {
            Event::Start(Tag::Table(_)) => {
                events.find(|(event, _)| *event == Event::End(TagEnd::Table));
                verbatim(source)
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let mut code = String::new();
                while let Some((Event::Text(text), _)) = events.next() {
                    code += &text;
                }
                verbatim(&code)
            }
            Event::InlineMath(formula) | Event::DisplayMath(formula) if is_safe_formula(&formula) => {
                format!("${}$", regex!(r"\\gt\b").replace_all(&regex!(r"\\lt\b").replace_all(&formula, "<"), ">"))
            }
            Event::Start(Tag::List(first)) => format!("\n\\begin{{{}}}\n", list(first.is_some())),
            Event::End(TagEnd::List(is_numbered)) => format!("\\end{{{}}}\n", list(is_numbered)),
            Event::Start(Tag::Item) => "\\item ".into(),
            Event::Start(Tag::Heading { .. }) => "\n\\section*{".into(),
            Event::End(TagEnd::Heading(_)) => "}\n".into(),
            Event::Start(Tag::Strong) => "\\textbf{".into(),
            Event::End(TagEnd::Strong) => "}".into(),
            // In a pasted statement, `a*b*c` is a product.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => escaped(&source[..1]),
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) | Event::SoftBreak | Event::HardBreak => "\n".into(),
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock | TagEnd::Item) => "\n".into(),
            Event::Start(_) | Event::End(_) => continue,
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::Text(text) => escaped(&text),
            _ => escaped(source),
        };
    }
    tex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_only_plain_formulas_pass() {
        let markdown =
            "# A & B\n\n## Input\n50% of `a_i`, $1 \\le n$ and $\\input{x}$\n- one\n\n```\n\\end{verbatim}\n";
        let expected = "\\problemname{A \\& B}\n\n\\section*{Input}\n\n\
            50\\% of \\texttt{a\\_i}, $1 \\le n$ and \\$\\textbackslash{}input\\{x\\}\\$\n\n\
            \\begin{itemize}\n\\item one\n\\end{itemize}\n\n\\begin{verbatim}\n\\end {verbatim}\n\\end{verbatim}\n";
        assert_eq!(to_tex("A & B", markdown), expected);
    }
}
