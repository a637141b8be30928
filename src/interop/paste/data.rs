//! The bytes of stdin and stdout samples, with the damage of copying undone.

use itertools::Itertools;
use regex::regex;

use super::label::is_button;
use super::page::{Item, Markup, Page, Section};
use super::pairs::Pair;
use super::{Notes, html, language, prose, quoted, value};
use crate::model::Sample;

/// One side of a sample. Fenced lines are exact; the ends of other lines have to be found.
struct Side<'a> {
    lines: Vec<&'a str>,
    is_fenced: bool,
    /// The indentation of its label.
    margin: &'a str,
}

pub fn samples(pairs: &[Pair], page: &Page, notes: &mut Notes) -> Vec<Sample> {
    let statement = pairs.first().map_or("", |pair| &page.text[..pair.input.at]);
    let statement = &statement[statement.ceil_char_boundary(statement.len().saturating_sub(4000))..];
    let mut sides: Vec<[Side; 2]> = pairs.iter().map(|pair| [side(&pair.input), side(&pair.output)]).collect();
    for [input, output] in &mut sides {
        drop_buttons(input, output);
    }
    let is_spaced = is_double_spaced(&sides, page);
    let mut samples = Vec::new();
    for ([input, output], pair) in sides.iter_mut().zip(pairs) {
        let name = format!("sample {}", samples.len() + 1);
        if is_spaced {
            remove_double_spacing(input, notes);
            remove_double_spacing(output, notes);
        }
        let context = format!("{statement}\n{}", input.lines.join("\n"));
        // AtCoder explains a numbered sample right below it, and a blog goes on after its last one.
        let next = page.sections.get(page.sections.partition_point(|section| section.at <= pair.output.at));
        let is_last = next.is_none_or(|next| next.heading.is_empty());
        let may_adjoin = is_spaced || is_last || pair.output.label.number.is_some();
        cut_commentary(output, may_adjoin, &context, &name, notes);
        drop_buttons(input, output);
        drop_line_numbers(input, output, &name, notes);
        let (mut input, answer) = (text(input, page.markup, notes), text(output, page.markup, notes));
        let is_prose = |line: &str| prose::has_cjk(line) && line.contains(['，', '。', '：', '（']);
        if [&input, &answer].iter().any(|text| text.lines().any(is_prose)) {
            notes.add(format!("{name} holds a line that reads like a remark; check it"));
        }
        let says_none =
            regex!(r"(?i)^[(（]?(?:无|無|无输入|本题无输入|なし|no input)[.。]?[)）]?\n$|^\((?:none|empty)\)\n$");
        if says_none.is_match(&input) {
            notes.add(format!("{name}: {} is taken to mean an empty input", quoted(&input)));
            input.clear();
        }
        if answer.is_empty() && !output.is_fenced {
            notes.add(format!("left out the sample that starts {}: its output is missing", quoted(&input)));
        } else {
            samples.push(Sample { input, answer: Some(answer) });
        }
    }
    samples
}

pub fn without_blank_ends<'a, 'b>(lines: &'b [&'a str]) -> &'b [&'a str] {
    let is_filled = |line: &&str| !line.trim().is_empty();
    let end = lines.iter().rposition(is_filled).map_or(0, |last| last + 1);
    &lines[lines.iter().position(is_filled).unwrap_or(0)..end]
}

fn side<'a>(section: &Section<'a>) -> Side<'a> {
    let introduces = |line: &&str| {
        line.trim().is_empty()
            || line.trim_end().ends_with([':', '：', '。'])
            || (prose::has_cjk(line) && prose::is_sentence(line))
    };
    let is_filler = |line: &str| line.starts_with("在这里给出") || line.starts_with("{%") || line.starts_with("<!--");
    let margin = &section.heading[..section.heading.len() - section.heading.trim_start().len()];
    let mut lines: Vec<&str> = Some(section.label.rest).into_iter().filter(|rest| !rest.is_empty()).collect();
    for item in &section.items {
        match item {
            Item::Fence(fenced) if lines.iter().all(introduces) => {
                return Side { lines: fenced.clone(), is_fenced: true, margin };
            }
            Item::Fence(_) => break,
            Item::Line(line) if is_filler(line) => {}
            Item::Line(line) if lines.is_empty() && (line.trim().is_empty() || is_button(line)) => {}
            Item::Line(line) => lines.push(line),
        }
    }
    Side { lines: without_blank_ends(&lines).to_vec(), is_fenced: false, margin }
}

