//! Function-style Java: finding `class Solution`, and telling the driver what to call by reflection.

use itertools::Itertools;

use super::SYNTAX;
use crate::languages::function::{Call, Driver, Files, Outline, Plan, Source, braces, unreserved};
use crate::languages::source::{Tokens, blank};
use crate::model::{Function, Parameter, Result, Signature, Type};

pub const DRIVER: Driver = Driver { outline, files, users_file: 1, compiles_each_file: true, template };

/// They share the solution's first line, which keeps its numbering.
const IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.regex.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.math.*; import java.io.*; ";
const SITE_CLASSES: [(&str, &str); 3] = [
    ("ListNode", include_str!("driver/ListNode.java")),
    ("TreeNode", include_str!("driver/TreeNode.java")),
    ("Pair", include_str!("driver/Pair.java")),
];
const KEYWORDS: &str = "boolean byte case char class default double final float import int long native new package \
    short static super switch this";

pub fn has_main(tokens: &Tokens) -> bool {
    tokens.has(&["void", "main", "("])
}

fn outline(_: &str, tokens: &Tokens) -> Option<Outline> {
    (!has_main(tokens)).then(|| braces::outline(tokens))
}

/// The main file comes first, and the solution second.
fn files(code: &str, source: &Source, plan: &Plan) -> Result<Files> {
    let class = plan.class.as_deref().unwrap_or("Solution");
    let describe = |call: &Call| {
        let labels: String = call.arguments().map(|(.., label)| format!(", \"{label}\"")).collect();
        let in_place = call.function.in_place.map_or("-1".to_owned(), |index| index.to_string());
        let returns = call.function.returns.is_some();
        format!("new JudgeDriver.Call(\"{}\", {returns}, {in_place}{labels})", call.routine.name)
    };
    let main = format!(
        "public class JudgeMain {{\n    public static void main(String[] arguments) {{\n        \
         new JudgeDriver({class}.class, {}, {}, {}).start();\n    }}\n}}\n",
        plan.constructor.is_some(),
        plan.constructor.as_ref().map_or("new JudgeDriver.Call(\"\", false, -1)".to_owned(), describe),
        plan.calls.iter().map(describe).join(", "),
    );
    let public = source.outline.classes.iter().find(|it| it.is_public).map_or(class, |it| &it.name);
    let mut files = vec![
        ("JudgeMain.java".to_owned(), main),
        (format!("{public}.java"), format!("{IMPORTS}{}", without_packages(code))),
        ("JudgeDriver.java".to_owned(), include_str!("driver/JudgeDriver.java").to_owned()),
        ("JudgeCase.java".to_owned(), include_str!("driver/JudgeCase.java").to_owned()),
    ];
    let lacking =
        SITE_CLASSES.iter().filter(|(name, _)| source.tokens.has(&[name]) && source.outline.class(name).is_none());
    files.extend(lacking.map(|(name, text)| (format!("{name}.java"), (*text).to_owned())));
    Ok(files)
}

/// Blanks the `package` line that an editor adds, and the import of JavaFX's `Pair`, which the JDK lacks.
fn without_packages(code: &str) -> String {
    let mut kept = code.to_owned();
    for statement in regex::regex!(r"\b(?:package|import\s+javafx)\b[^;]*;").find_iter(&SYNTAX.code_only(code)) {
        kept.replace_range(statement.range(), &String::from_iter(blank(&code[statement.range()])));
    }
    kept
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Bool => "boolean".to_owned(),
        Type::String => "String".to_owned(),
        Type::Array(element) => format!("{}[]", spell(element)),
        _ => ty.to_string(),
    }
}

fn template(signature: &Signature) -> String {
    let declare = |Parameter { name, ty }: &Parameter| format!("{} {}", spell(ty), unreserved(name, KEYWORDS));
    let mut members = Vec::new();
    if let Signature::Design { class, constructor, .. } = signature {
        members.push(format!("    public {class}({}) {{\n    }}\n", constructor.iter().map(declare).join(", ")));
    }
    for Function { name, parameters, returns, .. } in signature.functions() {
        let (returns, name) = (returns.as_ref().map_or("void".to_owned(), spell), unreserved(name, KEYWORDS));
        let list = parameters.iter().map(declare).join(", ");
        let body = "throw new UnsupportedOperationException(\"not written yet\");";
        members.push(format!("    public {returns} {name}({list}) {{\n        {body}\n    }}\n"));
    }
    format!("class {} {{\n{}}}\n", signature.class(), members.join("\n"))
}
