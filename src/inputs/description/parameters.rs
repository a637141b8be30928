//! Matches the names of a description with the parameters of a function or a class.

use super::syntax::{Calls, Cells, Field, Grammar, Kind, Node, Statement, Variable};
use crate::model::{Error, Parameter, Result, Signature, Type, text};

pub fn bind(text: &str, grammar: &mut Grammar, signature: &Signature) -> Result<()> {
    match signature {
        Signature::Function(function) => bind_function(text, grammar, &function.parameters),
        Signature::Design { class, constructor, methods } => {
            let methods = methods.iter().map(|method| (&method.name, &method.parameters));
            bind_class(text, grammar, [(class, constructor)].into_iter().chain(methods).collect())
        }
    }
}

fn bind_function(text: &str, grammar: &mut Grammar, parameters: &[Parameter]) -> Result<()> {
    let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let mut lines = Vec::new();
    for statement in &mut grammar.body {
        match statement {
            Statement::Line(fields) => {
                for field in fields {
                    let line = position(text, &grammar.variables, field, &names)?;
                    check_type(text, &mut field.node, &parameters[line].ty, &parameters[line])?;
                    lines.push(line);
                }
            }
            Statement::Repeat { count, .. } => {
                return Err(Error::usage("a function takes one value for each parameter, so nothing repeats")
                    .at(text, count.at)
                    .help("use `array` for a list"));
            }
            _ => {}
        }
    }
    for (line, parameter) in parameters.iter().enumerate() {
        if !lines.contains(&line) {
            grammar.body.push(Statement::Line(vec![default_field(text, parameter)?]));
            lines.push(line);
        }
    }
    grammar.lines = Some(lines);
    Ok(())
}

/// `members` are the constructor and then the methods.
fn bind_class(text: &str, grammar: &mut Grammar, members: Vec<(&String, &Vec<Parameter>)>) -> Result<()> {
    let parameters = members.iter().flat_map(|(_, parameters)| parameters.iter());
    let names: Vec<&str> =
        std::iter::once("calls").chain(parameters.map(|parameter| parameter.name.as_str())).collect();
    let mut described: Vec<(&str, Field)> = Vec::new();
    for statement in std::mem::take(&mut grammar.body) {
        let at = match statement {
            Statement::Line(fields) => {
                for field in fields {
                    described.push((names[position(text, &grammar.variables, &field, &names)?], field));
                }
                continue;
            }
            Statement::Let { range, .. } | Statement::Repeat { count: range, .. } => range.at,
            Statement::Require { at, .. } => at,
        };
        let help = "keep `calls: 1..1000` and a line for each parameter, or write a generator";
        return Err(Error::usage("the description of a class holds only bounds").at(text, at).help(help));
    }
    let find = |name: &str| described.iter().find(|(own, _)| *own == name).map(|(_, field)| field.clone());
    let Some(Kind::Integer(count)) = find("calls").map(|field| field.node.kind) else {
        return Err(Error::usage("the description does not say how many calls follow the constructor")
            .at(text, text.trim_end().len())
            .help("add a line like `calls: 1..1000`"));
    };
    let mut calls = Calls { count, members: Vec::new() };
    for (name, parameters) in members {
        let mut fields = Vec::new();
        for parameter in parameters {
            let mut field = find(&parameter.name).map_or_else(|| default_field(text, parameter), Ok)?;
            check_type(text, &mut field.node, &parameter.ty, parameter)?;
            fields.push(field);
        }
        calls.members.push((name.clone(), Node { at: 0, id: 0, kind: Kind::Tuple(fields) }));
    }
    grammar.calls = Some(calls);
    Ok(())
}

/// Which of `names` the field has.
fn position(text: &str, variables: &[Variable], field: &Field, names: &[&str]) -> Result<usize> {
    let Some(variable) = field.variable.map(|variable| &variables[variable]) else {
        return Err(Error::usage("this value does not say which parameter it is")
            .at(text, field.node.at)
            .help(format!("put a name and `:` before it; the names are {}", names.join(", "))));
    };
    let name = &variable.name;
    names.iter().position(|own| own == name).ok_or_else(|| {
        let choices = text::suggest(name, names.iter().copied());
        Error::usage(format!("there is no parameter `{name}`"))
            .at(text, variable.at)
            .help(format!("{choices} (for a size that is not a parameter, write `let {name}: ...`)"))
    })
}

