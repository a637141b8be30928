//! Reads the values of a description: ranges, choices, tuples and the named shapes.

use itertools::Itertools;

use super::expression::FUNCTIONS;
use super::graphs::Rules;
use super::lex::Token;
use super::parse::Parser;
use super::syntax::{Alphabet, Cells, Extent, Graph, Kind, MAX_NUMBER, Node, Order, Range, Type};
use crate::model::{Result, text};

/// Each shape's name, an example, and its options.
const SHAPES: [(&str, &str, &[&str]); 9] = [
    ("array", "array(n, 1..100)", &["distinct", "sorted"]),
    ("string", "string(1..10, \"a-z\")", &["distinct", "first", "once", "weights", "words"]),
    ("permutation", "permutation(n)", &["from"]),
    ("matrix", "matrix(n, m, 0..9)", &["distinct"]),
    ("grid", "grid(n, m, \".#\", once=\"ST\")", &["once", "weights"]),
    ("tree", "tree(n, weight=1..100)", &["ordered", "weight", "from"]),
    (
        "graph",
        "graph(n, m, connected)",
        &["connected", "directed", "acyclic", "loops", "multi", "ordered", "weight", "from"],
    ),
    ("item", "item(nums)", &[]),
    ("binary_tree", "binary_tree(1..100, -9..9)", &["distinct", "sorted"]),
];

pub fn usage(name: &str) -> Option<String> {
    SHAPES.iter().find(|shape| shape.0 == name).map(|shape| format!("write it like `{}`", shape.1))
}

#[derive(Default)]
struct Options {
    order: Order,
    rules: Rules,
    from: Option<i128>,
    /// All but its letters.
    alphabet: Alphabet,
    weights: Vec<Node>,
}

impl Parser {
    pub fn node(&mut self) -> Result<Node> {
        let (at, visible) = (self.at(), self.visible.len());
        let mut options = vec![self.nested(Parser::single)?];
        while self.take("|") {
            self.skip_breaks();
            self.visible.truncate(visible);
            options.push(self.nested(Parser::single)?);
        }
        if options.len() == 1 {
            return Ok(options.remove(0));
        }
        self.visible.truncate(visible);
        options.iter().try_for_each(|option| self.fits(option, Extent::Row))?;
        Ok(Node::new(at, self.new_id(), Kind::Choice(options)))
    }

    /// Refuses a value that plain text cannot hold in this place.
    pub fn fits(&self, node: &Node, room: Extent) -> Result<()> {
        if self.parsed.json || node.extent() <= room {
            return Ok(());
        } else if room == Extent::Word {
            return self.fail(node.at, "only a number or a string fits here", "use `repeat`");
        }
        let help = "give it a line of its own, inside `repeat` if there are many";
        self.fail(node.at, "this takes several lines, so it must stand alone", help)
    }

    fn single(&mut self) -> Result<Node> {
        let (at, id) = (self.at(), self.new_id());
        let kind = match (self.peek(0).clone(), self.peek(1).clone()) {
            (Token::Name(name), Token::Sign("(")) if !FUNCTIONS.contains(&name.as_str()) => self.shape(&name)?,
            _ if self.lookup("bool").is_none() && self.take("bool") => Kind::Bool,
            (Token::Quoted(word), _) => {
                if !self.parsed.json && (word.is_empty() || word.contains(char::is_whitespace)) {
                    return self.fail(at, "this is not one word", "quote each word by itself");
                }
                self.advance();
                Kind::Word(word)
            }
            _ if self.take("[") => {
                let fields = self.fields()?;
                self.expect("]", "a tuple reads like `[l: 1..n, r: l..n]`")?;
                fields.iter().try_for_each(|field| self.fits(field, Extent::Row))?;
                Kind::Tuple(fields)
            }
            _ => match self.decimals()? {
                Some(kind) => kind,
                None => Kind::Integer(self.known_range()?),
            },
        };
        let node = Node::new(at, id, kind);
        let guard = self.guard([vec![node.ty()], node.inner_types()].concat())?;
        Ok(Node { guard: guard.map(Box::new), ..node })
    }

    /// Reads the rest of `item(list)`.
    fn item(&mut self, help: &str) -> Result<Kind> {
        let at = self.at();
        let list = if let Token::Name(name) = self.advance() { self.lookup(&name) } else { None };
        let item = list.map(|list| (list, &self.parsed.variables[list])).filter(|(_, own)| own.ty == Type::List);
        let Some((list, Some(&ty @ (Type::Integer | Type::Text)))) = item.map(|(list, own)| (list, own.inner.first()))
        else {
            return self.fail(at, "expected the name of an earlier list of integers or strings", help);
        };
        self.expect(")", help).map(|()| Kind::Item(list, ty))
    }

