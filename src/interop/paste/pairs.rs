//! Deciding which sections are samples, and pairing each input with its output, which may stand beside it.

use itertools::Itertools;
use regex::regex;

use super::label::{Kind, Label};
use super::page::{Item, Page, Section};
use super::{Notes, data, prose, quoted, value};

/// How much of the text is searched on behalf of each sample.
const STATEMENT_BYTES: usize = 32 << 10;

pub struct Pair<'a> {
    pub input: Section<'a>,
    pub output: Section<'a>,
}

pub fn find<'a>(page: &Page<'a>, notes: &mut Notes) -> Vec<Pair<'a>> {
    let pairs = pair_up(page, false, notes);
    if !pairs.is_empty() {
        return pairs;
    }
    let pairs = pair_up(page, true, &mut Notes::default());
    if !pairs.is_empty() {
        notes.add("nothing is labelled as a sample, so the data under the input and output headings is taken for one");
        return pairs;
    }
    let examples = page.sections.iter().filter(|section| section.label.kind == Kind::Example);
    let pairs: Vec<Pair> =
        examples.filter_map(|section| told_in_words(section).or_else(|| two_blocks(section))).collect();
    if !pairs.is_empty() {
        notes.add("the examples do not label their input and output, so those are guessed; check them");
    }
    pairs
}

/// What follows a solution may be an example of another problem.
pub fn note_latecomers(pairs: &[Pair], page: &Page, notes: &mut Notes) {
    let solution = pairs.first().and_then(|first| page.code.iter().find(|code| code.range.start > first.output.at));
    if let Some(late) = solution.and_then(|code| pairs.iter().find(|pair| pair.input.at > code.range.start)) {
        let start = quoted(late.input.filled_lines().next().unwrap_or(""));
        notes.add(format!(
            "the samples from {start} on stand below the page's code; check that they are this problem's"
        ));
    }
}

/// `Given nums = [2,7], target = 9`, and later `return [0,1]`.
fn told_in_words<'a>(section: &Section<'a>) -> Option<Pair<'a>> {
    let given = regex!(r"^[^=\[]{0,30}?([A-Za-z_]\w* ?=.*|\[.*)");
    let returned = regex!(r#"(?:返回|[Rr]eturns?)[^\[\]"0-9=]{0,20}?([\["0-9-].*|true|false)"#);
    let mut lines = section.filled_lines().take(12);
    let input = lines
        .find_map(|line| Some(given.captures(line)?.get(1)?.as_str()).filter(|it| value::arguments(it).is_some()))?;
    let output = lines.find_map(|line| Some(returned.captures(line)?.get(1)?.as_str()))?;
    let side = |kind, rest| Section { label: Label { kind, rest, ..Label::OTHER }, items: Vec::new(), ..*section };
    Some(Pair { input: side(Kind::Input, input), output: side(Kind::Output, output) })
}

fn two_blocks<'a>(section: &Section<'a>) -> Option<Pair<'a>> {
    let (input, output) = section.items.iter().filter(|item| matches!(item, Item::Fence(_))).collect_tuple()?;
    Some(pair_of(section, vec![input.clone()], vec![output.clone()]))
}

fn pair_of<'a>(section: &Section<'a>, input: Vec<Item<'a>>, output: Vec<Item<'a>>) -> Pair<'a> {
    let label = |kind| Label { kind, explicit: true, rest: "", ..section.label };
    let side = |kind, items| Section { label: label(kind), items, ..*section };
    Pair { input: side(Kind::Input, input), output: side(Kind::Output, output) }
}

/// Whether the statement above `output` describes no input, or says that there is none.
fn takes_no_input(page: &Page, output: &Section) -> bool {
    let statement = &page.text[page.text.ceil_char_boundary(output.at.saturating_sub(STATEMENT_BYTES / 16))..output.at];
    regex!(r"(?i)no input|(?:无|無|没有|不需要|无需)(?:任何)?[输輸]入|(?:input|[输輸]入)(?: format|格式|描述)?\W*(?:无|無|none)\W").is_match(statement)
        || !regex!(r"(?i)input|given|read|[输輸读]入|给定|入力").is_match(statement)
}