/// Only a boolean needs no bounds.
fn default_field(text: &str, parameter: &Parameter) -> Result<Field> {
    if parameter.ty == Type::Bool {
        return Ok(Field { variable: None, node: Node { at: 0, id: 0, kind: Kind::Bool } });
    }
    Err(Error::usage(format!("the parameter `{}` has no bounds", parameter.name))
        .at(text, text.trim_end().len())
        .help(format!("add a line like `{}: {}`", parameter.name, example(&parameter.ty))))
}

fn example(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Long => "1..100".to_owned(),
        Type::Double => "0.00..9.99".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Char => "string(1, \"a-z\")".to_owned(),
        Type::String => "string(1..100, \"a-z\")".to_owned(),
        Type::ListNode => "array(0..100, 1..100)".to_owned(),
        Type::TreeNode => "binary_tree(0..100, 1..100)".to_owned(),
        Type::Array(row) => match &**row {
            Type::Array(cell) if **cell == Type::Char => "grid(1..20, 1..20, \".#\")".to_owned(),
            Type::Array(cell) => format!("matrix(1..20, 1..20, {})", example(cell)),
            item => format!("array(1..100, {})", example(item)),
        },
    }
}

/// Checks that `node` gives values of type `ty`, and has a grid written as that type is.
fn check_type(text: &str, node: &mut Node, ty: &Type, parameter: &Parameter) -> Result<()> {
    fn item_of(ty: &Type) -> Option<&Type> {
        match ty {
            Type::Array(item) => Some(item),
            Type::ListNode => Some(&Type::Int),
            _ => None,
        }
    }
    let inner = |node: &mut Node, ty: &Type| check_type(text, node, ty, parameter);
    let is_whole = |ty: Option<&Type>| matches!(ty, Some(Type::Int | Type::Long));
    let (item_type, cell_type) = (item_of(ty), item_of(ty).and_then(item_of));
    let suits = match (&mut node.kind, item_type, cell_type) {
        (Kind::Integer(range), ..) if is_whole(Some(ty)) => {
            let bits = if *ty == Type::Int { 32 } else { 64 };
            let overflows = |bound: i128| !matches!(bound >> (bits - 1), 0 | -1);
            if [&range.low, range.top()].iter().filter_map(|bound| bound.constant()).any(overflows) {
                return Err(Error::usage(format!("these bounds do not fit the {bits} bits of `{}`", parameter.name))
                    .at(text, node.at)
                    .help(format!("stay within -2^{0}..2^{0}-1", bits - 1)));
            }
            true
        }
        (Kind::Decimal(_), ..) => *ty == Type::Double,
        (Kind::Bool, ..) => *ty == Type::Bool,
        (Kind::Word(word), ..) => *ty == Type::String || (*ty == Type::Char && word.chars().count() == 1),
        (Kind::Text { len, .. }, ..) => {
            *ty == Type::String || (*ty == Type::Char && len.high.is_none() && len.low.constant() == Some(1))
        }
        (Kind::Array { item, .. }, Some(ty), _) | (Kind::Matrix { item, .. }, _, Some(ty)) => return inner(item, ty),
        (Kind::BinaryTree { item, .. }, ..) if *ty == Type::TreeNode => return inner(item, &Type::Int),
        (Kind::Tuple(fields), Some(ty), _) => {
            return fields.iter_mut().try_for_each(|field| inner(&mut field.node, ty));
        }
        (Kind::Choice(options), ..) => return options.iter_mut().try_for_each(|option| inner(option, ty)),
        (Kind::Permutation { .. }, ..) => is_whole(item_type),
        (Kind::Graph(_), ..) => is_whole(cell_type),
        (Kind::Grid(grid), Some(Type::String), _) => {
            grid.cells = Cells::Joined;
            true
        }
        (Kind::Grid(grid), ..) if is_whole(cell_type) => {
            grid.cells = Cells::Digits;
            grid.alphabet.iter().chain(&grid.once).all(char::is_ascii_digit)
        }
        (Kind::Grid(_), ..) => matches!(cell_type, Some(Type::Char | Type::String)),
        _ => false,
    };
    if suits {
        return Ok(());
    }
    Err(Error::usage(format!("this does not suit the type of the parameter `{}`", parameter.name))
        .at(text, node.at)
        .help(format!("write it like `{}: {}`", parameter.name, example(&parameter.ty))))
}
