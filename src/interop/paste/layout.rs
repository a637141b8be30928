//! Rewriting a page's text so that each label starts a line, with its data below it.

use regex::regex;

use super::fences::{self, Block};
use super::label::{Kind, Label};
use super::{bare, language};

/// `text` with sound fences, every program in one, and every label on its own line.
pub fn normalised(text: &str) -> String {
    let text = bare::fence_programs(&fences::mended(&bare::without_line_numbers(text)));
    let prose = |text: &str| isolate_labels(&unfold_tables(&without_underlines(&with_whole_titles(text))));
    let (mut normal, mut done) = (String::new(), 0);
    for (range, block) in fences::blocks(&text) {
        if matches!(block, Block::Fence { info, lines } if language::of(info, &lines.join("\n")).is_some()) {
            normal += &(prose(&text[done..range.start]) + &text[range.clone()]);
            done = range.end;
        }
    }
    normal + &prose(&text[done..])
}

/// A copy can put a title's number, name and points each on its own line.
fn with_whole_titles(text: &str) -> String {
    regex!(r"(?m)^([A-Z]?[0-9]+-[0-9]+)\n+([^\n]{1,60})\n+(?:[(（][0-9]+ ?分[)）]|分数 ?[0-9]+)$")
        .replace_all(text, "$1 $2")
        .into_owned()
}

/// Markdown's other way to write a heading. A single underlined label may be a sample that starts with dashes.
fn without_underlines(text: &str) -> String {
    let underlined = regex!(r"(?m)^([^\n]{1,80})\n(?:-{3,}|={3,}) *$");
    let is_label = |found: &regex::Captures| Label::of(&found[1]).is_some_and(|label| label.rest.is_empty());
    if underlined.captures_iter(text).filter(is_label).nth(1).is_none() {
        return text.to_owned();
    }
    let heading =
        |found: &regex::Captures| if is_label(found) { format!("## {}", &found[1]) } else { found[0].to_owned() };
    underlined.replace_all(text, heading).into_owned()
}

/// Puts each label at the start of a line: out of a quotation or a comment, and apart from the label before it.
fn isolate_labels(text: &str) -> String {
    let margin = regex!(r"^\s*(?:>|\*|#)(?: |$)|^>|^\s*//[/!]? ?");
    let mark = |line: &str| margin.find(line).map(|found| found.as_str().trim().to_owned());
    let lines: Vec<&str> = text.lines().collect();
    // A blank line does not end a comment.
    let mut marks: Vec<Option<String>> = lines.iter().map(|line| mark(line)).collect();
    for index in 1..lines.len() {
        if lines[index].trim().is_empty() && marks[index - 1].as_deref().is_some_and(|mark| mark == "#" || mark == "//")
        {
            marks[index] = marks[index - 1].clone();
        }
    }
    let lines: Vec<(&str, Option<String>)> = lines.into_iter().zip(marks).collect();
    let mut freed = String::new();
    for run in lines.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
        let run: Vec<&str> = run.iter().map(|(line, _)| *line).collect();
        let is_quotation = run[0].starts_with('>');
        let inner = |line: &'_ str| margin.replace(line, "").into_owned();
        let labels = run.iter().filter(|line| Label::of(&inner(line)).is_some_and(|label| label.heads_data()));
        let has_margin = mark(run[0]).is_some() && labels.count() >= if is_quotation { 1 } else { 2 };
        for line in &run {
            freed += &split_labels(&if has_margin { inner(line) } else { (*line).to_owned() });
            freed.push('\n');
        }
    }
    freed
}

/// Breaks up `Example 1: Input: n = 1 Output: 2`, as a blog's quotation runs it together.
fn split_labels(line: &str) -> String {
    let later = regex!(r"(?:<br ?/?>\s*)?(?:\*\*)?(?:Input|Output|Explanation|[输輸][入出]|解[释釋])(?:\*\*)?[:：]");
    let Some(label) = Label::of(line)
        .filter(|label| (label.heads_data() || label.kind == Kind::Example) && later.is_match(label.rest))
    else {
        return line.to_owned();
    };
    let rest_start = line.rfind(label.rest).unwrap_or(0);
    let (mut split, mut done, mut quotes) = (String::new(), 0, 0);
    for found in later.find_iter(line).filter(|found| found.start() >= rest_start) {
        quotes += line[done..found.start()].matches('"').count();
        split += &line[done..found.start()];
        done = found.start();
        if quotes % 2 == 0 {
            split.push('\n');
            done += found.as_str().find('>').map_or(0, |end| end + 1);
        }
    }
    split + &line[done..]
}

/// The columns of a table that hold inputs and outputs, given its heads.
pub fn sample_columns(heads: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let kind = |head: &str| match head.trim().to_lowercase().as_str() {
        "input.txt" | "stdin" | "standard input" | "стандартный ввод" | "ввод" => Some(Kind::Input),
        "output.txt" | "stdout" | "standard output" | "стандартный вывод" | "вывод" => {
            Some(Kind::Output)
        }
        _ => Label::of(head).filter(|label| label.rest.is_empty()).map(|label| label.kind),
    };
    let column = |wanted| heads.iter().position(|head| kind(head.as_ref()) == Some(wanted));
    Some([column(Kind::Input)?, column(Kind::Output)?])
}

/// The headings for a row's two cells. Bare ones keep a function's examples from being read as stdin.
pub const CELL_HEADINGS: [&str; 2] = ["### Example\n### Input", "### Output"];

/// Rewrites each Markdown table of inputs and outputs as labelled blocks.
fn unfold_tables(text: &str) -> String {
    fn cells(line: &str) -> Vec<&str> {
        line.trim().trim_matches('|').split('|').map(str::trim).collect()
    }
    let lines: Vec<&str> = text.lines().collect();
    let mut unfolded = String::new();
    for run in lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')) {
        let heads = if run.len() > 2 { cells(run[0]) } else { Vec::new() };
        if let Some(columns) = sample_columns(&heads) {
            for row in run[2..].iter().map(|row| cells(row)) {
                for (heading, column) in CELL_HEADINGS.iter().zip(columns) {
                    let cell = regex!(r" *<br ?/?> *").replace_all(row.get(column).unwrap_or(&""), "\n");
                    unfolded += &format!("{heading}\n{cell}\n");
                }
            }
            unfolded += "### Notes\n";
        } else {
            unfolded += &(run.join("\n") + "\n");
        }
    }
    unfolded
}
