//! What a statement, or the samples, can say about the slots of an input.

use super::shape::Id;
use super::term::Term;

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    AtMost(Term, Term),
    Equal(Term, Term),
    Unequal(Term, Term),
    /// The sum of the term over the whole input is at most this.
    Total(Term, i128),
    Has(Id, Trait),
    /// These methods of a class are called only when it holds something.
    NeverEmpty(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trait {
    Letters(Vec<char>),
    OneOf(Vec<String>),
    /// It is a string, though the samples hold only digits.
    Text,
    /// The items differ, in so many of their first fields if that is given.
    Distinct(Option<usize>),
    DistinctCells,
    Sorted,
    Permutation,
    /// It leaves this remainder when it is divided by the first number.
    Step(i128, i128),
    Once(char),
    NoLeadingZero,
    Words,
    ItemOf(Id),
    /// This length is the same in every row.
    Shared,
    /// This parameter grows by at least so much from call to call.
    Rising(i128),
    /// A list of edges, with one of the options of `graph`, or `tree` or `simple`.
    Graph(&'static str),
}

/// The readings of one constraint, the likeliest first. The first that the samples allow is taken.
pub type Claim = Vec<Vec<Fact>>;

impl Fact {
    pub fn sides(&self) -> Option<(&Term, &Term)> {
        match self {
            Fact::AtMost(a, b) | Fact::Equal(a, b) | Fact::Unequal(a, b) => Some((a, b)),
            _ => None,
        }
    }

    pub fn slots(&self) -> Vec<Id> {
        match self {
            Fact::AtMost(a, b) | Fact::Equal(a, b) | Fact::Unequal(a, b) => [a.slots(), b.slots()].concat(),
            Fact::Total(term, _) => term.slots(),
            Fact::Has(id, Trait::ItemOf(list)) => vec![*id, *list],
            Fact::Has(id, _) => vec![*id],
            Fact::NeverEmpty(_) => Vec::new(),
        }
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Fact {
        match self {
            Fact::AtMost(left, right) => Fact::AtMost(left.replace(old, new), right.replace(old, new)),
            Fact::Equal(left, right) => Fact::Equal(left.replace(old, new), right.replace(old, new)),
            Fact::Unequal(left, right) => Fact::Unequal(left.replace(old, new), right.replace(old, new)),
            Fact::Total(term, limit) => Fact::Total(term.replace(old, new), *limit),
            Fact::Has(id, step @ Trait::Step(..)) if old.slot() == Some(*id) => {
                Fact::Has(new.slot().unwrap_or(*id), step.clone())
            }
            _ => self.clone(),
        }
    }
}

/// A graph with this property, and then the same with the looser kinds of edge that its samples may have.
pub fn graph_claim(list: Id, property: &'static str) -> Claim {
    let looser: [&[&'static str]; 5] = [&[], &["directed"], &["multi"], &["directed", "loops"], &["multi", "loops"]];
    let options = looser.into_iter().filter(|more| property != "simple" || !more.contains(&"multi"));
    let facts =
        |more: &[&'static str]| [property].iter().chain(more).map(|own| Fact::Has(list, Trait::Graph(own))).collect();
    options.map(facts).collect()
}

/// The claim that has this one reading.
pub fn only(id: Id, found: Trait) -> Claim {
    vec![vec![Fact::Has(id, found)]]
}
