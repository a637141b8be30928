//! What the section on the input says of each line: from a format block as AtCoder's, or from prose.

mod format;
mod prose;

use regex::regex;

use self::format::format_lines;
use self::prose::prose_lines;
pub use self::prose::query_names;
use super::shape::key;
use super::statement::Statement;

#[derive(Default)]
pub struct Hints {
    pub lines: Vec<Hint>,
    pub has_tests: bool,
    /// The first number says how many test cases there are.
    pub counts_tests: bool,
    /// The whole section.
    pub text: String,
    pub has_closing: bool,
}

/// One line, or one run of like lines.
#[derive(Clone, Debug, Default)]
pub struct Hint {
    pub lines: Option<Size>,
    /// How many words or letters the line has, when a name says so.
    pub width: Option<Size>,
    /// The same, when it is a fixed number.
    pub words: Option<usize>,
    pub names: Vec<String>,
    pub text: String,
    /// Its words are said to be numbers, and not strings.
    pub is_numeric: bool,
}

/// `times * name + plus`.
#[derive(Clone, Debug, PartialEq)]
pub struct Size {
    pub name: String,
    pub times: i128,
    pub plus: i128,
}

impl Hint {
    /// Whether the line may hold a count and then so many items.
    pub fn lists_its_own(&self) -> bool {
        self.width.as_ref().is_some_and(|width| self.names.contains(&width.name))
            || regex!("(?i)followed by|then|接着|然后|随后|后面").is_match(&self.text)
    }

    pub fn is_definite(&self) -> bool {
        self.width.is_some() || self.words.is_some() || self.lines.is_some()
    }
}

/// The size that ends `text`.
fn size(text: &str) -> Option<Size> {
    let found =
        regex!(r"(?-u:\b)(?:(2) ?\*? ?)?([A-Za-z](?:_?[0-9a-z])?) ?(?:([-+]) ?([0-9]))?[ )}]*$").captures(text)?;
    let plus: i128 = found.get(4).map_or("0", |digit| digit.as_str()).parse().ok()?;
    let plus = if found.get(3).is_some_and(|sign| sign.as_str() == "-") { -plus } else { plus };
    let is_word = found[2].len() == 2 && !found[2].ends_with(['i', '1', '2']);
    (!is_word).then(|| Size { name: base(&found[2]), times: if found.get(1).is_some() { 2 } else { 1 }, plus })
}

/// The name of a list, for that of an item.
fn base(name: &str) -> String {
    let item = regex!(r"^([A-Za-z]+)(?:_\{.*|_(?:[ijkmnqxN]|ij|i[0-9])$|\[.*)|^([A-Za-z])(?:ij|i|j)$").captures(name);
    key(item.and_then(|found| found.get(1).or(found.get(2))).map_or(name, |base| base.as_str()))
}

pub fn read(statement: &Statement) -> Hints {
    let text = statement.input.join("\n");
    let count = pattern!(
        r"(?i)number of (?:test|case|data ?set|scenario)|\b[a-z] (?:test ?cases|cases|testdata|data ?sets)|",
        r"case_|组数[^据]|[a-z] ?[组个](?:测试)?(?:数据|用例|样例|实例)|[a-z] ?组|多少组"
    );
    let tests = pattern!(
        r"(?i)test ?cases|(?:each|every) (?:test|case|data ?set)|multiple tests|end of file|\bEOF\b|多组|",
        r"多行|若干[组行测]|测试(?:用例|实例)|多实例|每组"
    );
    let closing =
        pattern!(r"(?i)terminat|end of (?:the )?input|ends? with|last (?:test )?case is followed|结 ?束|结尾|终止");
    let format = format_lines(&statement.input);
    let lines = if format.is_empty() { prose_lines(&text.replace('\n', " "), &statement.whole()) } else { format };
    let counts_tests = count.is_match(&text) && !regex!("组数不?超过").is_match(&text);
    Hints {
        lines,
        has_tests: counts_tests || tests.is_match(&text),
        counts_tests,
        has_closing: closing.is_match(&text),
        text,
    }
}
