//! Reads the statements of a description, and keeps track of its names.

use super::expression::Scope;
use super::lex::{Token, tokens};
use super::syntax::{Extent, Field, Grammar, MAX_DEPTH, Range, Statement, Type, Variable};
use crate::model::{Error, Result, text};

const KEYWORDS: [&str; 4] = ["repeat", "require", "let", "format"];
const EXAMPLE: &str = "a description reads like `n: 1..100; a: array(n, -1e9..1e9)`";

#[derive(Default)]
pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(usize, Token)>,
    pub next: usize,
    ids: usize,
    totals: usize,
    /// The variables in scope.
    pub visible: Vec<usize>,
    /// Uses of variables since the last check that a reader would know them.
    pub uses: Vec<(usize, usize)>,
    pub grammar: Grammar,
    pub depth: usize,
    /// The lists and `repeat`s around this point.
    pub loops: usize,
}

pub fn parse(text: &str, json: bool) -> Result<Grammar> {
    let mut parser = Parser { text, tokens: tokens(text)?, ..Parser::default() };
    parser.grammar.json = json;
    parser.skip_breaks();
    if parser.keyword("format") {
        parser.expect("json", "write `format json`, or leave the line out for plain text")?;
        parser.grammar.json = true;
    }
    parser.grammar.body = parser.block()?;
    if *parser.peek(0) != Token::End {
        return parser.fail(parser.at(), "this `}` closes nothing", "remove it");
    }
    if parser.grammar.body.is_empty() && !json {
        return Err(Error::usage("the input description is empty").help(EXAMPLE));
    }
    Ok(parser.grammar)
}

