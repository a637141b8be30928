//! Reads one sentence of a statement as claims about the input.

use itertools::Itertools;
use regex::{Regex, regex};

use super::fact::{Claim, Fact};
use super::formula::{Flattened, Formulas};
use super::names::{reference, references};
use super::shape::{Form, Id, Shape, Style};
use super::term::Term;
use super::wording;

pub struct Clause<'a> {
    pub shape: &'a Shape,
    pub flattened: Option<&'a Flattened>,
    /// What the sentence is about when it names nothing.
    pub context: &'a [Id],
    /// What has not been understood so far.
    pub rest: String,
    pub claims: Vec<Claim>,
}

impl<'a> Clause<'a> {
    fn formulas<'t>(&self, rest: &'t str) -> Formulas<'t>
    where
        'a: 't,
    {
        Formulas { shape: self.shape, rest, flattened: self.flattened, depth: 0 }
    }

    /// The slots that the sentence names, or else its context.
    pub fn subjects(&self) -> Vec<Id> {
        let named = self.named_in(&self.rest).iter().filter_map(Term::slot).unique().collect_vec();
        if named.is_empty() { self.context.to_vec() } else { named }
    }

    /// Adds the claims, or puts back a mark of what was cut if there are none.
    pub fn claim(&mut self, claims: Vec<Claim>) {
        if claims.is_empty() {
            self.rest += " < ";
        }
        self.claims.extend(claims);
    }

    /// Removes what `pattern` matches, and says whether there was any.
    pub fn cut(&mut self, pattern: &Regex) -> bool {
        let is_there = pattern.is_match(&self.rest);
        self.rest = pattern.replace_all(&self.rest, " ").into_owned();
        is_there
    }

    /// Reads each chain of comparisons.
    pub fn read_chains(&mut self) {
        self.read_definitions();
        let (text, mut kept, mut at) = (std::mem::take(&mut self.rest), String::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let mut formulas = self.formulas(&text[at..]);
            // Half of a chain would say something else.
            let is_inside = kept.trim_end().ends_with(['<', '=', '>', '*', '+', '/', '^']);
            let chain = if first.is_ascii() && !first.is_whitespace() && !is_inside { formulas.chain() } else { None };
            let is_cut_short = regex!(r"^ ?(?:[*/^!\[]|[-+] ?(?:[0-9]|\w\b|\w+[.\[]))").is_match(formulas.rest);
            let Some(mut links) = chain else {
                let length = reference(&text[at..]).or(regex!("^[0-9]+").find(&text[at..]).map(|own| own.as_str()));
                let length = length.map_or(first.len_utf8(), str::len);
                kept += &text[at..at + length];
                at += length;
                continue;
            };
            links.truncate(links.len() - usize::from(is_cut_short));
            let is_meant = |fact: &Fact| !is_about_positions(self.shape, fact);
            for fact in links.into_iter().flatten().filter(is_meant) {
                // The first item may be numbered 2.
                let shifted = fact.replace(&Term::Index, &Term::Index.plus(1));
                self.claims.push([fact, shifted].into_iter().dedup().map(|fact| vec![fact]).collect());
            }
            kept += if is_cut_short { " < " } else { " " };
            at = text.len() - formulas.rest.len();
        }
        self.rest = kept;
    }

    /// Reads `edges[i] = [u_i, v_i]`, whose names the shape has, and `(x_i, y_i) != (x_j, y_j)`.
    fn read_definitions(&mut self) {
        let pairs = regex!(r"[\[(](\w+), ?\w+[\])] ?!= ?[\[(](\w+), ?\w+[\])]");
        if let Some(found) = pairs.captures(&self.rest)
            && self.shape.resolve(&found[1]) == self.shape.resolve(&found[2])
        {
            self.rest = self.rest.replace(&found[0], &format!("{} distinct", found[0].split('!').next().unwrap_or("")));
        }
        let definition = regex!(r"[\w\[\]]+ ?==? ?\[ ?([A-Za-z]\w*)[\w, ]*\]");
        if definition.captures(&self.rest).is_some_and(|found| !self.shape.resolve(&found[1]).is_empty()) {
            self.cut(definition);
        }
    }

    /// Reads bounds in words, such as "between 1 and n", which apply to what the sentence is about.
    pub fn read_ranges(&mut self) {
        let start = pattern!(
            r"(?i)(?:in|within) (?:the )?(?:range|interval)(?: of| from)?|ranges? from|between|\bfrom\b|\bin\b|",
            r"范围[是为]?|介于|区间|[在从个]|[是为]|\[|[<>]=?"
        );
        let mut from = 0;
        while let Some(found) = start.find_at(&self.rest, from) {
            from = found.end();
            // What is left of a chain with an unknown name is about that name.
            if found.as_str().starts_with(['<', '>'])
                && regex!(r"(?-u:\b[A-Za-z][ij0-9]?|[_\]0-9]\w?|[<=]\s*\w+)\s*$").is_match(&self.rest[..found.start()])
                && self.named_in(self.rest[..found.start()].split_whitespace().next_back().unwrap_or("")).is_empty()
            {
                continue;
            }
            let mut formulas = self.formulas(&self.rest[found.end()..]);
            let Some(bounds) = bounds_after(found.as_str(), &mut formulas) else { continue };
            let after = regex!(r"^ ?(?:的?范围|之间|以内|内|间)+").replace(formulas.rest, "");
            (self.rest, from) = (format!("{} {after}", &self.rest[..found.start()]), found.start());
            let is_absolute = self.rest.contains("ABS");
            let is_summed = regex!(r" sum[ (]").is_match(&self.rest[..from]);
            let subjects = self.subjects_before(from);
            let is_unnamed_sum =
                is_summed && subjects.iter().filter_map(Term::slot).any(|id| self.shape[id].form != Form::Length);
            if subjects.is_empty() || is_unnamed_sum {
                self.rest += " < ";
                return;
            }
            for (subject, (operator, bound)) in subjects.iter().cartesian_product(&bounds) {
                let leaves = subject
                    .slot()
                    .map_or(vec![subject.clone()], |id| self.shape.leaves(id).into_iter().map(Term::Slot).collect());
                let is_number = |leaf: &Term| leaf.slot().is_none_or(|id| self.shape[id].form != Form::Text);
                for leaf in Vec::into_iter(leaves).filter(is_number) {
                    let leaf = if is_summed { Term::Apply("total", vec![leaf]) } else { leaf };
                    let leaf = if is_absolute { Term::Apply("abs", vec![leaf]) } else { leaf };
                    self.claims
                        .extend(self.shape.compare(&leaf, operator, bound).into_iter().map(|fact| vec![vec![fact]]));
                }
            }
        }
    }

    /// What the words before offset `end` name, or else the context.
    fn subjects_before(&self, end: usize) -> Vec<Term> {
        let phrase = self.rest[..end].rsplit([';', ':', '。']).next().unwrap_or("");
        let named =
            self.named_in(regex!(r"[^\x00-\x7f],|, (?:each|all|which|whose) ").split(phrase).last().unwrap_or(""));
        let named = if named.is_empty() && self.shape.style != Style::Plain { self.named_in(phrase) } else { named };
        // Bounds that name nothing are those of a list's items, if there is a list.
        let lists = self.context.iter().filter(|&&id| self.shape[id].form == Form::List).collect_vec();
        let context = if lists.is_empty() { self.context.iter().collect() } else { lists };
        let is_measured =
            regex!("(?i)length|long|长度").is_match(&self.rest) && (named.is_empty() || !self.rest.contains(".length"));
        let subjects = if named.is_empty() { context.into_iter().map(|&id| Term::Slot(id)).collect() } else { named };
        if !is_measured {
            return subjects;
        }
        let strings = subjects.iter().filter_map(Term::slot).flat_map(|id| self.shape.leaves(id));
        strings
            .filter(|&id| self.shape[id].form == Form::Text)
            .filter_map(|id| self.shape[id].length)
            .map(Term::Slot)
            .collect()
    }

    /// The terms that `text` names. A count, as in "n integers", and the article are not among them.
    pub fn named_in(&self, text: &str) -> Vec<Term> {
        let counts = pattern!(
            r"^(?: ?[-+] ?1)? ?(?:[个行]|(?:[a-z-]+ )?(?:integers|numbers|lines|characters|elements|strings)\b)"
        );
        let is_subject = |&(at, name): &(usize, &str)| {
            let after = &text[at + name.len()..];
            let is_article = name.eq_ignore_ascii_case("a")
                && !regex!(r"^\s*(?:$|[,.、]|[^\x00-\x7f]|(?:and|is|are|consists?|contains?|has)\b)").is_match(after);
            !is_article && (name.len() > 1 || !counts.is_match(after))
        };
        references(text).into_iter().filter(is_subject).flat_map(|(_, name)| self.shape.resolve(name)).dedup().collect()
    }

    /// Whether the whole sentence has been understood.
    pub fn is_spent(&self) -> bool {
        let mut rest = self.rest.clone();
        for (at, name) in references(&self.rest).into_iter().rev() {
            if !self.shape.resolve(name).is_empty() {
                rest.replace_range(at..at + name.len(), " ");
            }
        }
        wording::is_filler(&rest)
    }
}

