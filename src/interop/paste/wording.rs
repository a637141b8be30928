//! What a statement says about how its answers are judged.

use regex::regex;

use super::{Notes, value};
use crate::model::{Comparison, Mode, Signature, Tolerance, Type};

pub fn is_interactive(text: &str) -> bool {
    regex!(r"(?i)this (?:is an interactive (?:problem|task)|(?:problem|task) is interactive)|[是为]一?[道个]?交互题|インタラクティブな問題")
        .is_match(&text.replace('*', ""))
}

pub fn comparison(text: &str, signature: Option<&Signature>, notes: &mut Notes) -> Option<Comparison> {
    let text = regex!(r"</?(?:strong|b|em|code|sup)>").replace_all(text, "");
    let text: String = text.chars().filter(|c| !"*`$".contains(*c)).map(value::ascii).collect();
    let returns_reals = signature.is_some_and(Signature::gives_doubles);
    let mut bound = if returns_reals || signature.is_none() { tolerance(&text) } else { None };
    if let Some(bound) = bound {
        notes.add(format!("the statement allows an error, so numbers are compared within {bound:e}"));
    } else if returns_reals {
        notes.add("the result is a real number, so it is compared within 1e-5, as on LeetCode");
        bound = Some(1e-5);
    }
    let tolerance = bound.and_then(|bound| Tolerance::either(bound).ok());
    let mut mode = if signature.is_some() { Mode::Json } else { Mode::Lines };
    if allows_any_order(&text) {
        if let Some(Signature::Function(function)) = signature {
            if let Some(Type::Array(inner)) = function.result() {
                mode = Mode::JsonUnordered;
                notes.add("the statement allows any order, so the result's items are compared in any order");
                if matches!(**inner, Type::Array(_)) {
                    notes.add("if the order within each item is free too, set compare = \"json-unordered-deep\"");
                }
            }
        } else {
            // Which part of the output is free cannot be told, and a loose comparison would pass wrong answers.
            notes.add("the statement allows any order, but order is compared; set `compare` or `checker` to allow it");
        }
    }
    let several = regex!(
        r"(?i)(?:print|output|return) any (?:of them|one|such|valid|of the)|any of them (?:will be|is) (?:accepted|considered)|special judge|(?:输出|返回|輸出)(?:其中)?任[意何]一[个种组個種]|どれを出力しても"
    );
    if several.is_match(&text) {
        notes.add("several answers may be right, and only the sample's passes; set `checker` to accept the others");
    }
    if tolerance.is_some() || mode == Mode::JsonUnordered { Some(Comparison { mode, tolerance }) } else { None }
}

/// The wording has to be about the answer: operations that may be done in any order do not count.
fn allows_any_order(text: &str) -> bool {
    regex!(
        r"(?ix) (?:return|print|output|answer)(?:ed|s)?\b(?:[^.,\n]|,\ (?:in|sorted)){0,120}\ (?:any|arbitrary)\ order
        | order\ of\ (?:the\ |your\ )?(?:output|answer|result)[^.\n]{0,60}(?:does\ not|doesn't)\ matter
        | (?:任意|任何)\s*的?[顺順次]序\s*(?:来|排列)?(?:返回|输出|輸出|回傳|组织)
        | (?:答案|结果|返回|输出)[^。,\n]{0,20}(?:任意|任何)\s*[顺順]序
        | 不考[虑慮](?:答案|输出结果)[^。\n]{0,6}[顺順]序 | 输出的顺序[^。\n]{0,16}不重要"
    )
    .is_match(text)
}

/// The bound beside a word for error. A copy flattens 10⁻⁶ to `10-6`, or breaks it over lines.
fn tolerance(text: &str) -> Option<f64> {
    let cue = regex!(
        r"(?i)(?:absolute|relative) (?:error|difference|precision)|answers? within|within [^\n]{1,16} of the (?:actual|correct|true)|误差|誤差|相差"
    );
    let bound = regex!(r"(?:10\s*\^?\s*[{(]?\s*|1(?:\.0)?[eE])-\s*0?(1[0-5]|[1-9])|(0\.0+[15])");
    cue.find_iter(text).take(20).find_map(|cue| {
        let after = &text[cue.start()..text.floor_char_boundary(cue.end() + 200)];
        let before = &text[text.floor_char_boundary(cue.start().saturating_sub(40))..cue.start()];
        let found = bound.captures(after.split('。').next()?.split(". ").next()?).or_else(|| bound.captures(before))?;
        found.get(1).map_or_else(|| found[2].parse().ok(), |power| format!("1e-{}", power.as_str()).parse().ok())
    })
}
