//! Goes through a statement's sentences. How far each is trusted depends on the section that it is in.

use itertools::Itertools;
use regex::regex;

use super::clause::Clause;
use super::fact::{Claim, Fact, Trait};
use super::formula::Flattened;
use super::shape::{Id, Shape, Style};
use super::statement::{Statement, sentences};
use super::wording::{is_aside, is_promise, with_formulas};

/// One sentence, and what it claims.
pub struct Reading {
    pub text: String,
    pub claims: Vec<Claim>,
    /// It restricts the input, so the user is told unless all of it is used.
    pub is_constraint: bool,
    pub is_used: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A line that is there to state a constraint.
    Constraint,
    /// Prose about the input.
    Format,
    /// The story, whose formulas may be about anything.
    Story,
}

/// `line_texts` describe the shape's lines.
pub fn read(shape: &Shape, statement: &Statement, line_texts: &[&str], flattened: &Flattened) -> Vec<Reading> {
    let flattened = statement.is_flattened.then_some(flattened);
    let everything = shape.tops().collect_vec();
    let reading = |text: &str, context: &[Id], kind: Kind| {
        let clause = Clause { shape, flattened, context, rest: with_formulas(text), claims: Vec::new() };
        read_sentence(clause, text, kind)
    };
    let mut readings = Vec::new();
    for line in statement.constraints.iter().filter(|line| !is_aside(line)) {
        let whole = sentences(line).into_iter().filter_map(|sentence| for_all_tests(&sentence));
        // In a post, the author's own words may follow the constraints.
        let is_formal =
            |own: &str| shape.style != Style::Plain || own.contains(|letter: char| letter.is_ascii_alphanumeric());
        readings.extend(
            whole.map(|own| reading(&own, &everything, if is_formal(&own) { Kind::Constraint } else { Kind::Format })),
        );
    }
    let mut prose = statement.input.join(" ");
    for (text, line) in line_texts.iter().zip(&shape.lines).filter(|(text, _)| !text.is_empty()) {
        prose = prose.replacen(text, "\n", 1);
        readings.extend(
            sentences(text).iter().filter_map(|own| for_all_tests(own)).map(|own| reading(&own, line, Kind::Format)),
        );
    }
    let others = sentences(&format!("{prose}\n{}", statement.notes.join("\n")));
    let is_note_on_samples =
        |own: &String| regex!(r"(?i)sample|example|(?:first|second|third) (?:test|case)|样例|示例").is_match(own);
    let others = others.iter().filter(|own| !is_note_on_samples(own)).filter_map(|own| for_all_tests(own));
    readings.extend(
        others.map(|own| reading(&own, if own.contains(['<', '超']) { &everything } else { &[] }, Kind::Format)),
    );
    let is_given = |own: &str| regex!(r"(?i)\bgiven\b|给[你定出]").is_match(own);
    let story = sentences(&statement.body);
    readings.extend(story.iter().map(|own| {
        reading(own, if is_given(own) && shape.style != Style::Plain { &everything } else { &[] }, Kind::Story)
    }));
    readings
}

/// The part of a line that holds for every test, and not for a subtask.
fn for_all_tests(line: &str) -> Option<String> {
    let whole =
        pattern!(r"(?i)(?:对于?)? ?(?:100 ?% ?|全部|所有)的?(?:测试|评测)?(?:数据|点|用例)|for all (?:the )?tests\b");
    if let Some(found) = whole.find(line) {
        return Some(line[found.end()..].trim_start_matches([',', ':', ' ']).to_owned());
    }
    let is_subtask = regex!(r"(?i)[0-9] ?%|subtask|子任务|测试点|对于[前另]|前.个|^\|.*\|.*\|$").is_match(line);
    (!is_subtask).then(|| line.to_owned())
}

fn read_sentence(mut clause: Clause, text: &str, kind: Kind) -> Reading {
    let compares = |text: &str| regex!(r"<=|>=|!=|[\w ]<[\w ]").is_match(text);
    let is_stated = compares(text) || (kind == Kind::Format && regex!(r"<= *[0-9]").is_match(&clause.rest));
    // A part of "if this, then that" or of "this or that" need not hold by itself.
    let is_conditional = regex!(r"(?i)\b(?:if|when|unless|otherwise)\b|如果|[若当]|否则").is_match(&clause.rest)
        && !regex!(r"(?i)if.*(?:bi-?directional|undirected)|如果.*双向").is_match(&clause.rest);
    let has_alternatives = regex!(r"[<>=] ?[^<>=]*(?:\bor\b|或)[^<>=]*[<>=]").is_match(&clause.rest);
    if kind == Kind::Format || !(is_conditional || has_alternatives) {
        clause.read_calls();
        let may_have_bounds = match kind {
            Kind::Constraint => true,
            Kind::Format => is_stated || !is_conditional,
            Kind::Story => clause.shape.style == Style::Plain || is_promise(text),
        };
        if may_have_bounds {
            clause.read_chains();
            clause.read_ranges();
        }
        if kind == Kind::Story && !is_promise(text) {
            // Only a constant bound in brackets is likely to be about the input.
            let is_bracketed = regex!(r"\([^()]*<[^()]*\)").is_match(text);
            let is_trusted = |fact: &Fact| fact.sides().is_none() || (is_bracketed && fact.slots().len() == 1);
            clause.claims.retain(|claim| claim.iter().flatten().all(is_trusted));
        }
        clause.read_properties();
        if kind == Kind::Story && clause.shape.style == Style::Plain && !is_promise(text) {
            // What a story calls distinct or sorted is more often the answer than the input.
            let is_about_order =
                |fact: &Fact| matches!(fact, Fact::Has(_, Trait::Distinct(_) | Trait::DistinctCells | Trait::Sorted));
            clause.claims.retain(|claim| !claim.iter().flatten().any(is_about_order));
        }
    }
    let is_constraint = match kind {
        Kind::Constraint => true,
        Kind::Format => is_promise(text) || is_stated,
        Kind::Story => is_promise(text),
    };
    let is_used = match kind {
        _ if !is_constraint => true,
        Kind::Format if !is_promise(text) => !compares(&clause.rest.replace(" < ", "")),
        // "It is a valid tree" is all filler, and says much.
        _ if clause.claims.is_empty() && regex!("(?i)valid|tree|有效|合法|树").is_match(&clause.rest) => false,
        _ => clause.is_spent(),
    };
    Reading { text: text.to_owned(), claims: clause.claims, is_constraint, is_used }
}
