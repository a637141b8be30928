//! Function-style Java: finding `class Solution`, and telling the driver what to call by reflection.

use super::braces::{self, Access};
use super::outline::Outline;
use super::plan::{Call, Plan, Source};
use super::tokens::Tokens;
use crate::languages::source::{blank, code_only};
use crate::model::{Function, Parameter, Signature, Type};

/// They share the solution's first line, which keeps its numbering.
const IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.regex.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.math.*; import java.io.*; ";
const SITE_CLASSES: [(&str, &str); 3] = [
    ("ListNode", include_str!("ListNode.java")),
    ("TreeNode", include_str!("TreeNode.java")),
    ("Pair", include_str!("Pair.java")),
];
const KEYWORDS: &str = "boolean byte case char class default double final float import int long native new package \
    short static super switch this";

/// `None` for a program.
pub(super) fn outline(tokens: &Tokens) -> Option<Outline> {
    (!tokens.has(&["void", "main", "("])).then(|| braces::outline(tokens, Access::ByModifier))
}

/// The main file comes first, and the solution second.
pub(super) fn files(code: &str, source: &Source, plan: &Plan) -> Vec<(String, String)> {
    let class = plan.class.as_deref().unwrap_or("Solution");
    let describe = |call: &Call| {
        let labels: String = call.slots().map(|slot| format!(", \"{}\"", slot.label)).collect();
        let in_place = call.function.in_place.map_or("-1".to_owned(), |index| index.to_string());
        let returns = call.function.returns.is_some();
        format!("new JudgeDriver.Call(\"{}\", {returns}, {in_place}{labels})", call.routine.name)
    };
    let main = format!(
        "public class JudgeMain {{\n    public static void main(String[] arguments) {{\n        \
         new JudgeDriver({class}.class, {}, {}, {}).start();\n    }}\n}}\n",
        plan.constructor.is_some(),
        plan.constructor.as_ref().map_or("new JudgeDriver.Call(\"\", false, -1)".to_owned(), describe),
        plan.calls.iter().map(describe).collect::<Vec<_>>().join(", "),
    );
    let public = source.outline.classes.iter().find(|it| it.is_public).map_or(class, |it| &it.name);
    let mut files = vec![
        ("JudgeMain.java".to_owned(), main),
        (format!("{public}.java"), format!("{IMPORTS}{}", without_packages(code))),
        ("JudgeDriver.java".to_owned(), include_str!("JudgeDriver.java").to_owned()),
        ("JudgeCase.java".to_owned(), include_str!("JudgeCase.java").to_owned()),
    ];
    let lacking =
        SITE_CLASSES.iter().filter(|(name, _)| source.tokens.has(&[name]) && source.outline.class(name).is_none());
    files.extend(lacking.map(|(name, text)| (format!("{name}.java"), (*text).to_owned())));
    files
}

/// Blanks the `package` line that an editor adds, and the import of JavaFX's `Pair`, which JDKs no longer have.
fn without_packages(code: &str) -> String {
    let blanked = code_only("java", code);
    let tokens = Tokens::new(&blanked);
    let mut kept = String::with_capacity(code.len());
    let mut start = 0;
    for end in tokens.outermost(tokens.all()).filter(|&index| tokens.text(index) == ";") {
        if tokens.text(start) == "package" || tokens.words(start..end).take(2).eq(["import", "javafx"]) {
            let statement = tokens.bytes(start..end + 1);
            kept.push_str(&code[kept.len()..statement.start]);
            kept.extend(blank(&code[statement]));
        }
        start = end + 1;
    }
    kept.push_str(&code[kept.len()..]);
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

pub(super) fn template(signature: &Signature) -> String {
    let list = |parameters: &[Parameter]| {
        let each = parameters.iter().map(|it| format!("{} {}", spell(&it.ty), super::unreserved(&it.name, KEYWORDS)));
        each.collect::<Vec<_>>().join(", ")
    };
    let constructor = match signature {
        Signature::Design { class, constructor, .. } => {
            format!("    public {class}({}) {{\n    }}\n\n", list(constructor))
        }
        Signature::Function(_) => String::new(),
    };
    let method = |Function { name, parameters, returns, .. }: &Function| {
        let (returns, name) = (returns.as_ref().map_or("void".to_owned(), spell), super::unreserved(name, KEYWORDS));
        let body = "throw new UnsupportedOperationException(\"not written yet\");";
        format!("    public {returns} {name}({}) {{\n        {body}\n    }}\n", list(parameters))
    };
    let methods: Vec<String> = signature.functions().iter().map(method).collect();
    format!("class {} {{\n{constructor}{}}}\n", signature.class(), methods.join("\n"))
}