/// With `is_lenient`, a bare `Input` over anything but prose is a sample wherever it stands.
fn pair_up<'a>(page: &Page<'a>, is_lenient: bool, notes: &mut Notes) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    let mut waiting: Vec<&Section> = Vec::new();
    let (mut in_examples, mut follows_example) = (false, false);
    for section in &page.sections {
        let label = section.label;
        let has_data = || (in_examples || is_lenient) && holds_data(section);
        match label.kind {
            Kind::Example => {
                in_examples = true;
                follows_example = !section.filled_lines().any(prose::is_sentence);
                continue;
            }
            Kind::Both if label.explicit || in_examples || section.heading.contains('\t') => {
                pairs.extend(split_columns(section, page, notes));
            }
            Kind::Input if label.explicit || follows_example || is_call(section) || has_data() => {
                // Only numbers can tell which output belongs to which of several inputs in a row.
                let is_stale = |earlier: &mut &Section| earlier.label.number.is_none() || label.number.is_none();
                for input in waiting.extract_if(.., is_stale) {
                    note_unpaired(input, "output", notes);
                }
                waiting.push(section);
            }
            Kind::Output => {
                let fits = |input: &&Section| input.label.number.zip(label.number).is_none_or(|(a, b)| a == b);
                match waiting.iter().rposition(fits).map(|index| waiting.remove(index)) {
                    Some(_) if is_lenient && !holds_data(section) && !is_record(section) => {}
                    // A copied table has both its heads first, and then the two sides.
                    Some(input)
                        if input.filled_lines().next().is_none()
                            && input.items.iter().all(|item| matches!(item, Item::Line(_)))
                            && !takes_no_input(page, input) =>
                    {
                        pairs.extend(split_columns(section, page, notes));
                    }
                    Some(input) => {
                        pairs.push(Pair { input: input.clone(), output: section.clone() });
                        follows_example = !input.label.explicit && in_examples;
                        continue;
                    }
                    None if label.explicit && takes_no_input(page, section) => {
                        notes.add("the page shows an output and no input, so the sample's input is empty");
                        pairs.push(Pair {
                            input: pair_of(section, Vec::new(), Vec::new()).input,
                            output: section.clone(),
                        });
                    }
                    None if label.explicit || follows_example => note_unpaired(section, "input", notes),
                    None => {}
                }
            }
            _ => {}
        }
        follows_example = false;
    }
    for input in waiting {
        note_unpaired(input, "output", notes);
    }
    pairs
}

fn note_unpaired(section: &Section, missing: &str, notes: &mut Notes) {
    if section.filled_lines().next().is_some() {
        notes.add(format!("left out {}: it has no {missing} to pair with", quoted(section.heading)));
    }
}

fn holds_data(section: &Section) -> bool {
    let names_a_stream = regex!(r"^\W*(?:standard (?:in|out)put|std(?:in|out)|[A-Za-z0-9_]+\.(?:txt|in|out))\s*$");
    let first = section.items.iter().find(|item| !matches!(item, Item::Line(line) if line.trim().is_empty()));
    let is_fenced = section.label.rest.is_empty() && matches!(first, Some(Item::Fence(_)));
    let is_data = |line: &str| !prose::is_sentence(line) && !prose::has_cjk(line) && !names_a_stream.is_match(line);
    is_fenced || section.filled_lines().next().is_some_and(is_data)
}

/// Whether the section starts with fields, such as `2 张三 23`, and not with a sentence.
fn is_record(section: &Section) -> bool {
    section.filled_lines().next().is_some_and(|line| {
        line.split_whitespace().all(|field| field.is_ascii() || field.chars().count() <= 4)
            && prose::has_cjk(line)
            && !line.contains(['，', '。', '个', '行'])
    })
}

fn is_call(section: &Section) -> bool {
    value::arguments(&section.filled_lines().collect::<Vec<_>>().join("\n"))
        .is_some_and(|call| call.is_design() || (call.is_named() && !section.label.rest.is_empty()))
}

/// Splits what stands under `Sample Input 1    Sample Output 1`, as on Kattis.
fn split_columns<'a>(section: &Section<'a>, page: &Page, notes: &mut Notes) -> Option<Pair<'a>> {
    let fences: Vec<&Item> = section.items.iter().filter(|item| matches!(item, Item::Fence(_))).collect();
    let pair = |input, output| pair_of(section, input, output);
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
