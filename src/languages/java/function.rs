//! Function-style Java: finding `class Solution`, and telling the driver what to call by reflection.

use super::{Java, SYNTAX};
use crate::languages::Support;
use crate::languages::function::braces::{self, Access};
use crate::languages::function::outline::Outline;
use crate::languages::function::plan::{Call, Plan, Source};
use crate::languages::function::{Driver, Files, unreserved};
use crate::languages::source::{Tokens, blank};
use crate::model::{Function, Parameter, Result, Signature, Type};

pub const DRIVER: Driver = Driver {
    recognises: |code| regex::regex!(r"(?m)^\s*public [A-Za-z]").is_match(code),
    outline,
    files,
    users_file: 1,
    compiles_each_file: true,
    template,
};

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

fn outline(_: &str, tokens: &Tokens) -> Option<Outline> {
    (!Java.has_main(tokens)).then(|| braces::outline(tokens, Access::ByModifier))
}

/// The main file comes first, and the solution second.
fn files(code: &str, source: &Source, plan: &Plan) -> Result<Files> {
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
    let blanked = SYNTAX.code_only(code);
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

fn template(signature: &Signature) -> String {
    let list = |parameters: &[Parameter]| {
        let each = parameters.iter().map(|it| format!("{} {}", spell(&it.ty), unreserved(&it.name, KEYWORDS)));
        each.collect::<Vec<_>>().join(", ")
    };
    let constructor = match signature {
        Signature::Design { class, constructor, .. } => {
            format!("    public {class}({}) {{\n    }}\n\n", list(constructor))
        }
        Signature::Function(_) => String::new(),
    };
    let method = |Function { name, parameters, returns, .. }: &Function| {
        let (returns, name) = (returns.as_ref().map_or("void".to_owned(), spell), unreserved(name, KEYWORDS));
        let body = "throw new UnsupportedOperationException(\"not written yet\");";
        format!("    public {returns} {name}({}) {{\n        {body}\n    }}\n", list(parameters))
    };
    let methods: Vec<String> = signature.functions().iter().map(method).collect();
    format!("class {} {{\n{constructor}{}}}\n", signature.class(), methods.join("\n"))
}