impl Parser<'_> {
    pub fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)].1
    }

    pub fn at(&self) -> usize {
        self.tokens[self.next].0
    }

    pub fn advance(&mut self) -> Token {
        let token = self.peek(0).clone();
        self.next += usize::from(token != Token::End);
        token
    }

    /// Passes the next token if it is this sign or word.
    pub fn take(&mut self, spelling: &str) -> bool {
        let found = match self.peek(0) {
            Token::Sign(sign) => *sign == spelling,
            Token::Name(name) => name == spelling,
            _ => false,
        };
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, spelling: &str, help: &str) -> Result<()> {
        if self.take(spelling) { Ok(()) } else { self.fail(self.at(), format!("expected `{spelling}`"), help) }
    }

    /// No word is reserved: before a `:` a keyword is a name.
    fn keyword(&mut self, word: &str) -> bool {
        *self.peek(1) != Token::Sign(":") && self.take(word)
    }

    pub fn skip_breaks(&mut self) {
        while *self.peek(0) == Token::Break {
            self.next += 1;
        }
    }

    pub fn fail<T>(&self, at: usize, message: impl Into<String>, help: impl Into<String>) -> Result<T> {
        Err(Error::usage(message).at(self.text, at).help(help))
    }

    pub fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("the description nests more than {MAX_DEPTH} deep");
            return self.fail(self.at(), message, "simplify it, or write a generator");
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Reads the body of a list or a `repeat`, whose names are not seen outside it.
    pub fn looped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let visible = self.visible.len();
        self.loops += 1;
        let result = self.nested(inner);
        self.loops -= 1;
        self.visible.truncate(visible);
        result
    }

    pub fn lookup(&self, name: &str) -> Option<usize> {
        self.visible.iter().copied().find(|&variable| self.grammar.variables[variable].name == name)
    }

    pub fn unknown_name<T>(&self, name: &str, at: usize) -> Result<T> {
        let names = self.visible.iter().map(|&variable| self.grammar.variables[variable].name.as_str());
        let help = match text::nearest(name, names.chain(KEYWORDS)) {
            Some(near) if near != name => format!("did you mean `{near}`?"),
            _ => super::shapes::usage(name)
                .unwrap_or_else(|| format!("describe it before this point, as in `{name}: 1..100`")),
        };
        self.fail(at, format!("`{name}` is not known here"), help)
    }

    fn declare(&mut self, name: String, at: usize, ty: Type) -> Result<usize> {
        if self.lookup(&name).is_some() {
            return self.fail(at, format!("`{name}` is described twice"), "give this one another name");
        }
        self.grammar.variables.push(Variable { name, at, ty, ..Variable::default() });
        self.visible.push(self.grammar.variables.len() - 1);
        Ok(self.grammar.variables.len() - 1)
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let mut body = Vec::new();
        loop {
            self.skip_breaks();
            if matches!(self.peek(0), Token::End | Token::Sign("}")) {
                return self.check_ends(&body).map(|()| body);
            }
            body.push(self.statement()?);
            let help = match self.peek(0) {
                Token::End | Token::Break | Token::Sign("}") => continue,
                Token::Sign("<=" | "<") => "write bounds as `n: 1..100`, and any other condition after `require`",
                _ => "put `,` between the values of one line, and a line end or `;` between lines",
            };
            return self.fail(self.at(), "expected the end of the line", help);
        }
    }

    /// Lines that nothing counts must run to the end of the input, but for a few single lines such as a closing `0`.
    fn check_ends(&self, body: &[Statement]) -> Result<()> {
        let json = self.grammar.json;
        for (next, statement) in (1..).zip(body) {
            let is_last = || self.loops == 0 && body[next..].iter().all(|later| later.lines(json).is_some());
            if let Some(at) = statement.open_at(json)
                && !is_last()
            {
                return self.endless(at);
            }
        }
        Ok(())
    }

    fn endless<T>(&self, at: usize) -> Result<T> {
        let help = "describe its size first, as in `n: 1..100`, and use that name";
        self.fail(at, "nothing in the input shows where this ends", help)
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.at();
        if self.keyword("repeat") {
            const HELP: &str = "write `repeat t { ... }`";
            let (count, totals) = (self.size()?, self.totals);
            self.skip_breaks();
            self.expect("{", HELP)?;
            let body = self.looped(Parser::block)?;
            if !self.take("}") {
                return self.fail(start, "this `repeat` is never closed", "end its lines with `}`");
            }
            if !body.iter().any(|statement| matches!(statement, Statement::Line(_) | Statement::Repeat { .. })) {
                return self.fail(start, "this `repeat` has no lines to repeat", HELP);
            }
            if let Some(variable) = count.variable() {
                self.grammar.variables[variable].shares_total |= self.totals > totals;
            }
            Ok(Statement::Repeat { count, body })
        } else if self.keyword("require") {
            let (at, condition) = (self.at(), self.condition()?);
            self.check_uses()?;
            Ok(Statement::Require { at, end: self.at(), condition })
        } else if self.keyword("let") {
            let at = self.at();
            let Some(name) = self.label() else {
                return self.fail(at, "expected a name and `:`", "write `let n: 1..100`");
            };
            let range = self.known_range()?;
            let variable = self.declare(name, at, Type::Integer)?;
            self.grammar.variables[variable].is_unknown = true;
            Ok(Statement::Let { variable, range })
        } else if self.keyword("format") {
            self.fail(start, "`format` comes too late", "make it the first line")
        } else {
            let fields = self.fields()?;
            if fields.len() > 1 {
                fields.iter().try_for_each(|field| self.fits(&field.node, Extent::Row))?;
            }
            Ok(Statement::Line(fields))
        }
    }

    fn label(&mut self) -> Option<String> {
        let (Token::Name(name), Token::Sign(":")) = (self.peek(0), self.peek(1)) else { return None };
        let name = name.clone();
        self.next += 2;
        Some(name)
    }

    pub fn fields(&mut self) -> Result<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::new();
        loop {
            if let Some(Field { node, .. }) = fields.last()
                && !self.grammar.json
                && node.is_open_as(Extent::Row)
            {
                return self.endless(node.at);
            }
            let (at, name) = (self.at(), self.label());
            let node = self.node()?;
            let variable = name.map(|name| self.declare(name, at, node.ty())).transpose()?;
            fields.push(Field { variable, node });
            if !self.take(",") {
                return Ok(fields);
            }
        }
    }

    fn range(&mut self) -> Result<Range> {
        let (at, id, low) = (self.at(), self.new_id(), self.arithmetic()?);
        let high = if self.take("..") {
            // Rust's spelling of a range that includes its end, as these all do.
            self.take("=");
            Some(self.arithmetic()?)
        } else {
            None
        };
        let total = if high.is_some() && self.take("total") { Some(self.arithmetic()?) } else { None };
        self.totals += usize::from(total.is_some());
        let range = Range { at, id, low, high, total };
        if range.low.is_constant() && range.top().is_constant() {
            let (low, high) = Scope::default().bounds(&range).or_else(|why| self.fail(at, why, "use a smaller one"))?;
            if low > high {
                return self.fail(at, format!("the range {low}..{high} is empty"), "put the lower end first");
            }
        }
        Ok(range)
    }

    /// A range whose bounds the input has shown by this point.
    pub fn known_range(&mut self) -> Result<Range> {
        let range = self.range()?;
        self.check_uses().map(|()| range)
    }

    /// A range that decides how large something is.
    pub fn size(&mut self) -> Result<Range> {
        let range = self.range()?;
        if range.low.constant().is_some_and(|low| low < 0) {
            return self.fail(range.at, "a size cannot be negative", "give the size first, then the values");
        }
        if let Some(variable) = range.variable() {
            self.grammar.variables[variable].is_unknown = false;
        }
        if range.high.is_none() {
            for variable in range.low.variables() {
                self.grammar.variables[variable].is_size = true;
            }
        }
        self.check_uses().map(|()| range)
    }

    /// Refuses a use of a `let` name that comes before the input has shown its value.
    pub fn check_uses(&mut self) -> Result<()> {
        for (variable, at) in std::mem::take(&mut self.uses) {
            let Variable { name, is_unknown, .. } = &self.grammar.variables[variable];
            if *is_unknown {
                let help = format!("use a `let` name as a size first, as in `array({name}, 1..9)`");
                return self.fail(at, format!("the input does not show `{name}` before this point"), help);
            }
        }
        Ok(())
    }
}
