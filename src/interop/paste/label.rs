//! Recognising the lines that head a sample or end one.

use regex::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Input,
    Output,
    /// An input's and an output's label side by side.
    Both,
    /// `Example 1`, `输入输出样例`.
    Example,
    /// `Description`, `输入格式`: what comes before a problem's samples.
    Statement,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub kind: Kind,
    /// It can only be a sample's, as `Sample Input` is. A bare `Input` may head the description of the format.
    pub explicit: bool,
    pub number: Option<u32>,
    /// What follows on the same line.
    pub rest: &'a str,
}

// Words are in lower case and without blanks.
const INPUT: &str = "input 输入 輸入 入力 입력 входныеданные";
const OUTPUT: &str =
    "output 输出 輸出 出力 출력 выходныеданные 返回值 返回 expectedoutput 期望输出 预期输出 所求解集为 asolutionsetis";
const SAMPLE: &str = "sample samples example examples sampletests sampletest 样例 樣例 示例 范例 範例 例子 例 实例 用例 \
    测试样例 测试用例 예제 пример примеры";
const BOTH: &str = "输入输出 輸入輸出 入出力 inputoutput inputandoutput";
const STATEMENT: &str = "description problemdescription problemstatement statement problem question inputformat \
    inputspecification inputdescription 問題文 題意 题意 题目 題目 题目描述 題目描述 问题描述 問題描述 题目背景 题目大意 题目内容 题目详情 题目要求 题面 描述 \
    输入格式 輸入格式 输入描述 輸入描述 输入形式 输入说明 輸入說明 输入要求";
const OTHER: &str = "explanation explanations explaination note notes hint hints constraints constraint source author \
    recommend followup solution solutions code analysis approach scoring score subtasks limitation interaction \
    outputformat outputspecification outputdescription submit tags related discussion примечание 힌트 制約 配点 注記 解説 提示 提示信息 说明提示 \
    备注 備註 来源 來源 进阶 進階 注意 注 限制 约束 输出格式 輸出格式 输出描述 輸出描述 输出形式 输出要求 总结 總結 标签 算法标签 解答 \
    答案 代码长度限制 来源分类 方法 算法 子任务 intuition complexity implementation method";
const OTHER_STARTS: &str = "explanationfor explanationof sampleexplanation 数据范围 数据规模 數據範圍 資料範圍 评测用例规模 \
    版权声明 时间复杂度 空间复杂度";
const OTHER_ENDS: &str = "解释 解釋 说明 說明 思路 代码 代碼 程式碼 题解 題解 分析 解析 解法 代码实现 代码如下";
const BUTTONS: &str = "copy copied copycode 复制 複製 コピー 복사 скопировать 运行 复制代码 登录后复制 ai写代码 复制成功 \
    结尾无空行 展开 收起 自测";

fn is_listed(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether the line is only the caption of a button beside a sample.
pub fn is_button(line: &str) -> bool {
    let line = line.trim();
    // In lower case it is more likely a word of the sample.
    line.len() < 30 && !line.starts_with('c') && is_listed(BUTTONS, &line.to_lowercase().replace(' ', ""))
}

impl Label<'_> {
    pub const OTHER: Label<'static> = Label { kind: Kind::Other, explicit: false, number: None, rest: "" };

    pub fn of(line: &str) -> Option<Label<'_>> {
        // Most lines of a long sample are numbers.
        if !line.chars().take(200).any(char::is_alphabetic) {
            return None;
        }
        let opening =
            regex!(r"^(?:[\s#>*_+■●◆【\[-]|</?(?:b|strong|p|font|span|h\d)\b[^>]*>|[0-9一二三四五六][.、] ?)*");
        let (decoration, text) = line.split_at(opening.find(line).map_or(0, |found| found.end()));
        let button = regex!(r"\[([^\[\]]*)\]\(.*\)\s*$").captures(text).filter(|link| is_button(&link[1]));
        let text = &text[..text.len() - button.map_or(0, |link| link[0].len())];
        let end = text.char_indices().take(80).find(|(_, c)| matches!(c, ':' | '：' | '】'));
        let bold =
            regex!(r"^([^*:：]{2,20})\*\* +([^\s:：*(（#].*)").captures(text).filter(|_| decoration.contains("**"));
        let (head, rest) = end.map_or((text, ""), |(at, mark)| (&text[..at], &text[at + mark.len_utf8()..]));
        let (head, rest) = match bold.and_then(|found| found.get(1).zip(found.get(2))) {
            Some((head, rest)) if !regex!(r"^[0-9]+ ?[:：]").is_match(rest.as_str()) => (head.as_str(), rest.as_str()),
            _ => (head, rest),
        };
        if head.len() > 120 {
            return None;
        }
        let head = regex!(r"</?[a-z][^>]*>|\((?:file |stdin|stdout)[^)]*\)|(?: \(|（)[^0-9()（）][^()（）]{2,}[)）]")
            .replace_all(head, "");
        if !head.chars().all(|c| c.is_alphanumeric() || " \t#*_[]()（）/.、-\\".contains(c)) {
            return None;
        }
        let (word, numbers) = word_and_numbers(&head);
        let (kind, explicit) = kind_of(&word).or_else(|| kind_in_two_languages(&word))?;
        // `input 5` and `code` are likelier to be lines of a sample.
        let is_plain = head.is_ascii() && end.is_none() && !line.contains(['#', '*']);
        let is_lower = head.starts_with(|c: char| c.is_ascii_lowercase());
        let is_upper = !head.contains(|c: char| c.is_ascii_lowercase());
        let is_command = !explicit && kind != Kind::Both && !numbers.is_empty();
        let is_doubtful = (is_lower && matches!(kind, Kind::Other | Kind::Statement))
            || (is_command && (is_lower || (is_upper && kind != Kind::Example)));
        if (is_plain && is_doubtful) || (numbers.len() > 1 && kind != Kind::Both) {
            return None;
        }
        let mut rest = regex!(r"^(?:\s*</[a-z0-9]+>|[:：])*").splitn(rest, 2).last().unwrap_or(rest).trim();
        if decoration.contains("**") && !head.contains("**") {
            rest = rest.strip_prefix("**").or(rest.strip_suffix("**")).unwrap_or(rest).trim();
        }
        // `Problem 3: Sum` and `497.成绩分析` are titles.
        if numbers.first().is_some_and(|&number| kind == Kind::Statement || (kind == Kind::Other && number >= 20)) {
            return None;
        }
        let number = numbers.first().copied();
        let explicit = explicit || number.is_some();
        Some(Label { kind, explicit, number, rest: if is_button(rest) { "" } else { rest } })
    }

    pub fn heads_data(&self) -> bool {
        matches!(self.kind, Kind::Input | Kind::Output | Kind::Both)
    }
}

