//! Function-style C++: finding `class Solution` or a bare function, and calling it.

use std::collections::HashSet;

use super::braces::{self, Access};
use super::outline::Outline;
use super::plan::{Call, Plan, Source};
use super::signature::is_in_name;
use super::tokens::Tokens;
use crate::languages::source::blank;
use crate::model::{Function, Parameter, Signature, Type};

const USERS_FILE: &str = "judge_solution.cpp";
const KEYWORDS: &str = "and auto bool case char class const default delete double float friend int long new not \
    operator or register short signed template this union unsigned xor";

/// Blanks the directives of `code`, and the branches that a judge does not compile, such as `#ifdef LOCAL`.
/// A condition that is not plain counts as true, and so does its `#else`.
pub(super) fn preprocess(code: &str) -> String {
    let mut defined = HashSet::from(["ONLINE_JUDGE", "1"]);
    let mut conditions: Vec<Option<bool>> = Vec::new();
    let mut in_directive = false;
    let mut kept = String::with_capacity(code.len());
    for line in code.split_inclusive('\n') {
        let directive = line.trim_start().strip_prefix('#').filter(|_| !in_directive);
        let is_on = !conditions.iter().rev().take(64).any(|condition| *condition == Some(false));
        let words = directive.unwrap_or("").split(|c| !is_in_name(c)).filter(|word| !word.is_empty());
        let truth = |name: &str| (!name.starts_with('_') || defined.contains(name)).then(|| defined.contains(name));
        match words.filter(|word| *word != "defined").collect::<Vec<_>>()[..] {
            ["define", name, ..] if is_on => drop(defined.insert(name)),
            ["ifdef", name] => conditions.push(truth(name)),
            ["ifndef", name] => conditions.push(truth(name).map(|it| !it)),
            ["if", name] => conditions.push(truth(name).map(|it| it != line.contains('!'))),
            ["if" | "ifdef" | "ifndef", ..] => conditions.push(None),
            ["else", ..] => conditions.last_mut().into_iter().for_each(|last| *last = last.map(|it| !it)),
            ["elif", ..] => {
                conditions.last_mut().into_iter().for_each(|last| *last = (*last == Some(true)).then_some(false))
            }
            ["endif", ..] => drop(conditions.pop()),
            _ => {}
        }
        in_directive |= directive.is_some();
        if is_on && !in_directive {
            kept.push_str(line);
        } else {
            kept.extend(blank(line));
        }
        in_directive &= line.trim_end().ends_with('\\');
    }
    kept
}

/// `None` for a program.
pub(super) fn outline(code: &str, tokens: &Tokens) -> Option<Outline> {
    if tokens.outermost(tokens.all()).any(|index| tokens.text(index) == "main" && tokens.text(index + 1) == "(") {
        return None;
    }
    // A macro, a header or a grader may hold the `main`.
    let mut directives = code.lines().filter(|line| line.trim_start().starts_with('#'));
    let may_be_program = tokens.has(&["main", "("])
        || directives.any(|line| line.contains("main") || (line.contains("include") && line.contains('"')));
    Some(Outline { may_be_program, ..braces::outline(tokens, Access::ByLabel) })
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Long => "long long".to_owned(),
        Type::ListNode | Type::TreeNode => format!("{ty}*"),
        Type::Array(element) => format!("vector<{}>", spell(element)),
        _ => ty.to_string(),
    }
}

