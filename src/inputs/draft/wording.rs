//! Rewrites the words that statements use for formulas, and tells which words add nothing.

use std::sync::LazyLock;

use regex::{Regex, regex};

/// `NAME` is a name with its indices. The rules are applied in this order.
const PHRASES: [(&str, &str); 27] = [
    (
        concat!(
            r"(?i)\b(?:over|across|for|in|among|of) ?all (?:the )?(?:test ?cases|tests|queries|data ?sets)(?: in ",
            r"(?:a|one|the) (?:single )?(?:test|input))?"
        ),
        "",
    ),
    (
        concat!(
            r"(?i)\(inclusive\)|,? inclusive|\(含\)|",
            r",?\s*\(?for (?:all|any|each|every)(?: valid)?(?: indices)? (?:0 <= )?[ij](?: ?(?:,|and) ?j)?",
            r"(?: ?<=? ?[\w.]+(?: - 1)?| where .*| in .*)?\)?\.?$"
        ),
        "",
    ),
    (r"\((?:[012] ?<=? ?)?[ij](?: ?(?:[,<]|<=|!=) ?[ij])?(?: ?<=? ?[\w -]+)?(?:, ?[01] ?<=? ?j ?<=? ?\w+)?\)", ""),
    (
        concat!(
            r"(?i)(?:the )?(?:total )?number of (?:the )?nodes? in (?:the )?(root[12]?|subRoot|list[12]|l[12])",
            r"(?: tree)?"
        ),
        " $1.length ",
    ),
    (
        concat!(
            r"(?i)(?:the )?(?:total )?number of (?:the )?nodes?(?: in (?:the|each|both)(?: given)?",
            r"(?: binary| linked)? (?:tree|list)s?)?"
        ),
        " Node.length ",
    ),
    (
        r"(?i) for [01] <= [ij](?:, ?j)? <=? [\w.]+| if it is non-?empty|对于(?:所有|任意)(?:有效的)? ?[ij] ?,?都?有?",
        "",
    ),
    (r"(?:每棵)?树中?(?:最多|至多)(?:包含|有) ?([0-9^* ]+)个[节结]点", " Node.length <= $1"),
    (r"\b([01])'s\b", "$1"),
    (r"(root[12]?|subRoot) ?树[上中]的?节点数[量目]?", " $1.length "),
    (r"[节结]点的?(?:总个数|总数|数目|数量|个数|数)", " Node.length "),
    (
        concat!(
            r"(?i)(?:each|every) node's value|",
            r"(?:the )?values? of (?:each|every|all the|the) nodes?(?: in the tree)?|node values?|[节结]点的?值"
        ),
        " Node.val ",
    ),
    (
        r"(?i)(?:the )?(?:total length|sum of (?:the )?lengths) of (?:all )?(?:the )?(?:strings? )?(NAME)",
        " sum($1.length) ",
    ),
    (r"(?i)(?:the )?(?:length|size) of (?:the |each )?(?:string |array )?(NAME)", " $1.length "),
    (r"(NAME) ?的?长度(?:之和|总和|的总和)", " sum($1.length) "),
    (r"(NAME) ?的长度", " $1.length "),
    (r"(?i)(?:the )?(?:sums?|total) of (?:all )?(?:the )?(?:values? (?:of )?)?", " sum "),
    (
        r"(?:所有(?:测试)?(?:用例|数据)?中?的?)? ?(NAME(?: ?\* ?NAME)?) ?中?(?:所有元素)?(?:的总和|之和|的和|总和)",
        " sum $1 ",
    ),
    (
        concat!(
            r"(?i)(?:(?:does|do|will|shall|should) ?(?:not|n't)|won't|not|never) exceed(?:s|ing)?|",
            r"(?:is |are |be )?(?:less than or equal to|(?:no|not) (?:more|greater|larger|longer) than|at most|up to)|",
            r"均?不会?(?:超过|大于|多于)|小于或?等于|至多为|最[多大]为"
        ),
        " <= ",
    ),
    (
        concat!(
            r"(?i)(?:is |are |be )?(?:greater than or equal to|(?:no|not) (?:less|smaller|fewer) than)|",
            r"(?:is|are|be) at least|不[小少]于|大于或?等于|至少为"
        ),
        " >= ",
    ),
    (r"(?i)(?:is |are |be )?(?:strictly )?(?:less|smaller) than|小于", " < "),
    (r"(?i)(?:is |are |be )?(?:strictly )?(?:greater|larger) than|大于", " > "),
    (r"(?i)(?:is|are) not equal to|不等于", " != "),
    (r"(?i)\b(?:is equal to|equals)\b|等于", " == "),
    (r" sum +(NAME) and (?:the sum of | sum )? *(NAME)\b", " sum $1, sum $2"),
    (
        concat!(
            r"( sum[ (] *(?:[|\w.*^ ]*?[\w|]\)?))(?: ",
            r"(?:in|on|for|over|across|among|per|does|do|will|is|are) [^<>=;]*?|[^\x00-\x7f]+)? *<="
        ),
        "$1 <=",
    ),
    (r"\([ij] in ?\[[^\]]*\]\)", ""),
    (r"(?i)(?:absolute values?|magnitude)(?: of)?|by (?:their |its )?absolute value|的?绝对值", " ABS "),
];

