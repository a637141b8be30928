//! Finding the programs that a copy left without a fence.

use regex::regex;

use super::fences::{self, Block};
use super::label::{Kind, Label};
use super::{language, prose};

/// `text` without the numbers that a blog puts before the lines of a program.
pub fn without_line_numbers(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let mut start = 0;
    while start < lines.len() {
        let (mut bare, mut number) = (Vec::new(), 1);
        for line in &lines[start..] {
            let rest =
                line.trim_start().strip_prefix(&number.to_string()).filter(|it| !it.starts_with(char::is_numeric));
            match rest.map(|rest| rest.strip_prefix(['.', ':', '|']).unwrap_or(rest)) {
                Some(rest) => bare.push(rest.strip_prefix([' ', '\t']).unwrap_or(rest)),
                None if number > 1 && line.trim().is_empty() => bare.push(line),
                None => break,
            }
            number += usize::from(!line.trim().is_empty());
        }
        if number > 2 && bare.iter().take(3).any(|line| prose::is_code(line)) {
            lines[start..start + bare.len()].copy_from_slice(&bare);
        }
        start += bare.len().max(1);
    }
    lines.join("\n")
}

/// `text` with a fence around each bare program.
pub fn fence_programs(text: &str) -> String {
    let blocks = fences::blocks(text);
    let mut marked = String::new();
    for run in blocks.chunk_by(|a, b| matches!((&a.1, &b.1), (Block::Line(_), Block::Line(_)))) {
        let source = &text[run[0].0.start..run[run.len() - 1].0.end];
        if matches!(run[0].1, Block::Line(_)) {
            fence_within(&source.lines().collect::<Vec<_>>(), &mut marked);
        } else {
            marked += source;
        }
    }
    marked
}

fn fence_within(lines: &[&str], marked: &mut String) {
    // A sample may be a program itself: anywhere in its input, or from the start of its output.
    let (mut in_input, mut awaits_output) = (false, false);
    // No program starts in the comments that follow another.
    let (mut index, mut comments_end) = (0, 0);
    while let Some(line) = lines.get(index) {
        if let Some(label) = Label::of(line) {
            in_input = label.kind == Kind::Input && label.explicit;
            awaits_output = label.kind == Kind::Output && label.explicit && label.rest.is_empty();
        } else if !in_input && !awaits_output && index >= comments_end && starts_program(&lines[index..]) {
            let (length, read) = extent(&lines[index..]);
            let code = lines[index..index + length].join("\n");
            if let Some(language) = language::of("", &code) {
                *marked += &fences::fenced(if language == "cpp" { "" } else { language }, &code);
                comments_end = index + read;
                index += length;
            } else {
                *marked += &(lines[index..index + read].join("\n") + "\n");
                index += read;
            }
            continue;
        } else {
            awaits_output &= line.trim().is_empty();
        }
        *marked += line;
        marked.push('\n');
        index += 1;
    }
}

fn starts_program(lines: &[&str]) -> bool {
    let is_comment_mark = regex!(r#"^\s*(?:\*/|/\*|"""|''')"#).is_match(lines[0]);
    let is_constant = |line: &&&str| regex!(r"^[A-Za-z_]\w* = \S").is_match(line) && !prose::is_code(line);
    !is_comment_mark && lines.iter().take(4).find(|line| !is_constant(line)).is_some_and(|line| prose::is_code(line))
}

/// How many of `lines` are one program, and how many were read to learn it. Comments after it are left to the page.
fn extent(lines: &[&str]) -> (usize, usize) {
    let is_python =
        regex!(r"^\s*(?:def |from |import [\w, ]+$|class .*:\s*$|[^;{#]*(?:=|input\(|print\(|:\s*$)[^;{]*$)")
            .is_match(lines[0]);
    let entry = regex!(r"\bmain\s*\(|^\s*(?:public )?(?:class|impl) Solution\b");
    let opening = regex!(r"^\s*(?:#\s*include|import |package |use |(?:public )?(?:class|impl) Solution\b)");
    let mut scanner = Scanner { is_python, depth: 0, closer: None };
    let (mut length, mut has_entry, mut is_continued) = (1, false, false);
    for (index, line) in lines.iter().enumerate() {
        let (depth, in_comment) = (scanner.depth, scanner.closer.is_some());
        let code = scanner.code_of(line);
        if code.trim().is_empty() {
            if !in_comment && line.starts_with("##") && Label::of(line).is_some() {
                return (length, index.max(1));
            }
            continue;
        }
        let next = lines[index + 1..].iter().take(2).map(|line| line.trim()).find(|line| !line.is_empty());
        let is_statement = if is_python {
            fences::indent_of(line).len() > fences::indent_of(lines[0]).len() || is_python_statement(&code)
        } else {
            is_braced_statement(&code) || next.is_some_and(|next| next.starts_with('{'))
        };
        let starts_another = has_entry && depth == 0 && opening.is_match(&code) && !line.starts_with(' ');
        let is_label = !code.contains([';', '='])
            && !code.trim_start().starts_with(char::is_lowercase)
            && Label::of(&code).is_some_and(|label| label.heads_data());
        if index > 0 && (starts_another || is_label || !(depth > 0 || is_continued || is_statement)) {
            return (length, index);
        }
        has_entry |= entry.is_match(&code);
        is_continued = line.ends_with('\\');
        length = index + 1;
    }
    (length, lines.len())
}

fn is_braced_statement(code: &str) -> bool {
    let form = regex!(
        r"^\s*(?:#\s*[a-z]+\b|#\[|@\w|template\b|package |import |(?:var|const|type|val) \w)|[;；{}]\s*$|^[\t -~]*[,(=]\s*$"
    );
    form.is_match(code) && code.trim_start().starts_with(|c: char| c.is_ascii() && !c.is_ascii_digit())
}

fn is_python_statement(code: &str) -> bool {
    regex!(
        r"(?x)^\s*(?: (?:import|from|def|class|global|assert|del)\ [a-zA-Z_] | @\w
        | (?:if|elif|else|for|while|try|except|finally|with)\b.*[:：]
        | [A-Za-z_(\[*][\w.,\ \[\]()*+-]*?(?:[-+*/%|&^<>]*=|[(（].*[)）]\s*$|[(（]\s*$) )"
    )
    .is_match(code)
        && !prose::has_cjk(code)
}

/// Follows brackets and comments from line to line. The language is not known yet, and prose may come at any point.
struct Scanner {
    is_python: bool,
    depth: usize,
    /// What ends the comment that is open.
    closer: Option<&'static str>,
}

impl Scanner {
    /// `line` without its comments and the contents of its strings.
    fn code_of(&mut self, mut line: &str) -> String {
        let skipped = if self.is_python {
            regex!(r#""""|'''|#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#)
        } else {
            regex!(r#"/\*|//.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"#)
        };
        let mut code = String::new();
        loop {
            if let Some(closer) = self.closer {
                let Some((_, rest)) = line.split_once(closer) else { break };
                (line, self.closer) = (rest, None);
            }
            let Some(found) = skipped.find(line) else {
                code += line;
                break;
            };
            code += &line[..found.start()];
            line = &line[found.end()..];
            match found.as_str() {
                "/*" => self.closer = Some("*/"),
                "\"\"\"" => self.closer = Some("\"\"\""),
                "'''" => self.closer = Some("'''"),
                string if string.starts_with(['"', '\'']) => code += "\"\"",
                _ => {}
            }
        }
        let count = |brackets: &str| code.matches(|c| brackets.contains(c)).count();
        self.depth = (self.depth + count("([{（")).saturating_sub(count(")]}）"));
        code
    }
}