/// Whether the copy put a blank line after every line. A blank line of the sample's own has full lines around it.
fn is_double_spaced(sides: &[[Side; 2]], page: &Page) -> bool {
    let filled = |lines: &[&str]| lines.iter().filter(|line| !line.trim().is_empty()).count();
    let adjacent_pairs = |lines: &[&str]| lines.windows(2).filter(|two| filled(two) == 2).count();
    let lines: Vec<&str> = page.text.lines().take_while(|line| !prose::is_code(line)).collect();
    if sides.iter().flatten().any(|side| side.is_fenced) {
        return adjacent_pairs(&lines) == 0;
    }
    let first_two = |side: &Side| adjacent_pairs(&side.lines[..side.lines.len().min(2)]);
    sides.iter().all(|[input, output]| adjacent_pairs(&input.lines) + first_two(output) == 0)
        && (5 * adjacent_pairs(&lines) <= filled(&lines) || sides.iter().any(|[input, _]| filled(&input.lines) > 2))
}

/// Drops the gap that stands after every line, and keeps one blank line where a gap is wider.
fn remove_double_spacing(side: &mut Side, notes: &mut Notes) {
    let is_blank = |line: &str| line.trim().is_empty();
    let runs: Vec<&[&str]> = without_blank_ends(&side.lines).chunk_by(|a, b| is_blank(a) == is_blank(b)).collect();
    let usual = runs.iter().filter(|run| is_blank(run[0])).map(|run| run.len()).min();
    let is_wide = |run: &[&str]| usual.is_some_and(|gap| run.len() > 2 * gap);
    let kept = |run: &[&str]| if is_blank(run[0]) { usize::from(is_wide(run)) } else { run.len() };
    side.lines = runs.iter().flat_map(|run| &run[..kept(run)]).copied().collect();
    if usual.is_some() {
        notes.add("the copy has a blank line after every line; those are removed from the samples");
    }
}

fn cut_commentary(output: &mut Side, may_adjoin: bool, context: &str, name: &str, notes: &mut Notes) {
    let lines = &output.lines;
    let follows_blank = |index: usize| lines[index - 1].trim().is_empty();
    let is_rule = regex!(r"^\s*(?:-{3,}|_{3,}|\* \* \*|—{3,})\s*$");
    let ends_here = |&index: &usize| {
        if output.is_fenced {
            // HDU puts its hint inside the output's block.
            return lines[index].trim() == "Hint";
        }
        prose::is_code(lines[index])
            || (is_rule.is_match(lines[index]) && (follows_blank(index) || lines[index].contains('—')))
            || prose::ends_output(lines[index], &lines[..index], may_adjoin, context)
    };
    if let Some(end) = (1..lines.len()).find(ends_here) {
        if lines[end].contains(char::is_alphanumeric) {
            notes.add(format!("{name}: the output is taken to end before {}", quoted(lines[end])));
        }
        output.lines.truncate(end);
    }
    if !output.is_fenced && without_blank_ends(&output.lines).iter().any(|line| line.trim().is_empty()) {
        notes.add(format!("{name}: the output goes on after a blank line; check that all of it belongs there"));
    }
}

/// Drops the captions that a site shows after each block. `copy` may be data, unless it ends both sides or numbers.
fn drop_buttons<'a>(input: &mut Side<'a>, output: &mut Side<'a>) {
    let is_copy = |line: &&str| line.trim() == "copy";
    let both_say_copy =
        input.lines.last().is_some_and(is_copy) && output.lines.get(1..).is_some_and(|rest| rest.iter().any(is_copy));
    for side in [input, output] {
        let is_only_word =
            side.lines.len() > 2 && side.lines.iter().all(|line| is_copy(line) || !line.contains(char::is_alphabetic));
        let is_caption = |line: &&str| {
            (is_button(line) && (!side.is_fenced || !line.is_ascii()))
                || ((both_say_copy || is_only_word) && !side.is_fenced && is_copy(line))
        };
        // A caption may be followed by others, such as the block's language, and by line numbers.
        let is_furniture = |line: &&str| {
            is_caption(line) || line.trim().is_empty() || language::is_tag(line) || line_number(line).is_some()
        };
        let own = side.lines.iter().rposition(|line| !is_furniture(line)).unwrap_or(0) + 1;
        if let Some(caption) = side.lines.iter().skip(own).position(is_caption) {
            side.lines.truncate(own + caption);
        }
        for line in &mut side.lines {
            *line = line.strip_suffix("结尾无空行").unwrap_or(line);
        }
    }
}

