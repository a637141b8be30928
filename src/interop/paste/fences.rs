//! Fenced blocks: mending them as people mistype them, and then reading them.

use std::ops::Range;

use regex::regex;

use super::label::Label;
use super::language;

pub enum Block<'a> {
    Line(&'a str),
    Fence { info: &'a str, lines: Vec<&'a str> },
}

/// The marks and the language of a line that opens or closes a fenced block.
pub fn fence_of(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let info = line.trim_start_matches('`');
    let marks = &line[..line.len() - info.len()];
    if marks.len() >= 3 && !info.contains('`') { Some((marks, info.trim())) } else { None }
}

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// `content` in a fence that nothing in it can close.
pub fn fenced(info: &str, content: &str) -> String {
    let marks = "`".repeat(content.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max));
    format!("{marks}{info}\n{content}{}{marks}\n", if content.is_empty() { "" } else { "\n" })
}

/// The lines and fenced blocks of `text`, each with its bytes.
pub fn blocks(text: &str) -> Vec<(Range<usize>, Block<'_>)> {
    let mut lines = text.split_inclusive('\n');
    let (mut blocks, mut end) = (Vec::new(), 0);
    while let Some(first) = lines.next() {
        let start = end;
        end += first.len();
        let Some((open, info)) = fence_of(first) else {
            blocks.push((start..end, Block::Line(first.trim_end_matches('\n'))));
            continue;
        };
        let mut inside = Vec::new();
        for line in lines.by_ref() {
            end += line.len();
            if fence_of(line).is_some_and(|(marks, _)| marks.starts_with(open)) {
                break;
            }
            let line = line.trim_end_matches('\n');
            inside.push(line.strip_prefix(indent_of(first)).unwrap_or(line));
        }
        blocks.push((start..end, Block::Fence { info, lines: inside }));
    }
    blocks
}

/// `text` with each block between two lines of backticks.
pub fn mended(text: &str) -> String {
    let text = unquoted(text);
    let lines: Vec<&str> = text.lines().collect();
    let last_tildes = lines.iter().rposition(|line| line.trim() == "~~~").unwrap_or(0);
    let (mut mended, mut index, mut above) = (String::new(), 0, "");
    while let Some(&line) = lines.get(index) {
        // A row of tildes may be a row of a grid, unless Markdown surrounds it.
        let is_set_off = above.starts_with(['#', '*']) || (index > 0 && lines[index - 1].trim().is_empty());
        let is_tagged = line.contains(char::is_alphabetic);
        let opening =
            Opening::of(line).filter(|it| it.marks != "~~~" || (index < last_tildes && (is_set_off || is_tagged)));
        index += 1;
        let Some(opening) = opening else {
            mended += line;
            mended.push('\n');
            above = if line.trim().is_empty() { above } else { line };
            continue;
        };
        if !opening.label.is_empty() {
            mended += &format!("{}\n", opening.label);
            above = opening.label;
        }
        if let Some(content) = opening.info.strip_suffix(opening.marks) {
            mended += &fenced("", content);
        } else {
            let holds_data = Label::of(above).is_some_and(|label| label.heads_data());
            let (mut inside, taken) = opening.content(&lines[index..], holds_data);
            index += taken;
            let starts_data = language::is_data_on_fence(opening.info, &inside);
            if starts_data {
                inside.insert(0, opening.info);
            }
            mended += &fenced(if starts_data { "" } else { opening.info }, &inside.join("\n"));
        }
        above = "";
    }
    mended
}

/// Takes the marks off each quotation that holds a fence.
fn unquoted(text: &str) -> String {
    let mark = regex!(r"^\s*> ?");
    let lines: Vec<&str> = text.lines().collect();
    let mut freed = String::new();
    for run in lines.chunk_by(|a, b| mark.is_match(a) && mark.is_match(b)) {
        let has_fence = run.iter().any(|line| line.contains("```"));
        for line in run {
            freed += &line[mark.find(line).filter(|_| has_fence).map_or(0, |found| found.end())..];
            freed.push('\n');
        }
    }
    freed
}

struct Opening<'a> {
    /// What stands before the marks on their line.
    label: &'a str,
    indent: &'a str,
    /// `{%` for the tags of Jekyll and Hexo.
    marks: &'a str,
    info: &'a str,
}

impl<'a> Opening<'a> {
    fn of(line: &'a str) -> Option<Opening<'a>> {
        let indent = indent_of(line);
        if !line.contains(['`', '~', '%']) {
            return None;
        }
        if let Some(tag) = regex!(r"^\s*\{%-? *(?:highlight|codeblock)(?:.* lang:| *)([\w+#]*).*%\}\s*$").captures(line)
        {
            return Some(Opening { label: "", indent, marks: "{%", info: tag.get(1)?.as_str() });
        }
        let marks = regex!(r"`{3,}|~~~").find(line)?;
        let (label, info) = (line[..marks.start()].trim(), line[marks.end()..].trim());
        let follows_label = label.ends_with([':', '：']) || Label::of(label).is_some_and(|label| label.rest.is_empty());
        let is_whole = !info.strip_suffix(marks.as_str()).unwrap_or(info).contains(['`', '~']);
        let is_fence = is_whole && (label.is_empty() || (follows_label && marks.as_str() != "~~~"));
        is_fence.then_some(Opening { label, indent, marks: marks.as_str(), info })
    }

    /// The block's lines, and how many of `lines` it takes up. One that was left open ends where the next thing starts.
    fn content(&self, lines: &[&'a str], holds_data: bool) -> (Vec<&'a str>, usize) {
        let mut inside = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let line = line.strip_prefix(self.indent).unwrap_or(line);
            let after_marks = line.trim().strip_prefix(self.marks).map(|rest| rest.trim_start_matches('`').trim());
            if self.marks == "{%" {
                if after_marks.is_some_and(|rest| rest.starts_with("end")) {
                    return (inside, index + 1);
                }
            } else if after_marks == Some("") {
                return (inside, index + 1);
            } else if after_marks.is_some_and(language::is_tag)
                || (holds_data && line.starts_with("##") && Label::of(line).is_some())
            {
                return (inside, index);
            } else if self.marks != "~~~" && after_marks.is_some() {
                return (inside, index + 1);
            } else if let Some(last) =
                line.trim_end().strip_suffix(self.marks).filter(|last| !last.contains(['`', '~']))
            {
                inside.push(last);
                return (inside, index + 1);
            }
            inside.push(line);
        }
        (inside, lines.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistyped_fences_are_mended() {
        for (typed, expected) in [
            ("```1 2\n3\n```", "```\n1 2\n3\n```\n"),
            ("```YES\n```", "```\nYES\n```\n"),
            ("```text\n1 2```\nafter", "```text\n1 2\n```\nafter\n"),
            ("输入：```1 2```", "输入：\n```\n1 2\n```\n"),
            ("> ```\n> 1\n> ```", "```\n1\n```\n"),
            ("## Input\n```\n1\n## Output\n```\n2", "## Input\n```\n1\n```\n## Output\n```\n2\n```\n"),
            ("{% highlight cpp linenos %}\nint a;\n{% endhighlight %}", "```cpp\nint a;\n```\n"),
            ("use ```a``` here", "use ```a``` here\n"),
        ] {
            assert_eq!(mended(typed), expected);
        }
    }
}
