//! A parsed description. Every `at` is a byte offset in its text.

use itertools::Itertools;

use super::expression::Expr;
use super::graphs::Rules;
use super::value::Value;

/// The greatest length of one list or string, and the most values in one input.
pub const MAX_VALUES: usize = 10_000_000;
/// The greatest magnitude of a bound.
pub const MAX_NUMBER: i128 = 10i128.pow(30);

#[derive(Debug, Default)]
pub struct Description {
    pub text: String,
    pub json: bool,
    pub body: Vec<Statement>,
    pub variables: Vec<Variable>,
    /// For a function: the input line of each value, in the order that they are described.
    pub lines: Option<Vec<usize>>,
}

#[derive(Debug, Default)]
pub struct Variable {
    pub name: String,
    pub at: usize,
    pub ty: Type,
    pub is_size: bool,
    /// It counts the turns of a `repeat` that share a `total`.
    pub shares_total: bool,
    /// Declared with `let`, and not yet used as a size, which is how a reader learns it.
    pub is_unknown: bool,
    /// It counts the edges of a graph on so many vertices, which bounds it.
    pub edges_of: Option<(Expr, Rules)>,
}

/// What a name or an expression holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Integer,
    Text,
    List,
    Bool,
    Other,
}

/// A class has only `Calls`. Its members are the constructor and the methods, each with a tuple of its arguments.
#[derive(Debug)]
pub enum Statement {
    Line(Vec<Node>),
    Let { variable: usize, range: Range },
    Repeat { count: Range, body: Vec<Statement> },
    Require { at: usize, end: usize, condition: Expr },
    Calls { count: Range, members: Vec<(String, Node)> },
}

impl Statement {
    /// Its place, if it takes a number of lines that the input does not state.
    pub fn open_at(&self, json: bool) -> Option<usize> {
        match self {
            Statement::Repeat { count, .. } => count.high.as_ref().map(|_| count.at),
            Statement::Line(fields) if !json && fields[0].is_open_as(Extent::Lines) => Some(fields[0].at),
            _ => None,
        }
    }

    /// How many lines it takes, if that never varies.
    pub fn lines(&self, json: bool) -> Option<usize> {
        match self {
            Statement::Line(fields) if json => Some(fields.len()),
            Statement::Line(fields) if fields[0].extent() != Extent::Lines => Some(1),
            Statement::Line(_) | Statement::Repeat { .. } | Statement::Calls { .. } => None,
            Statement::Let { .. } | Statement::Require { .. } => Some(0),
        }
    }
}

/// `low..high`, or one value when there is no `high`.
#[derive(Clone, Debug)]
pub struct Range {
    pub at: usize,
    pub id: usize,
    pub low: Expr,
    pub high: Option<Expr>,
    pub total: Option<Expr>,
}

impl Range {
    pub fn top(&self) -> &Expr {
        self.high.as_ref().unwrap_or(&self.low)
    }

    /// The variable, when the range is nothing else.
    pub fn variable(&self) -> Option<usize> {
        match (&self.low, &self.high) {
            (Expr::Variable(variable), None) => Some(*variable),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub at: usize,
    /// Its position among the description's parts, which spacing and comments do not change.
    pub id: usize,
    pub variable: Option<usize>,
    pub kind: Kind,
}

/// The bounds of a decimal are in units of its last place.
#[derive(Clone, Debug)]
pub enum Kind {
    Integer(Range),
    Decimal { low: i128, high: i128, places: u32 },
    Word(String),
    Bool,
    Text { len: Range, alphabet: Alphabet },
    Array { len: Range, item: Box<Node>, order: Order },
    Matrix { rows: Range, columns: Range, item: Box<Node> },
    Grid { rows: Range, columns: Range, alphabet: Alphabet },
    Permutation { len: Range, from: i128 },
    Graph(Box<Graph>),
    BinaryTree { len: Range, item: Box<Node>, order: Order },
    Tuple(Vec<Node>),
    Choice(Vec<Node>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Clone, Debug)]
pub struct Alphabet {
    pub letters: Vec<char>,
    /// Each of these fills exactly one cell of a grid. None is in `letters`.
    pub once: Vec<char>,
    pub cells: Cells,
}

/// How a string or a row of a grid is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    Joined,
    Letters,
    Digits,
}

impl Cells {
    pub fn row(self, letters: impl Iterator<Item = char>) -> Value {
        match self {
            Cells::Joined => Value::Text(letters.collect()),
            Cells::Letters => Value::List(letters.map(|letter| Value::Text(letter.to_string())).collect()),
            Cells::Digits => Value::List(letters.map(|digit| Value::Integer(digit as i128 - '0' as i128)).collect()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Range,
    /// A tree has none stated.
    pub edges: Option<Range>,
    pub weight: Option<Node>,
    pub from: i128,
    pub rules: Rules,
}

/// The room that a value takes in plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Word,
    Row,
    Lines,
}

impl Node {
    pub fn extent(&self) -> Extent {
        match &self.kind {
            Kind::Integer(_) | Kind::Decimal { .. } | Kind::Word(_) | Kind::Bool | Kind::Text { .. } => Extent::Word,
            Kind::Array { item, .. } if item.extent() == Extent::Word => Extent::Row,
            Kind::Permutation { .. } | Kind::BinaryTree { .. } | Kind::Tuple(_) => Extent::Row,
            Kind::Array { .. } | Kind::Matrix { .. } | Kind::Grid { .. } | Kind::Graph(_) => Extent::Lines,
            Kind::Choice(options) => options.iter().map(Node::extent).max().unwrap_or(Extent::Word),
        }
    }

    /// Whether it takes this much room in plain text, and only the end of its line or of the input shows its length.
    pub fn is_open_as(&self, extent: Extent) -> bool {
        let size = match &self.kind {
            Kind::Array { len, .. } | Kind::Permutation { len, .. } => len,
            Kind::Matrix { rows, .. } | Kind::Grid { rows, .. } => rows,
            Kind::Graph(graph) => graph.edges.as_ref().unwrap_or(&graph.vertices),
            Kind::Tuple(fields) => return fields.iter().any(|field| field.is_open_as(extent)),
            _ => return false,
        };
        self.extent() == extent && size.high.is_some()
    }

    /// Whether its bounds depend on its own place in a list.
    pub fn uses_index(&self) -> bool {
        match &self.kind {
            Kind::Integer(range) | Kind::Text { len: range, .. } | Kind::Array { len: range, .. } => {
                range.low.uses_index() || range.top().uses_index()
            }
            Kind::Tuple(nodes) | Kind::Choice(nodes) => nodes.iter().any(Node::uses_index),
            _ => false,
        }
    }

    pub fn ty(&self) -> Type {
        match &self.kind {
            Kind::Integer(_) => Type::Integer,
            Kind::Word(_) | Kind::Text { .. } => Type::Text,
            Kind::Decimal { .. } | Kind::Bool => Type::Other,
            Kind::Choice(options) => options.iter().map(Node::ty).all_equal_value().unwrap_or(Type::Other),
            _ => Type::List,
        }
    }
}