/// The solution's text goes into the main file, and lies beside it for the compiler to quote.
pub(super) fn files(code: &str, source: &Source, plan: &Plan) -> Vec<(String, String)> {
    let mut main = format!("#include <bits/stdc++.h>\n{}using namespace std;\n", include_str!("driver.hpp"));
    for (node, definition) in [("ListNode", include_str!("list_node.hpp")), ("TreeNode", include_str!("tree_node.hpp"))]
    {
        main += if source.outline.class(node).is_some() { "" } else { definition };
    }
    let class = plan.class.as_deref();
    let body = match &plan.constructor {
        Some(constructor) => design_body(class.unwrap_or(""), constructor, &plan.calls),
        None => function_body(class, &plan.calls[0]),
    };
    // A `main` for local trials may be turned on by the user's flags. `signed` survives `#define int long long`.
    main += &format!(
        "#define main judge_trial_main\n#line 1 \"{USERS_FILE}\"\n{code}\n\n#line 1 \"judge_call\"\n#undef main\n\
         signed main() {{\n{body}judge_case.finish();\n}}\n"
    );
    vec![("judge_main.cpp".to_owned(), main), (USERS_FILE.to_owned(), code.to_owned())]
}

/// Statements that read the arguments, and the list that passes them.
fn arguments(call: &Call) -> (String, String) {
    let (mut reads, mut passed) = (String::new(), Vec::new());
    for (index, slot) in call.slots().enumerate() {
        reads += &format!("auto judge_{index} = judge_case.argument<{}>(\"{}\");\n", spell(slot.taken), slot.label);
        passed.push(format!("judge_{index}"));
    }
    (reads + "judge_case.end_arguments();\n", passed.join(", "))
}

/// The site assigns the result to the signature's type, so a `bool` may be returned as an `int`.
fn record(function: &Function, value: &str) -> String {
    match (function.in_place, &function.returns) {
        (Some(index), Some(_)) => format!("judge_case.record_first(judge_{index}, {value});\n"),
        (Some(index), None) => format!("{value};\njudge_case.record(judge_{index});\n"),
        (None, Some(Type::Bool)) => format!("judge_case.record(static_cast<bool>({value}));\n"),
        (None, Some(_)) => format!("judge_case.record({value});\n"),
        (None, None) => format!("{value};\njudge_case.record(nullptr);\n"),
    }
}

fn function_body(class: Option<&str>, call: &Call) -> String {
    let (reads, passed) = arguments(call);
    // On the heap, since solutions keep large arrays as members.
    let owner = class.map_or("::".to_owned(), |class| format!("(new class {class}())->"));
    reads + &record(&call.function, &format!("{owner}{}({passed})", call.routine.name))
}

fn design_body(class: &str, constructor: &Call, calls: &[Call]) -> String {
    let (reads, passed) = arguments(constructor);
    let keys: Vec<String> = calls.iter().map(|call| format!("\"{}\"", call.key())).collect();
    let mut body = format!(
        "judge_case.start_calls();\n{reads}auto judge_object = new class {class}({passed});\n\
         for (signed judge_call; (judge_call = judge_case.next_call({{{}}})) >= 0;) {{\n",
        keys.join(", ")
    );
    for (index, call) in calls.iter().enumerate() {
        let (reads, passed) = arguments(call);
        let record = record(&call.function, &format!("judge_object->{}({passed})", call.routine.name));
        body += &format!("if (judge_call == {index}) {{\n{reads}{record}}}\n");
    }
    body + "}\n"
}

pub(super) fn template(signature: &Signature) -> String {
    let list = |parameters: &[Parameter]| {
        let each = parameters.iter().map(|Parameter { name, ty }| {
            let reference = if matches!(ty, Type::Array(_)) { "&" } else { "" };
            format!("{}{reference} {}", spell(ty), super::unreserved(name, KEYWORDS))
        });
        each.collect::<Vec<_>>().join(", ")
    };
    let mut members = Vec::new();
    if let Signature::Design { class, constructor, .. } = signature {
        members.push(format!("    {class}({}) {{\n    }}\n", list(constructor)));
    }
    for Function { name, parameters, returns, .. } in signature.functions() {
        members.push(format!(
            "    {} {}({}) {{\n        throw logic_error(\"not written yet\");\n    }}\n",
            returns.as_ref().map_or("void".to_owned(), spell),
            super::unreserved(name, KEYWORDS),
            list(parameters)
        ));
    }
    format!("class {} {{\npublic:\n{}}};\n", signature.class(), members.join("\n"))
}
