//! Deciding which sections are samples, and pairing each input with its output.

use regex::regex;

use super::label::Kind;
use super::page::{Item, Page, Section};
use super::{Notes, columns, prose, value};

#[derive(Clone, Debug)]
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
    }
    pairs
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
                pairs.extend(columns::split(section, page, notes));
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
                    Some(_) if is_lenient && !holds_data(section) => {}
                    Some(input) => {
                        pairs.push(Pair { input: input.clone(), output: section.clone() });
                        follows_example = !input.label.explicit && in_examples;
                        continue;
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
        notes.add(format!("left out {}: it has no {missing} to pair with", super::quoted(section.heading)));
    }
}

fn holds_data(section: &Section) -> bool {
    let names_a_stream = regex!(r"^\W*(?:standard (?:in|out)put|std(?:in|out)|[A-Za-z0-9_]+\.(?:txt|in|out))\s*$");
    let first = section.items.iter().find(|item| !matches!(item, Item::Line(line) if line.trim().is_empty()));
    let is_fenced = section.label.rest.is_empty() && matches!(first, Some(Item::Fence(_)));
    let is_data = |line: &str| !prose::is_sentence(line) && !prose::has_cjk(line) && !names_a_stream.is_match(line);
    is_fenced || section.filled_lines().next().is_some_and(is_data)
}

fn is_call(section: &Section) -> bool {
    value::arguments(&section.filled_lines().collect::<Vec<_>>().join("\n"))
        .is_some_and(|call| call.is_design() || (call.is_named() && !section.label.rest.is_empty()))
}