    /// Reads `0.5..10` and the like: two plain numbers, at least one with a decimal point.
    fn decimals(&mut self) -> Result<Option<Kind>> {
        let literal = |ahead: usize| {
            let minus = usize::from(*self.peek(ahead) == Token::Sign("-"));
            let Token::Number(units, places) = *self.peek(ahead + minus) else { return None };
            Some((if minus == 1 { -units } else { units }, places, ahead + minus + 1))
        };
        let Some((low, low_places, dots)) = literal(0) else { return Ok(None) };
        let Some((high, high_places, end)) = literal(dots + 1) else { return Ok(None) };
        let places = low_places.max(high_places);
        if *self.peek(dots) != Token::Sign("..") || places == 0 {
            return Ok(None);
        }
        let scaled = |units: i128, own| units.checked_mul(10i128.pow(places - own)).filter(|n| n.abs() <= MAX_NUMBER);
        match (scaled(low, low_places), scaled(high, high_places)) {
            (Some(low), Some(high)) if low <= high => {
                self.next += end;
                Ok(Some(Kind::Decimal { low, high, places }))
            }
            _ => self.fail(self.at(), "this range is empty or has more than 30 digits", "write it like `0.00..9.99`"),
        }
    }

    fn shape(&mut self, name: &str) -> Result<Kind> {
        let at = self.at();
        let (Some((_, _, allowed)), Some(help)) = (SHAPES.iter().find(|shape| shape.0 == name), usage(name)) else {
            let help = match name {
                "int" | "integer" => "an integer is only its range, as in `n: 1..100`".to_owned(),
                _ => text::suggest(name, SHAPES.map(|shape| shape.0)),
            };
            return self.fail(at, format!("`{name}` is not a kind of value"), help);
        };
        self.next += 2;
        if name == "item" {
            return self.item(&help);
        }
        // A graph's edges do not show how many vertices it has, so a `let` name cannot be learnt from them.
        if let ("graph", Token::Name(vertices)) = (name, self.peek(0)) {
            self.uses.extend(self.lookup(vertices).map(|variable| (variable, self.at())));
            self.check_uses()?;
        }
        let len = self.size()?;
        let has_second = matches!(name, "matrix" | "grid" | "graph");
        let second = if has_second { Some(self.expect(",", &help).and_then(|()| self.size())?) } else { None };
        let (mut item, mut letters) = (None, Vec::new());
        if matches!(name, "array" | "matrix" | "binary_tree") {
            self.expect(",", &help)?;
            item = Some(Box::new(self.looped(Parser::node)?));
        } else if matches!(name, "string" | "grid") {
            self.expect(",", &help)?;
            letters = expand(&self.letters(&help)?.chars().collect_vec());
        }
        let Options { order, mut rules, from, alphabet, weights } = self.options(name, allowed, &help)?;
        letters.retain(|letter| !alphabet.once.contains(letter));
        let cells = if self.parsed.json && name == "grid" { Cells::Letters } else { Cells::Joined };
        let (alphabet, from) = (Alphabet { letters, cells, distinct: order.distinct, ..alphabet }, from.unwrap_or(1));
        if matches!(name, "string" | "grid") {
            self.check_alphabet(&alphabet, at, &help)?;
        }
        match (name, second, item) {
            (_, _, Some(item)) if (order.sorted || name == "binary_tree") && item.uses_index() => {
                self.fail(item.at, "these items move after they are drawn, so they cannot use `index`", "remove it")
            }
            ("array", _, Some(item)) => self.fits(&item, Extent::Row).and(Ok(Kind::Array { len, item, order })),
            ("matrix", Some(columns), Some(item)) => self.fits(&item, Extent::Word).and(Ok(Kind::Matrix {
                rows: len,
                columns,
                item,
                distinct: order.distinct,
            })),
            (_, _, Some(item)) if !self.parsed.json || item.extent() != Extent::Word => {
                let help = "start the description with `format json`, or use `tree(n)` for a list of edges";
                self.fail(at, "a binary tree is a JSON list of numbers or strings", help)
            }
            (_, _, Some(item)) => Ok(Kind::BinaryTree { len, item, order }),
            ("string", ..) => Ok(Kind::Text { len, alphabet }),
            ("permutation", ..) => Ok(Kind::Permutation { len, from }),
            ("grid", Some(columns), _) => Ok(Kind::Grid { rows: len, columns, alphabet }),
            (_, edges, _) => {
                rules.connected |= edges.is_none();
                // Edges that all go up cannot form a cycle, and a pair can be joined only one way.
                rules.directed = (rules.directed || rules.acyclic) && !rules.ordered;
                if let Some(edges) = &edges {
                    self.tie_edges(&len, edges, rules)?;
                }
                Ok(Kind::Graph(Box::new(Graph { vertices: len, edges, weights, from, rules })))
            }
        }
    }

    fn check_alphabet(&self, alphabet: &Alphabet, at: usize, help: &str) -> Result<()> {
        let Alphabet { letters, weights, first, words, .. } = alphabet;
        if letters.is_empty() || (*words && letters == &[' ']) {
            self.fail(at, "no letter is left for the other cells", help)
        } else if !weights.is_empty() && weights.len() != letters.len() {
            let message = format!("there are {} weights for {} letters", weights.len(), letters.len());
            self.fail(at, message, "give one for each letter, as in `string(n, \".#\", weights=[9, 1])`")
        } else if let Some(stranger) = first.iter().find(|letter| !letters.contains(letter)) {
            self.fail(at, format!("`{stranger}` cannot come first, as it is not among the letters"), "add it to them")
        } else {
            Ok(())
        }
    }

