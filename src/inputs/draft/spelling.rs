//! Reads what a sentence says of strings, and lists of the values that something may have.

use itertools::Itertools;
use regex::regex;

use super::clause::Clause;
use super::fact::{Claim, Fact, Trait, only};
use super::letters::letters_in;
use super::shape::{Form, Id, Style};
use super::term::Term;

impl Clause<'_> {
    /// The strings among the subjects. In plain text, digits may be one.
    fn strings(&self) -> Vec<Id> {
        let is_plain = self.shape.style == Style::Plain;
        let may_be_digits = is_plain && regex!("(?i)string|串").is_match(&self.rest);
        let leaves = self.subjects().into_iter().flat_map(|id| self.shape.leaves(id));
        let is_size = |id: Id| self.shape.facts.iter().any(|fact| fact.slots().contains(&id));
        let (texts, others): (Vec<Id>, Vec<Id>) = leaves.partition(|&id| self.shape[id].form == Form::Text);
        let digits =
            others.into_iter().filter(|&id| may_be_digits && self.shape[id].form == Form::Number && !is_size(id));
        if texts.is_empty() { digits.take(2).collect() } else { texts }
    }

    pub fn read_spelling(&mut self) {
        let strings = self.strings();
        let has = |found: Trait| strings.iter().map(|&id| only(id, found.clone())).collect_vec();
        let no_zero = pattern!(
            r"(?i)(?:no|not|n't|cannot|without)\b[a-z ]{0,16}leading (?:zero(?:e?s)?|0'?s?)(?:,? except[^.,]*)?|",
            r"first digit[^.,]* is not (?:zero|0)|",
            r"(?:不包?含有?|没有)(?:任何)?前[导缀置] ?[零0](?:,? ?除[^,。]*)?|",
            r"除[^,。]*[外,]+(?:[^,。]*)(?:不包?含有?|没有)(?:任何)?前导 ?[零0]"
        );
        if self.cut(no_zero) && !strings.is_empty() {
            self.claim(has(Trait::NoLeadingZero));
        }
        let spacing = pattern!(
            r"(?i)(?:separated by|there is)(?: only| exactly)? (?:a single|one|a|single) spaces?(?: between",
            r"(?: consecutive| 2| two)? words)?|",
            r"(?:no|not|n't)\b[a-z ]{0,16}leading (?:or|and) trailing spaces?|",
            r"(?:no|not contain) (?:two )?consecutive spaces|not (?:begin|start) or end with a space|",
            r"(?:连续)?(?:单词)?(?:之间)?[都用由以有被]*只?有?(?:单个|一个|单一)空格(?:隔开|分隔|分开)?|",
            r"不[含包存].{1,4}前导[和或与](?:者)?(?:尾随|后缀|后置)对?空格|不会?以空格开头或结尾|开头和结尾都?没有空格"
        );
        if self.shape.style != Style::Plain && self.cut(spacing) {
            self.claim(has(Trait::Words));
        }
        let (once, quoted) =
            (regex!("(?i)(?:exactly|only) one|(?:恰好|只|仅)(?:有|包含)一个"), regex!(r#"['"](.)['"]"#));
        if once.is_match(&self.rest) && quoted.is_match(&self.rest) {
            let letters = quoted.captures_iter(&self.rest).filter_map(|found| found[1].chars().next()).collect_vec();
            let holders = strings.iter().map(|&id| self.shape.top(id)).take(1).cartesian_product(letters);
            let claims = holders.map(|(id, letter)| only(id, Trait::Once(letter))).collect();
            self.cut(once);
            self.cut(quoted);
            return self.claim(claims);
        }
        let verb = pattern!(
            r"(?i)consist|contain|compos|made (?:up )?of|includ|\b(?:is|are|be|of|in)\b|==?|由|包[含括]|含|",
            r"[是为]|来自"
        );
        let is_denied = regex!(r"(?i)\bnot\b|\bno\b|least|<=|不[含包会能]|没有|至少|最多").is_match(&self.rest);
        match verb.find(&self.rest).map(|verb| verb.start()) {
            Some(verb) if !is_denied && strings.is_empty() => self.read_numbers(verb),
            Some(verb) if !is_denied => self.read_letters(verb, &strings),
            _ => {}
        }
    }

    /// The slots that are named before offset `verb`.
    fn named_before(&self, verb: usize) -> Vec<Id> {
        self.named_in(&self.rest[..verb]).iter().filter_map(Term::slot).collect()
    }

    /// Reads "is 0, 1 or 2".
    fn read_numbers(&mut self, verb: usize) {
        let listed = pattern!(
            r"(?i)(?:-?[0-9]+\b ?(?:,|、|or|and|或者?|和|要么是|就是|, ?or|, ?and|,要么是) ?)+-?[0-9]+(?-u:\b)"
        );
        let Some(found) = listed.find_at(&self.rest, verb) else { return };
        let is_formula = self.rest[found.end()..].starts_with(['^', '*', ']']);
        if is_formula || regex!(r"(?i)between|\[ ?$|介于").is_match(&self.rest[verb..found.start()]) {
            return;
        }
        let numbers = regex!("-?[0-9]+").find_iter(found.as_str()).filter_map(|own| own.as_str().parse().ok());
        let (numbers, named): (Vec<i128>, _) = (numbers.sorted().dedup().collect(), self.named_before(verb));
        let subjects = if named.is_empty() { self.subjects() } else { named };
        self.rest.replace_range(found.range(), " ");
        let leaves = subjects.into_iter().flat_map(|id| self.shape.leaves(id));
        self.claim(leaves.map(|id| one_of(id, &numbers)).collect());
    }

    /// Reads "consists of lowercase letters and '?'", or a choice of quoted words.
    fn read_letters(&mut self, verb: usize, strings: &[Id]) {
        let (named, after) = (self.named_before(verb), &self.rest[verb..]);
        let words = regex!(r#""([^"]+)""#).captures_iter(after).map(|found| found[1].to_owned()).collect_vec();
        let unsized_text = regex!(r"(?i)(?:of length|长度为) ?\w+").replace_all(after, " ");
        let (letters, rest) = letters_in(&unsized_text, &|name| !self.shape.resolve(name).is_empty());
        if letters.is_empty() {
            return;
        }
        let is_choice = words.len() > 1 && words.iter().any(|word| word.len() > 1);
        let found = if is_choice { Trait::OneOf(words) } else { Trait::Letters(letters.clone()) };
        // Statements forget the spaces between words.
        let readings = [found, Trait::Letters([&letters[..], &[' ']].concat())];
        for &id in strings {
            if named.is_empty() || self.shape.path(id).any(|own| named.contains(&own)) {
                self.claims
                    .push(readings.clone().map(|own| vec![Fact::Has(id, own), Fact::Has(id, Trait::Text)]).to_vec());
            }
        }
        self.rest.replace_range(verb.., &regex!("[一两三四五六]种").replace(&rest, " "));
    }
}

/// `numbers` are in order, and not empty.
fn one_of(id: Id, numbers: &[i128]) -> Claim {
    let (low, high) = (numbers.first().copied().unwrap_or(0), numbers.last().copied().unwrap_or(0));
    if high.saturating_sub(low) >= numbers.len() as i128 {
        return only(id, Trait::OneOf(numbers.iter().map(i128::to_string).collect()));
    }
    vec![vec![Fact::AtMost(Term::Number(low), Term::Slot(id)), Fact::AtMost(Term::Slot(id), Term::Number(high))]]
}
