//! Reduces HTML, Markdown and TeX to plain text with plain formulas.

use regex::{Captures, regex};

#[rustfmt::skip]
const ENTITIES: &[(&str, &str)] = &[
    ("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", " "), ("&le;", "<="), ("&quot;", "\""), ("&#39;", "'"), ("```", "~~~"),
];
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("≤", "<="), ("≦", "<="), ("⩽", "<="), ("≥", ">="), ("≧", ">="), ("≠", "!="), ("< =", "<="), ("=<", "<="), ("〈=", "<="),
    ("…", "..."), ("⋯", "..."), ("⋮", "..."), ("∑", " sum "), ("Σ", " sum "), ("∈", " in "),
];

/// The text without HTML, Markdown and TeX. A code fence becomes `~~~`.
pub fn plain(text: &str) -> String {
    // Copied from a rendered page, a subscript or a power is on a line of its own.
    let text = regex!(r"([A-Za-z])\n([\w,+−-]{1,7})\n\u{200b}?\n ").replace_all(text, "${1}_{$2}");
    let text = regex!(r"([≤<×−]\s?(?:10|2))\n([0-9]{1,2})\n ?").replace_all(&text, "$1^$2");
    let text: String = scripts(&text).chars().filter_map(plain_letter).collect();
    let text =
        regex!(r"</?(?:code|strong|em|span|font|var|img|meta|center)(?: [^<>]*)?/?>|</?[biu]>").replace_all(&text, "");
    let text = regex!(r"<sup[^<>]*>\s*([^<]*)</sup>").replace_all(&text, "^($1)");
    let text = regex!(r"<sub[^<>]*>\s*([^<]*)</sub>|~([a-z0-9])~").replace_all(&text, "_{$1$2}");
    let text = regex!(r"</?(?:p|li|ul|ol|br|div|pre|h[1-6])(?: [^<>]*)?/?>").replace_all(&text, "\n");
    let text = replaced(&text, ENTITIES);
    let code = |found: &Captures| {
        let is_sign = regex!(r"^[^\w\s]$").is_match(&found[1]);
        if is_sign { format!("'{}'", &found[1]) } else { found[1].to_owned() }
    };
    let text = regex!(r"`([^`\n]*)`").replace_all(&text, code);
    let text = regex!(r"!?\[[^\[\]]*\]\((?:https?|file):[^()]*\)").replace_all(&text, "");
    // Markdown may have escaped the backslash of a command.
    let text = regex!(r"\\(\\[A-Za-z{}%,])|(,)~").replace_all(&text, "$1$2");
    let text = regex!(r"([0-9]) ?\*\* ?([0-9])").replace_all(&text, "$1^$2");
    let text = regex!(r"('[$`]')|\*\*|[$`]").replace_all(&text, "$1");
    let text = regex!(r"\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}").replace_all(&text, "(($1)/($2))");
    let text = regex!(r"\\(?:math[a-z]+|text[a-z]*|operatorname|rm) *\{([^{}]*)\}").replace_all(&text, "$1");
    let text = regex!(r"([0-9])(?:\\[, ;!]|\{,\}|,| )(000)\b(?:(?:\\[, ;!]|,| )(000)\b)?(?:(?:\\[, ;!]|,| )(000)\b)?")
        .replace_all(&text, "$1$2$3$4");
    let text = regex!(r"((?:[≤<]=?|\\leq?) *[0-9]{1,3})(?: |\\,|,)([0-9]{3} *[).;])").replace_all(&text, "$1$2");
    let text = regex!(r"\\([A-Za-z]+|.)").replace_all(&text, |found: &Captures| command(&found[1]).to_owned());
    let text = regex!(r"_\{ ?([A-Za-z0-9]+) ?\}").replace_all(&text, "_$1");
    let text = regex!(r"\^ ?[({] ?([0-9]+) ?[)}]|\^([0-9]+)\^").replace_all(&text, "^$1$2");
    // Bold type leaves spaces between Chinese words.
    let text = regex!(r"([一-龥]) +([一-龥])").replace_all(&text, "$1$2");
    replaced(&text, SIGNS)
}

fn replaced(text: &str, pairs: &[(&str, &str)]) -> String {
    pairs.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn command(name: &str) -> &str {
    match name {
        "le" | "leq" | "leqq" | "leqslant" => " <= ",
        "ge" | "geq" | "geqq" | "geqslant" => " >= ",
        "lt" => " < ",
        "gt" => " > ",
        "ne" | "neq" => " != ",
        "times" | "cdot" | "ast" => "*",
        "dots" | "ldots" | "cdots" | "vdots" | "dotsc" => " ... ",
        "lvert" | "rvert" | "vert" | "mid" => "|",
        "lbrace" => "{",
        "rbrace" => "}",
        "sim" => "~",
        "in" => " in ",
        "sum" => " sum ",
        "min" | "max" => name,
        "," | ";" | "!" | " " | "\\" => " ",
        _ if name.len() == 1 && !name.starts_with(char::is_alphabetic) => name,
        _ => "",
    }
}

fn plain_letter(letter: char) -> Option<char> {
    Some(match letter {
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\r' => return None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(letter as u32 - 0xfee0)?,
        '−' | '–' => '-',
        '×' | '·' | '⋅' | '∗' => '*',
        '∣' => '|',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\n' => '\n',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    })
}

/// Raised and lowered letters, as `^(5)` and `_{i}`.
fn scripts(text: &str) -> String {
    const SMALL: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₘ";
    const USUAL: &str = "0123456789-n0123456789+-ijknm";
    let usual = |small: &str| -> String {
        small.chars().filter_map(|letter| USUAL.chars().nth(SMALL.chars().position(|own| own == letter)?)).collect()
    };
    let written = |found: &Captures| match found.get(1) {
        Some(raised) => format!("^({})", usual(raised.as_str())),
        None => format!("_{{{}}}", usual(&found[0])),
    };
    regex!("([⁰¹²³⁴-⁹⁻ⁿ]+)|[₀-₉₊₋ᵢⱼₖₙₘ]+").replace_all(text, written).into_owned()
}
