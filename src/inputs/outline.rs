//! The parts of one input that can be cut, simplified or mutated, as ranges of its bytes.

use std::rc::Rc;

pub type Span = std::ops::Range<usize>;

#[derive(Debug, Default)]
pub struct Outline {
    /// Outer ones come before those inside their items.
    pub series: Vec<Series>,
    /// Every number that is not a count.
    pub numbers: Vec<Number>,
    pub letters: Vec<Letter>,
    /// The letters that a grid must hold, which can be moved but not cut.
    pub marks: Vec<Span>,
    /// Binary trees in level order: the whole list, and its entries.
    pub trees: Vec<(Span, Vec<Span>)>,
}

/// One size, and everything that must follow when some of its positions are cut.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub len: usize,
    /// The number that states the size.
    pub count: Option<Span>,
    pub lists: Vec<List>,
    /// Numbers that may name one of the positions.
    pub labels: Vec<Label>,
    /// Lists that hold each position once.
    pub permutations: Vec<Vec<Label>>,
    /// Graphs whose vertices are the positions.
    pub graphs: Vec<Edges>,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    /// What lies between two items is a separator.
    pub items: Vec<Span>,
    /// The position of the first item: 1 in a list that is one shorter than its size.
    pub first: isize,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub position: usize,
    /// The number that names position 0.
    pub from: i128,
}

#[derive(Clone, Debug)]
pub struct Edges {
    /// The series of the edges; a tree has none.
    pub series: Option<usize>,
    pub rows: Vec<Span>,
    pub ends: Vec<[Label; 2]>,
}

#[derive(Clone, Debug)]
pub struct Number {
    pub span: Span,
    /// In units of the last decimal place, as the bounds are.
    pub value: i128,
    pub low: i128,
    pub high: i128,
    pub places: u32,
    /// Shared by numbers that play the same part, such as the items of one array.
    pub role: usize,
}

#[derive(Clone, Debug)]
pub struct Letter {
    pub span: Span,
    /// The spellings that it can have, the simplest first.
    pub alphabet: Rc<[String]>,
    /// Its place in the alphabet.
    pub rank: usize,
}