/// Whether the fact says only which positions there are, as `1 <= i <= n` does.
fn is_about_positions(shape: &Shape, fact: &Fact) -> bool {
    *fact != fact.replace(&Term::Index, &Term::Number(0)) && fact.slots().iter().all(|&id| shape.depth(id) == 0)
}

/// The bounds that follow `word`, each with the operator that the subject has before it.
fn bounds_after(word: &str, formulas: &mut Formulas) -> Option<Vec<(&'static str, Term)>> {
    if let Some(operator) = ["<=", ">=", "<", ">"].into_iter().find(|operator| *operator == word) {
        let bound = formulas.sum()?.pop()?;
        return (!regex!(r"^ ?[<>=]").is_match(formulas.rest)).then(|| vec![(operator, bound)]);
    }
    let is_open = formulas.take("(");
    let is_bracketed = word == "[" || is_open || formulas.take("[");
    let low = formulas.sum()?.pop()?;
    let joins: &[&str] =
        if is_bracketed { &[",", "..", "~"] } else { &["and", "to", "..", "~", "到", "至", "和", "与"] };
    joins.iter().find(|join| formulas.take(join))?;
    let high = formulas.sum()?.pop()?;
    let is_closed = !is_bracketed || formulas.take("]");
    let is_range = low.slots().is_empty() && (is_closed || formulas.take(")"));
    is_range.then(|| vec![(if is_open { ">" } else { ">=" }, low), (if is_closed { "<=" } else { "<" }, high)])
}
