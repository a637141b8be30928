//! Telling a sample's lines from the prose and code that follow them.

use regex::regex;

/// The words of two lines are compared in pairs, so only the first of a long line count.
const WORD_CAP: usize = 64;

pub fn has_cjk(text: &str) -> bool {
    text.chars().any(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(WORD_CAP)
}

pub fn is_sentence(line: &str) -> bool {
    let line = line.trim();
    // Formulas break a copied sentence into short lines, so its first word has to give it away.
    let opens_sentence = regex!(
        r"^(?:The|For|In|If|We|There|Note|This|It|You|Here|When|Since|Let|As|After|Because|Initially|Be)(?:$|,| [a-z$0-9])"
    );
    let common = regex!(r" (?:the|is|are|of|to|and|in|we|so|can|be|with|has|have|that|a|an|for|by) ");
    if has_cjk(line) {
        line.chars().count() >= 6 || line.ends_with(['。', '：', '，', '、'])
    } else {
        line.starts_with("![")
            || words(line).filter(|word| !word.is_ascii()).count() >= 3
            || opens_sentence.is_match(line)
            || (words(line).filter(|word| word.len() > 1).count() >= 4 && common.is_match(line))
    }
}

/// Whether a program, or the end of the comment that holds the problem, starts at this line.
pub fn is_code(line: &str) -> bool {
    regex!(
        r#"(?x)^\s*(?: \#\s*include\s*(?:[<"&]|$) | \#(?:define|pragma)\s | using\ namespace\s | use\ std::
        | package\ [A-Za-z0-9_.]+;?\s*$ | import\ (?:java|sys|math|os|re|io|collections|heapq|bisect|itertools|functools)\b
        | import\ [("] | from\ [a-z_]+\ import\s | (?:public\ )?class\ [A-Z][A-Za-z0-9]*\s*(?:[{:(]|$) | impl\ [A-Z]
        | struct\ [A-Z][A-Za-z]*\s*[;{] | (?:def|fn|func?|function|pub\ fn)\ [A-Za-z_0-9]+\s*\(
        | (?:int|void|signed)\ main\s*\( | (?:const|typedef|int|long|double|char|bool)\ [^\n]*;\s*$
        | [A-Za-z][A-Za-z<>]*[\ *&]+[a-z][A-Za-z0-9_]*\([\ -~]*\)\s*\{\s*$ | public\ [A-Za-z<>\[\]\ ]+\ [a-z]\w*\(
        | [A-Za-z0-9_,\ ]+=\s*(?:list|map|int|input)\( | (?:[A-Za-z0-9_,\ ]+=|for\ |print\()[^\n]*\binput\(
        | while\ True: | (?:var|const|let)\ \w+\ =\ (?:function|require) | (?:\*/|/\*\*?|"""|''')\s*$ )"#
    )
    .is_match(line)
}

/// Whether `line` is commentary, given the `output` so far and the `context` that an output could quote from.
/// `may_adjoin` says that commentary could follow with no blank line before it.
pub fn ends_output(line: &str, output: &[&str], may_adjoin: bool, context: &str) -> bool {
    let recent = || output.iter().rev().take(50).filter(|line| !line.trim().is_empty());
    let is_new_script = has_cjk(line) && !recent().any(|line| has_cjk(line));
    let follows_numbers =
        output.last().is_some_and(|last| last.trim().is_empty()) && recent().all(|line| words(line).next().is_none());
    if !(is_new_script || is_sentence(line) || (follows_numbers && words(line).count() >= 3)) {
        return false;
    }
    let shared = |earlier: &&str| words(line).filter(|word| words(earlier).any(|known| known == *word)).count();
    let is_like_the_rest = recent().any(|earlier| shared(earlier) > 0 && 2 * shared(earlier) >= words(line).count());
    let leads_on = |last: &str| !is_new_script && (!may_adjoin || is_sentence(last) || last.ends_with(':'));
    let continues_text = output.last().map(|last| last.trim()).is_some_and(|last| !last.is_empty() && leads_on(last));
    let is_quoted = || line.trim().chars().count() > 1 && context.contains(line.trim());
    !(is_like_the_rest || continues_text || is_quoted())
}
