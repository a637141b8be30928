//! Reads the statements of a description, and keeps track of its names.

use super::lex::{Token, tokens};
use super::syntax::{DEPTH_CAP, Extent, Field, Grammar, Range, Sort, Statement, Variable};
use crate::model::{Error, Result, text};

const KEYWORDS: [&str; 4] = ["repeat", "require", "let", "format"];
const EXAMPLE: &str = "a description reads like `n: 1..100; a: array(n, -1e9..1e9)`";

pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(usize, Token)>,
    next: usize,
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
    let mut parser = Parser {
        text,
        tokens: tokens(text)?,
        next: 0,
        ids: 0,
        totals: 0,
        visible: Vec::new(),
        uses: Vec::new(),
        grammar: Grammar { json, ..Grammar::default() },
        depth: 0,
        loops: 0,
    };
    parser.skip_breaks();
    if parser.keyword("format") {
        parser.expect("json", "write `format json`, or leave the line out for plain text")?;
        parser.grammar.json = true;
    }
    parser.grammar.body = parser.block()?;
    if *parser.peek(0) != Token::End {
        return Err(parser.error(parser.at(), "this `}` closes nothing").help("remove it"));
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
        if self.take(spelling) {
            Ok(())
        } else {
            Err(self.error(self.at(), format!("expected `{spelling}`")).help(help))
        }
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

    pub fn error(&self, at: usize, message: impl Into<String>) -> Error {
        Error::usage(message).at(self.text, at)
    }

    pub fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEPTH_CAP {
            let message = format!("the description nests more than {DEPTH_CAP} deep");
            return Err(self.error(self.at(), message).help("simplify it, or write a generator"));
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

    pub fn unknown_name(&self, name: &str, at: usize) -> Error {
        let names = self.visible.iter().map(|&variable| self.grammar.variables[variable].name.as_str());
        let help = match text::nearest(name, names.chain(KEYWORDS)) {
            Some(near) if near != name => format!("did you mean `{near}`?"),
            _ => super::shapes::usage(name)
                .unwrap_or_else(|| format!("describe it before this point, as in `{name}: 1..100`")),
        };
        self.error(at, format!("`{name}` is not known here")).help(help)
    }

    fn declare(&mut self, name: String, at: usize, sort: Sort) -> Result<usize> {
        if self.lookup(&name).is_some() {
            return Err(self.error(at, format!("`{name}` is described twice")).help("give this one another name"));
        }
        self.grammar.variables.push(Variable { name, at, sort, ..Variable::default() });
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
            return Err(self.error(self.at(), "expected the end of the line").help(help));
        }
    }

    /// Lines that nothing counts must run to the end of the input, but for a few single lines such as a closing `0`.
    fn check_ends(&self, body: &[Statement]) -> Result<()> {
        let json = self.grammar.json;
        for (next, statement) in (1..).zip(body) {
            let is_last = || self.loops == 0 && body[next..].iter().all(|later| later.lines(json).is_some());
            if let Some(at) = statement.open_at(json).filter(|_| !is_last()) {
                return Err(self.endless(at));
            }
        }
        Ok(())
    }

    fn endless(&self, at: usize) -> Error {
        self.error(at, "nothing in the input shows where this ends")
            .help("describe its size first, as in `n: 1..100`, and use that name")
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
                return Err(self.error(start, "this `repeat` is never closed").help("end its lines with `}`"));
            }
            if !body.iter().any(|statement| matches!(statement, Statement::Line(_) | Statement::Repeat { .. })) {
                return Err(self.error(start, "this `repeat` has no lines to repeat").help(HELP));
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
                return Err(self.error(at, "expected a name and `:`").help("write `let n: 1..100`"));
            };
            let range = self.range()?;
            self.check_uses()?;
            let variable = self.declare(name, at, Sort::Integer)?;
            self.grammar.variables[variable].is_unknown = true;
            Ok(Statement::Let { variable, range })
        } else if self.keyword("format") {
            Err(self.error(start, "`format` comes too late").help("make it the first line"))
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
            if let Some(Field { node, .. }) = fields.last().filter(|_| !self.grammar.json)
                && node.is_open()
                && node.extent() == Extent::Row
            {
                return Err(self.endless(node.at));
            }
            let (at, name) = (self.at(), self.label());
            let node = self.node()?;
            let variable = name.map(|name| self.declare(name, at, node.sort())).transpose()?;
            fields.push(Field { variable, node });
            if !self.take(",") {
                return Ok(fields);
            }
        }
    }

    pub fn range(&mut self) -> Result<Range> {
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
            let bounds = super::expression::Scope::default().bounds(&range);
            let (low, high) = bounds.map_err(|reason| self.error(at, reason).help("use a smaller one"))?;
            if low > high {
                return Err(self
                    .error(at, format!("the range {low}..{high} is empty"))
                    .help("put the lower end first"));
            }
        }
        Ok(range)
    }

    /// A range that decides how large something is.
    pub fn size(&mut self) -> Result<Range> {
        let range = self.range()?;
        if range.low.constant().is_some_and(|low| low < 0) {
            return Err(self.error(range.at, "a size cannot be negative").help("give the size first, then the values"));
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
                return Err(self
                    .error(at, format!("the input does not show `{name}` before this point"))
                    .help(format!("use a `let` name as a size first, as in `array({name}, 1..9)`")));
            }
        }
        Ok(())
    }
}
