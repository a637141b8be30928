//! Writes numbers and strings. Where no fact gives a bound or the letters, the samples do.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Writer;
use crate::inputs::description::show_decimal;
use crate::inputs::draft::fact::{Fact, Trait};
use crate::inputs::draft::shape::{Form, Id, Style};
use crate::inputs::draft::term::{Term, show_number};
use crate::inputs::guess::columns::{alphabet, quote};

const CLASSES: [(&str, std::ops::RangeInclusive<char>); 3] =
    [("a-z", 'a'..='z'), ("A-Z", 'A'..='Z'), ("0-9", '0'..='9')];

/// Letters in quotes, with `a-z` for all of those.
pub fn spell(letters: impl IntoIterator<Item = char>) -> String {
    let (mut letters, mut classes) = (BTreeSet::from_iter(letters), String::new());
    for (spelling, class) in CLASSES {
        if class.clone().all(|letter| letters.contains(&letter)) {
            letters.retain(|letter| !class.contains(letter));
            classes += spelling;
        }
    }
    if letters.is_empty() && !classes.is_empty() {
        quote(&classes)
    } else {
        format!("\"{classes}{}", &alphabet(letters)[1..])
    }
}

impl Writer<'_> {
    pub fn word(&self, id: Id) -> Option<String> {
        let slot = &self.shape[id];
        let is_text = self.has(id, &Trait::Text) || slot.form == Form::Text;
        if let Some(list) =
            self.traits(id, |found| if let Trait::ItemOf(list) = found { Some(*list) } else { None }).pop()
        {
            // The list's own items have kept to them.
            self.traits(id, |found| matches!(found, Trait::Letters(_)).then_some(()));
            let is_sized = slot.length.is_some_and(|length| self.is_declared(length));
            return (!is_sized).then(|| format!("item({})", self.shape[list].name));
        }
        let choices = self.traits(id, |found| if let Trait::OneOf(words) = found { Some(words.clone()) } else { None });
        match (choices.first(), slot.form) {
            (Some(words), _) if is_text => Some(words.iter().map(|word| quote(word)).join(" | ")),
            (Some(words), _) => Some(words.join(" | ")),
            _ if is_text => self.string(id),
            (_, Form::Decimal(places)) => {
                let (low, high) = self.ends(id);
                let is_constant = self.solved.bounds[id].low.is_empty() && self.solved.bounds[id].high.is_empty();
                is_constant.then(|| format!("{}..{}", show_decimal(low, places), show_decimal(high, places)))
            }
            _ => self.range(id),
        }
    }

    fn string(&self, id: Id) -> Option<String> {
        let bounds = &self.solved.bounds[id];
        if bounds.interval != (None, None) || !bounds.low.is_empty() || !bounds.high.is_empty() {
            return None;
        }
        let mut letters = self.letters(id);
        let mut options = self.once(id);
        if self.has(id, &Trait::Distinct(None)) {
            options += ", distinct";
        }
        if self.has(id, &Trait::Words) {
            letters.insert(' ');
            options += ", words";
        }
        let has_no_zero = self.has(id, &Trait::NoLeadingZero);
        if has_no_zero {
            options += &format!(", first={}", spell(letters.iter().copied().filter(|&letter| letter != '0')));
        }
        let text = format!("string({}, {}{options})", self.size(self.shape[id].length?)?, spell(letters));
        Some(if has_no_zero && self.shape[id].words.iter().any(|word| word == "0") { text + " | \"0\"" } else { text })
    }

    pub fn once(&self, id: Id) -> String {
        let once = self.traits(id, |found| if let Trait::Once(letter) = found { Some(*letter) } else { None });
        if once.is_empty() { String::new() } else { format!(", once={}", alphabet(once)) }
    }

    pub fn letters(&self, id: Id) -> BTreeSet<char> {
        let stated =
            self.traits(id, |found| if let Trait::Letters(letters) = found { Some(letters.clone()) } else { None });
        if let Some(first) = stated.first() {
            return first.iter().copied().filter(|letter| stated.iter().all(|other| other.contains(letter))).collect();
        }
        self.notes.borrow_mut().unstated.push(id);
        let mut seen: BTreeSet<char> = self.shape[id].words.iter().flat_map(|word| word.chars()).collect();
        // So many letters of one class are no alphabet of their own.
        for (_, class) in CLASSES {
            if seen.iter().filter(|&letter| class.contains(letter)).count() >= 7 {
                seen.extend(class);
            }
        }
        seen
    }

    /// The constant bounds of a number or a length: those that are stated or implied, or else those of the samples.
    fn ends(&self, id: Id) -> (i128, i128) {
        let (slot, bounds) = (&self.shape[id], &self.solved.bounds[id]);
        let (least, most) = slot.numbers.iter().copied().minmax().into_option().unwrap_or((1, 10));
        if bounds.interval.1.is_none() && bounds.high.is_empty() {
            self.notes.borrow_mut().unstated.push(id);
        }
        let sized =
            self.solved.bounds.iter().filter(|other| other.equal.as_ref().is_some_and(|size| size.slots() == [id]));
        let sized = sized.count();
        let is_size = sized > 0;
        // A count that is used twice and never varies may count only one of the two.
        let never_varies = least == most
            && slot.numbers.len() + sized.saturating_sub(1) * 2 >= if slot.form == Form::Length { 2 } else { 3 };
        let most = if is_size && !never_varies { most.max(6) } else { most };
        let usual_low = match bounds.interval.1 {
            Some(high) if least < 0 && high > most => least.min(-high),
            Some(_) => least.min(1),
            None if never_varies => least,
            None if least > 10 && least < most && bounds.high.is_empty() => least,
            // The smallest sizes are often ruled out, and nothing here says whether they are.
            None if is_size && slot.numbers.len() > 1 => least.min(3),
            None => least.min(1),
        };
        let low = bounds.interval.0.unwrap_or(usual_low).max(if slot.form == Form::Length { 0 } else { i128::MIN });
        let high = bounds.interval.1.unwrap_or(most.max(low));
        let Some(limit) = slot.bits.map(|bits| 1i128 << (bits - 1)) else { return (low, high) };
        if low < -limit || high > limit {
            self.notes.borrow_mut().narrowed.push(id);
        }
        (low.max(-limit), high.min(limit - 1))
    }

    pub fn range(&self, id: Id) -> Option<String> {
        let (bounds, (mut least, most)) = (&self.solved.bounds[id], self.ends(id));
        let step =
            self.traits(id, |found| if let Trait::Step(step, rest) = found { Some((*step, *rest)) } else { None });
        if let Some(&(step, remainder)) = step.first() {
            least += (remainder - least).rem_euclid(step);
        }
        let written = |terms: &[Term]| terms.iter().map(|term| self.term(term, id)).collect::<Option<Vec<_>>>();
        let (mut lows, mut highs) = (written(&bounds.low)?, written(&bounds.high)?);
        if let Some(both) = lows.iter().find(|low| highs.contains(low)) {
            return Some(both.clone());
        }
        // A constant is left out where another bound implies it.
        let is_implied = bounds.low.iter().any(|term| self.solved.interval(term).0 >= Some(least));
        if lows.is_empty() || (bounds.interval.0.is_some() && !is_implied) {
            lows.push(show_number(least));
        }
        let is_implied = bounds.high.iter().any(|term| self.solved.interval(term).1.is_some_and(|high| high <= most));
        if highs.is_empty() || (bounds.interval.1.is_some() && !is_implied) {
            highs.push(show_number(most));
        }
        if let Some(rise) = self.rise(id).filter(|_| matches!(self.shape.style, Style::Class(_))) {
            lows.push(format!("last_{}+{rise}", self.shape[id].name));
        }
        let join = |function: &str, ends: Vec<String>| match &ends[..] {
            [only] => only.clone(),
            _ => format!("{function}({})", ends.join(", ")),
        };
        let (is_constant, low, high) = (bounds.low.is_empty(), join("max", lows), join("min", highs));
        let total = self.take(|fact| match fact {
            Fact::Total(term, limit) if term.slot() == Some(id) => Some(*limit),
            _ => None,
        });
        let mut text = if low == high && total.is_empty() { low } else { format!("{low}..{high}") };
        match step.first() {
            Some(_) if !is_constant => return None,
            Some((step, _)) if text.contains("..") => text += &format!(" step {step}"),
            _ => {}
        }
        text.extend(total.into_iter().min().map(|total| format!(" total {}", show_number(total))));
        Some(text)
    }
}
