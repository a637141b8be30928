//! The bytes of stdin and stdout samples, with the damage of copying undone.

use regex::regex;

use super::label::is_button;
use super::page::{Item, Markup, Page, Section};
use super::pairs::Pair;
use super::{Notes, html, prose, quoted, value};
use crate::model::Sample;

/// One side of a sample. Fenced lines are exact; the ends of other lines have to be found.
struct Side<'a> {
    lines: Vec<&'a str>,
    is_fenced: bool,
    /// The indentation of its label.
    margin: &'a str,
}

pub fn samples(pairs: &[Pair], page: &Page, notes: &mut Notes) -> Vec<Sample> {
    let statement = pairs.first().and_then(|pair| page.text.split(pair.input.heading).next()).unwrap_or("");
    let statement = &statement[statement.ceil_char_boundary(statement.len().saturating_sub(4000))..];
    let mut sides: Vec<[Side; 2]> = pairs.iter().map(|pair| [side(&pair.input), side(&pair.output)]).collect();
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
        let is_last = page.sections.last().is_some_and(|last| std::ptr::eq(last.heading, pair.output.heading));
        let may_adjoin = is_spaced || is_last || pair.output.label.number.is_some();
        cut_commentary(output, may_adjoin, &context, &name, notes);
        drop_line_numbers(input, output, &name, notes);
        let (mut input, answer) = (text(input, page.markup, notes), text(output, page.markup, notes));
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
    let is_filler = |line: &str| line.starts_with("在这里给出") || line.trim() == "结尾无空行";
    let margin = &section.heading[..section.heading.len() - section.heading.trim_start().len()];
    let mut lines: Vec<&str> = Some(section.label.rest).into_iter().filter(|rest| !rest.is_empty()).collect();
    for item in &section.items {
        match item {
            Item::Fence(fenced) if lines.is_empty() => return Side { lines: fenced.clone(), is_fenced: true, margin },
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
        notes.add(format!("{name}: the output is taken to end before {}", quoted(lines[end])));
        output.lines.truncate(end);
    }
    if !output.is_fenced && without_blank_ends(&output.lines).iter().any(|line| line.trim().is_empty()) {
        notes.add(format!("{name}: the output goes on after a blank line; check that all of it belongs there"));
    }
}

/// CSDN copies a block's line numbers after it.
fn drop_line_numbers(input: &mut Side, output: &mut Side, name: &str, notes: &mut Notes) {
    let own_lines = |side: &Side| {
        let lines = without_blank_ends(&side.lines);
        let (own, numbers) = lines.split_at(lines.len() / 2);
        let counts_them = numbers.iter().zip(1..).all(|(line, number)| line.trim().parse() == Ok(number));
        let is_numbered = !side.is_fenced && own.len() == numbers.len() && counts_them;
        if is_numbered { own.len() } else { 0 }
    };
    let (input_lines, output_lines) = (own_lines(input), own_lines(output));
    if input_lines > 0 && output_lines > 0 && input_lines + output_lines > 2 {
        input.lines.truncate(input_lines);
        output.lines.truncate(output_lines);
        notes.add(format!("{name}: the lines 1, 2, ... after its input and its output are taken for line numbers"));
    }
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
    let all_start = |margin: &str| lines.iter().all(|line| line.starts_with(margin) || line.trim().is_empty());
    let margins: &[&str] = if markup == Markup::Markdown { &["> ", "    ", "\t"] } else { &[] };
    let margin = margins.iter().copied().find(|margin| all_start(margin)).unwrap_or(side.margin);
    let mut text: String =
        lines.iter().map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line).trim_end())).collect();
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
    repair("removed the end of a comment", &|text| regex!(r" +\*/\n$").replace(text, "\n").into_owned());
    // Beside Chinese or Japanese text, full-width punctuation is meant.
    let ascii = |text: &str| if prose::has_cjk(text) { text.into() } else { text.chars().map(value::ascii).collect() };
    repair("replaced curly quotes and full-width characters", &ascii);
    text
}