fn word_and_numbers(head: &str) -> (String, Vec<u32>) {
    let chinese = |c: char| (1..).zip("一二三四五六七八九".chars()).find(|pair| pair.1 == c).map(|pair| pair.0);
    let digit = |c: char| super::value::ascii(c).to_digit(10).or_else(|| chinese(c));
    let numbers = head.split(|c| digit(c).is_none()).filter(|digits| !digits.is_empty());
    let numbers = numbers.map(|digits| digits.chars().filter_map(digit).fold(0, |sum, next| sum % 100_000 * 10 + next));
    let mut word = head.to_lowercase().replace(|c: char| !c.is_alphabetic() || digit(c).is_some(), "");
    while let Some(bare) = BUTTONS.split(' ').find_map(|button| word.strip_suffix(button)) {
        word.truncate(bare.len());
    }
    (word, numbers.collect())
}

/// `样例输入 Sample Input`.
fn kind_in_two_languages(word: &str) -> Option<(Kind, bool)> {
    let starts_in_english = word.chars().next()?.is_ascii();
    let (first, second) = word.split_at(word.find(|c: char| c.is_ascii() != starts_in_english)?);
    let (first, second) = (kind_of(first)?, kind_of(second)?);
    (first.0 == second.0).then_some((first.0, first.1 || second.1))
}

fn kind_of(word: &str) -> Option<(Kind, bool)> {
    let is_sample_of = |sides: &str, word: &str| {
        let other_half = |side: &str| word.strip_prefix(side).or(word.strip_suffix(side));
        sides.split(' ').filter_map(other_half).any(|half| is_listed(SAMPLE, half) || is_listed("数据 测试", half))
    };
    let names = |sides, word: &str| is_listed(sides, word.trim_start_matches("standard")) || is_sample_of(sides, word);
    let is_pair = || word.char_indices().any(|(at, _)| names(INPUT, &word[..at]) && names(OUTPUT, &word[at..]));
    let starts_other = || OTHER_STARTS.split(' ').any(|start| word.starts_with(start));
    let ends_other = || word.chars().count() <= 10 && OTHER_ENDS.split(' ').any(|end| word.ends_with(end));
    Some(match word {
        "" => return None,
        "输入数据" => (Kind::Input, false),
        "输出数据" => (Kind::Output, false),
        "outputforsampleinput" | "outputforthesampleinput" => (Kind::Output, true),
        _ if is_listed(INPUT, word) => (Kind::Input, false),
        _ if is_listed(OUTPUT, word) => (Kind::Output, false),
        _ if is_listed(SAMPLE, word) || is_sample_of(BOTH, word) => (Kind::Example, false),
        _ if is_sample_of(INPUT, word) => (Kind::Input, true),
        _ if is_sample_of(OUTPUT, word) => (Kind::Output, true),
        _ if is_listed(STATEMENT, word) => (Kind::Statement, false),
        _ if is_listed(OTHER, word) || starts_other() || ends_other() => (Kind::Other, false),
        _ if word.len() < 40 && is_pair() => (Kind::Both, false),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_read_through_their_decoration() {
        for (line, kind, number, rest) in [
            ("### Sample Input 2Copy", Kind::Input, Some(2), ""),
            ("【样例 1 输出】", Kind::Output, Some(1), ""),
            ("输入 #12复制", Kind::Input, Some(12), ""),
            ("**輸入：**s = \"a:b\"", Kind::Input, None, "s = \"a:b\""),
            ("- **Output: 3**", Kind::Output, None, "3"),
            ("<strong>Input:</strong> n = 1", Kind::Input, None, "n = 1"),
            ("SAMPLE OUTPUT (file ride.out):", Kind::Output, None, ""),
            ("範例二：", Kind::Example, Some(2), ""),
            ("Sample Input 3\tSample Output 3", Kind::Both, Some(3), ""),
            ("样例输入 Sample Input", Kind::Input, None, ""),
            ("### Sample Input 1 (shown below):", Kind::Input, Some(1), ""),
            ("样例解释 #1", Kind::Other, Some(1), ""),
        ] {
            let label = Label::of(line).unwrap_or_else(|| panic!("{line}"));
            assert_eq!((label.kind, label.number, label.rest), (kind, number, rest), "{line}");
        }
    }

    #[test]
    fn data_and_code_are_not_labels() {
        for line in
            ["input 5", "output = []", "code", "Case 1: 3", "输入一个整数", "Input is given below:", "1 2", "#..#"]
        {
            assert_eq!(Label::of(line), None, "{line}");
        }
    }
}