pub fn with_formulas(sentence: &str) -> String {
    const NAME: &str = r"(?-u:[A-Za-z]\w*(?:\[\w\])*)";
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        PHRASES
            .iter()
            .filter_map(|(pattern, new)| Some((Regex::new(&pattern.replace("NAME", NAME)).ok()?, *new)))
            .collect()
    });
    RULES.iter().fold(sentence.to_owned(), |text, (pattern, new)| pattern.replace_all(&text, *new).into_owned())
}

/// Whether nothing is left of a constraint but words that join its parts.
pub fn is_filler(rest: &str) -> bool {
    const ENGLISH: &str = "a all also always an and any are array arrays be both by can cell character characters \
        consist consisting consists contain containing contains coordinates each either element elements english entries every \
        following from generated given graph guaranteed has have in input inputs integer integers is it item items its letter \
        letters list made matrix node nodes number numbers of on one only or order pair pairs pairwise point points represent \
        represented representing represents s set string strings such test tests testcases cases that the their there tree tuples \
        valid value values will with word words you may assume to which up composed comprised binary edge edges total \
        character's form forms e i excluding quotes includes include just lower upper case grid where abs does do ids";
    const CHINESE: &str = "的是都均和与及以或者中在内有所每个一只仅由包含组成构为值元素整数字符串母英文组列表树节结点给定输入出保证题目据测试\
        用例生满足且并对于全部范围取要么就不种之间链二叉网格矩阵图棵效合法示单词坐标上里得使被可以假设你将会该这些个体其按照顺序排了文括引号总边两各来自集码表语位置相邻";
    let is_joining = |word: &str| ENGLISH.split(' ').any(|own| own.eq_ignore_ascii_case(word));
    let mut words = regex!(r"[A-Za-z]+|[0-9<>=]|[^\x00-\x7f]").find_iter(rest).map(|word| word.as_str());
    words.all(|word| {
        is_joining(word) || (!word.is_ascii() && (CHINESE.contains(word) || !word.chars().all(char::is_alphabetic)))
    })
}

/// Whether a line under the constraints says nothing about the input.
pub fn is_aside(line: &str) -> bool {
    pattern!(
        r"(?i)\?\s*$|\?\s*\(|^(?:could|can|what if|try|do not|don't|you (?:must|should|may (?:not|only)))\b|",
        r"complexity|O\([1nl]|answers? within|considered correct|accepted|\b(?:true or false|boolean)|",
        r"复杂度|误差|视为正确|^请|same as [0-9]|[此该本]问?题[与和]|true 或 false|^[-=_*#\s<!>]*$|^<!--"
    )
    .is_match(line)
}

/// Whether a sentence of the story promises something about the input.
pub fn is_promise(sentence: &str) -> bool {
    let is_assumed = regex!(r"(?i)you (?:may|can) assume|可以假[设定]").is_match(sentence)
        && regex!(r"(?i)input|solution|answer|valid|exist|always|given|[<=]|输入|答案|解|有效|存在|总是|给定")
            .is_match(sentence);
    let is_demand = regex!("(?:需|需要|必须|请|应)保证").is_match(sentence);
    is_assumed
        || !is_demand
            && pattern!(
                r"(?i)guarant|(?:test ?cases|tests|input) (?:are|is|will be) generated|保证|测试用例(?:满足|生成)"
            )
            .is_match(sentence)
}

#[cfg(test)]
#[test]
fn every_phrase_is_a_valid_pattern() {
    for (pattern, _) in PHRASES {
        Regex::new(pattern).unwrap();
    }
}
