//! A parsed description. Every `at` is a byte offset in its text.

use super::expression::Expr;
use super::value::Value;

/// The longest description, in bytes.
pub const MAX_TEXT_BYTES: usize = 64 << 10;
/// How deep brackets, blocks and operators may nest.
pub const MAX_DEPTH: usize = 64;
/// The greatest length of one list or string, and the most values in one input.
pub const MAX_VALUES: usize = 10_000_000;
/// The largest input that is drawn, in bytes.
pub const MAX_INPUT_BYTES: usize = 64 << 20;
/// The greatest magnitude of a bound.
pub const MAX_NUMBER: i128 = 10i128.pow(30);

#[derive(Debug, Default)]
pub struct Grammar {
    pub json: bool,
    pub body: Vec<Statement>,
    pub variables: Vec<Variable>,
    /// For a function: the input line of each value, in the order that they are described.
    pub lines: Option<Vec<usize>>,
    /// For a class: its calls, which take the place of `body`.
    pub calls: Option<Calls>,
}

#[derive(Debug, Default)]
pub struct Variable {
    pub name: String,
    pub at: usize,
    pub ty: Type,
    /// It decides the size of something.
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

#[derive(Debug)]
pub enum Statement {
    Line(Vec<Field>),
    Let { variable: usize, range: Range },
    Repeat { count: Range, body: Vec<Statement> },
    Require { at: usize, end: usize, condition: Expr },
}

impl Statement {
    /// Its place, if it takes a number of lines that the input does not state.
    pub fn open_at(&self, json: bool) -> Option<usize> {
        match self {
            Statement::Repeat { count, .. } => count.high.as_ref().map(|_| count.at),
            Statement::Line(fields) if !json && fields[0].node.is_open_as(Extent::Lines) => Some(fields[0].node.at),
            _ => None,
        }
    }

    /// How many lines it takes, if that never varies.
    pub fn lines(&self, json: bool) -> Option<usize> {
        match self {
            Statement::Line(fields) if json => Some(fields.len()),
            Statement::Line(fields) if fields[0].node.extent() != Extent::Lines => Some(1),
            Statement::Line(_) | Statement::Repeat { .. } => None,
            Statement::Let { .. } | Statement::Require { .. } => Some(0),
        }
    }
}

#[derive(Debug)]
pub struct Calls {
    pub count: Range,
    /// The constructor, then the methods, each with a tuple of its arguments.
    pub members: Vec<(String, Node)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub variable: Option<usize>,
    pub node: Node,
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
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Integer(Range),
    Decimal(Decimals),
    Word(String),
    Bool,
    Text { len: Range, alphabet: Vec<char> },
    Array { len: Range, item: Box<Node>, order: Order },
    Matrix { rows: Range, columns: Range, item: Box<Node> },
    Grid(Grid),
    Permutation { len: Range, from: i128 },
    Graph(Box<Graph>),
    BinaryTree { len: Range, item: Box<Node>, order: Order },
    Tuple(Vec<Field>),
    Choice(Vec<Node>),
}

/// A range of decimals, whose bounds are in units of the last place.
#[derive(Clone, Copy, Debug)]
pub struct Decimals {
    pub low: i128,
    pub high: i128,
    pub places: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: Range,
    pub columns: Range,
    pub alphabet: Vec<char>,
    /// Each of these fills exactly one cell. None is in `alphabet`.
    pub once: Vec<char>,
    pub cells: Cells,
}

/// How a row of a grid is written.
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
}

impl Rules {
    /// The fewest and the most edges on this many vertices.
    pub fn edge_bounds(self, vertices: i128) -> (i128, i128) {
        let vertices = vertices.clamp(0, MAX_VALUES as i128);
        let pairs = vertices * (vertices - 1) / if self.directed && !self.acyclic { 1 } else { 2 };
        let simple = pairs + if self.loops { vertices } else { 0 };
        let fewest = if self.connected { (vertices - 1).max(0) } else { 0 };
        (fewest, if self.multi && simple > 0 { MAX_NUMBER } else { simple })
    }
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
            Kind::Integer(_) | Kind::Decimal(_) | Kind::Word(_) | Kind::Bool | Kind::Text { .. } => Extent::Word,
            Kind::Array { item, .. } if item.extent() == Extent::Word => Extent::Row,
            Kind::Permutation { .. } | Kind::BinaryTree { .. } | Kind::Tuple(_) => Extent::Row,
            Kind::Array { .. } | Kind::Matrix { .. } | Kind::Grid(_) | Kind::Graph(_) => Extent::Lines,
            Kind::Choice(options) => options.iter().map(Node::extent).max().unwrap_or(Extent::Word),
        }
    }

    /// Whether, in plain text, only the end of its line or of the input shows how long it is.
    pub fn is_open(&self) -> bool {
        match &self.kind {
            Kind::Array { len, .. } | Kind::Permutation { len, .. } | Kind::Matrix { rows: len, .. } => {
                len.high.is_some()
            }
            Kind::Grid(grid) => grid.rows.high.is_some(),
            Kind::Graph(graph) => graph.edges.as_ref().unwrap_or(&graph.vertices).high.is_some(),
            Kind::Tuple(fields) => fields.iter().any(|field| field.node.is_open()),
            _ => false,
        }
    }

    pub fn is_open_as(&self, extent: Extent) -> bool {
        self.extent() == extent && self.is_open()
    }

    /// Whether its bounds depend on its own place in a list.
    pub fn uses_index(&self) -> bool {
        match &self.kind {
            Kind::Integer(range) | Kind::Text { len: range, .. } | Kind::Array { len: range, .. } => {
                range.low.uses_index() || range.top().uses_index()
            }
            Kind::Tuple(fields) => fields.iter().any(|field| field.node.uses_index()),
            Kind::Choice(options) => options.iter().any(Node::uses_index),
            _ => false,
        }
    }

    pub fn ty(&self) -> Type {
        match &self.kind {
            Kind::Integer(_) => Type::Integer,
            Kind::Word(_) | Kind::Text { .. } => Type::Text,
            Kind::Decimal(_) | Kind::Bool => Type::Other,
            Kind::Choice(options) => {
                options.iter().map(Node::ty).reduce(|a, b| if a == b { a } else { Type::Other }).unwrap_or_default()
            }
            _ => Type::List,
        }
    }
}
