//! Samples that are set side by side, as on Kattis and in Markdown tables.

use regex::regex;

use super::label::{Kind, Label};
use super::page::{Item, Page, Section};
use super::pairs::Pair;
use super::{Notes, data, prose, quoted};

/// How much of the text is searched on behalf of each sample.
const STATEMENT_BYTES: usize = 32 << 10;

/// The heading for one cell of a table's column. Every row repeats it, so a long one is cut.
pub fn cell_heading(head: &str) -> String {
    format!("### {}", &head[..head.floor_char_boundary(120)])
}

/// Rewrites each Markdown table of inputs and outputs as labelled blocks.
pub fn unfold_tables(text: &str) -> String {
    fn cells(line: &str) -> Vec<&str> {
        line.trim().trim_matches('|').split('|').map(str::trim).collect()
    }
    let kind = |cell: &str| Label::of(cell).map(|label| label.kind);
    let lines: Vec<&str> = text.lines().collect();
    let mut unfolded = String::new();
    for run in lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')) {
        let heads = if run.len() > 2 { cells(run[0]) } else { Vec::new() };
        if heads.len() >= 2 && kind(heads[0]) == Some(Kind::Input) && kind(heads[1]) == Some(Kind::Output) {
            for (head, cell) in run[2..].iter().flat_map(|row| heads.iter().zip(cells(row))) {
                unfolded += &format!("{}\n{}\n", cell_heading(head), regex!(r"<br ?/?>").replace_all(cell, "\n"));
            }
            unfolded += "### Notes\n";
        } else {
            unfolded += &(run.join("\n") + "\n");
        }
    }
    unfolded
}

/// Splits what stands under `Sample Input 1    Sample Output 1`.
pub fn split<'a>(section: &Section<'a>, page: &Page, notes: &mut Notes) -> Option<Pair<'a>> {
    let fences: Vec<&Item> = section.items.iter().filter(|item| matches!(item, Item::Fence(_))).collect();
    let side = |kind, items| Section { label: Label { kind, explicit: true, ..section.label }, items, ..*section };
    let pair = |input, output| Pair { input: side(Kind::Input, input), output: side(Kind::Output, output) };
    if let [input, output, ..] = fences[..] {
        return Some(pair(vec![input.clone()], vec![output.clone()]));
    }
    let lines: Vec<&str> = section.lines().take_while(|line| !prose::is_code(line)).collect();
    let lines = data::without_blank_ends(&lines);
    let name = quoted(section.heading);
    let Some((input, output)) = by_column(lines).or_else(|| by_row(lines, page, &name, notes)) else {
        notes.add(format!("left out {name}: it has no output to pair with"));
        return None;
    };
    let items = |lines: Vec<&'a str>| lines.into_iter().map(Item::Line).collect();
    Some(pair(items(input), items(output)))
}

type Sides<'a> = (Vec<&'a str>, Vec<&'a str>);

fn by_column<'a>(lines: &[&'a str]) -> Option<Sides<'a>> {
    let gap = regex!(r" *\t\s*| {6,}");
    gap.find(lines.first()?.trim())?;
    let halves = |line: &&'a str| gap.find(line).map_or((*line, ""), |gap| (&line[..gap.start()], &line[gap.end()..]));
    Some(lines.iter().map(halves).unzip())
}

/// A copied table holds the input's lines and then the output's, often with nothing between them.
fn by_row<'a>(lines: &[&'a str], page: &Page, name: &str, notes: &mut Notes) -> Option<Sides<'a>> {
    let paragraphs: Vec<&[&str]> = lines.split(|line| line.trim().is_empty()).filter(|run| !run.is_empty()).collect();
    let is_remark = |run: &&[&str]| prose::is_sentence(run[0]);
    let count = paragraphs.iter().skip(1).position(is_remark).map_or(paragraphs.len(), |index| index + 1);
    if let [input, output] = paragraphs[..count] {
        notes.add(format!("{name}: the blank line is taken for the end of the input"));
        return Some((input.to_vec(), output.to_vec()));
    }
    let lines = paragraphs[..count].concat();
    let tests = lines.first()?.trim().parse::<usize>().ok().filter(|&tests| tests > 0 && tests <= lines.len() / 2);
    let statement = &page.text[..page.text.floor_char_boundary(STATEMENT_BYTES)];
    let has_tests = regex!(r"(?i)for (?:each|every) (?:test|case|data ?set)").is_match(statement);
    let output_lines = if has_tests { tests.unwrap_or(1) } else { 1 };
    let (input, output) = lines.split_at(lines.len().checked_sub(output_lines).filter(|&at| at > 0)?);
    if lines.len() > 2 {
        notes.add(format!(
            "{name}: the copy does not show where the input ends, so the output is guessed to be the last {}; check it, \
             or import the page's URL or HTML",
            if output_lines == 1 { "line".to_owned() } else { format!("{output_lines} lines") }
        ));
    }
    Some((input.to_vec(), output.to_vec()))
}