fn line_number(line: &str) -> Option<usize> {
    line.trim().trim_start_matches(['-', '*', '•']).trim().parse().ok()
}

/// CSDN copies a block's line numbers after it, and Hexo before it.
fn drop_line_numbers(input: &mut Side, output: &mut Side, name: &str, notes: &mut Notes) {
    fn own_lines<'a>(side: &Side<'a>, numbers_lead: bool) -> Option<Vec<&'a str>> {
        let filled: Vec<&str> = side.lines.iter().copied().filter(|line| !line.trim().is_empty()).collect();
        let (first, second) = filled.split_at(filled.len() / 2);
        let (numbers, own) = if numbers_lead { (first, second) } else { (second, first) };
        let counts_them = numbers.iter().zip(1..).all(|(line, number)| line_number(line) == Some(number));
        (!side.is_fenced && !own.is_empty() && own.len() == numbers.len() && counts_them).then(|| own.to_vec())
    }
    for (numbers_lead, place) in [(false, "after"), (true, "before")] {
        let (Some(own_input), Some(own_output)) = (own_lines(input, numbers_lead), own_lines(output, numbers_lead))
        else {
            continue;
        };
        if own_input.len() + own_output.len() > 2 {
            (input.lines, output.lines) = (own_input, own_output);
            return notes.add(format!(
                "{name}: the lines 1, 2, ... {place} its input and its output are taken for line numbers"
            ));
        }
        notes.add(format!(
            "{name}: the `1` {place} its input and its output is kept, but may be a line number; check it"
        ));
    }
}

/// The lines without the blanks at their ends, except in a grid whose rows are equally wide only with them.
fn trimmed<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let width = |line: &str| line.chars().count();
    let mut kept = Vec::new();
    for run in lines.chunk_by(|a, b| width(a) == width(b)) {
        let is_grid = !run.iter().map(|line| width(line.trim_end())).all_equal()
            && run.iter().any(|line| line.contains(|c: char| !c.is_ascii_digit() && !" -".contains(c)));
        kept.extend(run.iter().map(|line| if is_grid { *line } else { line.trim_end() }));
    }
    kept
}

fn text(side: &Side, markup: Markup, notes: &mut Notes) -> String {
    let end = side.lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
    let lines = &side.lines[..end];
    if side.is_fenced {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        if markup != Markup::Html && html::decode_entities(&text) != text {
            notes.add("a fenced sample holds HTML entities such as `&lt;`, which are kept as written");
        }
        return text;
    }
    let all_start = |margin: &str| {
        lines.iter().all(|line| line.starts_with(margin) || line.trim().is_empty() || line.trim() == margin.trim())
    };
    let margins: &[&str] = if markup == Markup::Plain { &[] } else { &["> ", ">", "    ", "\t"] };
    let margin = margins.iter().copied().find(|margin| all_start(margin)).unwrap_or(side.margin);
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.strip_prefix(margin).or(line.strip_prefix(margin.trim())).unwrap_or(line))
        .collect();
    let mut text: String = trimmed(&lines).iter().map(|line| format!("{line}\n")).collect();
    let mut repair = |what: &str, fix: &dyn Fn(&str) -> String| {
        let fixed = fix(&text);
        if fixed != text {
            notes.add(format!("{what} in the samples"));
            text = fixed;
        }
    };
    if markup != Markup::Plain {
        let marks = regex!(r"(?m)^`+([^`\n]+)`+$|^\*\*([^*\n]*[A-Za-z0-9][^*\n]*)\*\*$|<br ?/?>$");
        repair("removed Markdown marks", &|text| marks.replace_all(text, "$1$2").into_owned());
        let escapes = if markup == Markup::Html { regex!(r"\\(<)") } else { regex!(r"\\([*_#\[\]<>.-])") };
        repair("removed Markdown's backslashes", &|text| escapes.replace_all(text, "$1").into_owned());
    }
    if markup != Markup::Html {
        repair("decoded HTML entities", &html::decode_entities);
    }
    repair("removed the end of a fence", &|text| regex!(r"([^`])```\n$").replace(text, "$1\n").into_owned());
    repair("removed the end of a comment", &|text| regex!(r" +\*/\n$").replace(text, "\n").into_owned());
    // Beside Chinese or Japanese text, full-width punctuation is meant.
    let ascii = |text: &str| if prose::has_cjk(text) { text.into() } else { text.chars().map(value::ascii).collect() };
    repair("replaced curly quotes and full-width characters", &ascii);
    text
}