    /// Reads `[9, 1]`.
    fn weights(&mut self) -> Result<Vec<usize>> {
        const HELP: &str = "write `weights=[9, 1]`, with numbers from 1 to 1000000";
        self.expect("[", HELP)?;
        let mut weights = Vec::new();
        while weights.is_empty() || self.take(",") {
            match (self.at(), self.advance()) {
                (_, Token::Number(weight @ 1..=1_000_000, 0)) => weights.push(weight as usize),
                (at, _) => return self.fail(at, "expected a weight", HELP),
            }
        }
        self.expect("]", HELP).map(|()| weights)
    }

    /// Lets the number of vertices bound a later number of edges, so that `m: 1..2e5` needs no formula.
    fn tie_edges(&mut self, vertices: &Range, edges: &Range, rules: Rules) -> Result<()> {
        if vertices.high.is_some() {
            let help = "describe that number first, as in `n: 1..100`, and write `graph(n, ...)`";
            return self.fail(vertices.at, "the edges of a graph do not show how many vertices it has", help);
        }
        if rules.acyclic && rules.loops {
            return self.fail(vertices.at, "an acyclic graph has no loops", "remove one of the two options");
        }
        if let Some(count) = edges.variable()
            && vertices.low.variables().iter().all(|&variable| variable < count)
        {
            self.parsed.variables[count].edges_of = Some((vertices.low.clone(), rules));
        }
        Ok(())
    }

    fn letters(&mut self, help: &str) -> Result<String> {
        match (self.at(), self.advance()) {
            (_, Token::Quoted(text)) if !text.is_empty() && !text.contains(char::is_control) => Ok(text),
            (at, _) => self.fail(at, "expected letters in quotes", help),
        }
    }

    fn options(&mut self, shape: &str, allowed: &[&str], help: &str) -> Result<Options> {
        let mut options = Options::default();
        while self.take(",") {
            let at = self.at();
            let name = match self.advance() {
                Token::Name(name) if allowed.contains(&name.as_str()) => name,
                Token::Name(name) if !allowed.is_empty() => {
                    let message = format!("`{name}` is not an option of `{shape}`");
                    return self.fail(at, message, text::suggest(&name, allowed.iter().copied()));
                }
                _ => return self.fail(at, format!("`{shape}` takes no such argument"), help),
            };
            if matches!(name.as_str(), "first" | "from" | "once" | "weight" | "weights") {
                self.expect("=", "write `from=0`, `once=\"ST\"` or `weight=1..100`")?;
            }
            match name.as_str() {
                "distinct" => {
                    options.order.distinct = true;
                    if shape == "array" && self.take("=") {
                        let Token::Number(key @ 1..=1000, 0) = self.advance() else {
                            return self.fail(at, "expected a number of fields", "write `distinct=2`");
                        };
                        options.order.key = Some(key as usize);
                    }
                }
                "ordered" => options.rules.ordered = true,
                "sorted" => options.order.sorted = true,
                "connected" => options.rules.connected = true,
                "directed" => options.rules.directed = true,
                "acyclic" => options.rules.acyclic = true,
                "loops" => options.rules.loops = true,
                "multi" => options.rules.multi = true,
                "words" => options.alphabet.words = true,
                "first" => options.alphabet.first = expand(&self.letters(help)?.chars().collect_vec()),
                "weights" => options.alphabet.weights = self.weights()?,
                "once" => {
                    options.alphabet.once = self.letters(help)?.chars().collect();
                    if self.take("*") {
                        options.alphabet.times = Some(self.arithmetic()?);
                        self.check_uses()?;
                    }
                }
                "weight" => {
                    options.weights = match self.looped(Parser::node)? {
                        Node { kind: Kind::Tuple(fields), guard: None, .. } => fields,
                        weight => vec![weight],
                    };
                    options.weights.iter().try_for_each(|weight| self.fits(weight, Extent::Word))?;
                }
                _ => match self.advance() {
                    Token::Number(from @ (0 | 1), 0) => options.from = Some(from),
                    _ => return self.fail(at, "numbering starts from 0 or 1", "write `from=0`"),
                },
            }
        }
        self.expect(")", help).map(|()| options)
    }
}

/// The letters of `a-z0-9_`, each once. A `-` makes a range only between two digits or two letters of one case.
fn expand(mut spelled: &[char]) -> Vec<char> {
    const CLASSES: [fn(&char) -> bool; 3] = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    let mut letters = Vec::new();
    while let Some(first) = spelled.first() {
        let (last, length) = match spelled {
            [_, '-', last, ..] if first < last && CLASSES.iter().any(|class| class(first) && class(last)) => (last, 3),
            _ => (first, 1),
        };
        letters.extend(*first..=*last);
        spelled = &spelled[length..];
    }
    letters.into_iter().unique().collect()
}
