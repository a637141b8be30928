//! Splits a statement into the parts that concern the input.

use regex::regex;

use super::markup::plain;

#[derive(Default)]
pub struct Statement {
    /// The story, before any other part.
    pub body: String,
    /// The lines of the section on the input.
    pub input: Vec<String>,
    /// The lines of the sections on constraints.
    pub constraints: Vec<String>,
    /// Lines under `Note` or `提示`, which may hold constraints among much else.
    pub notes: Vec<String>,
    /// No power is written as one, so `105` may be what is left of 10^5.
    pub is_flattened: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Body,
    Input,
    Constraints,
    Notes,
    Samples,
    Other,
}

/// The section that a line starts, and the rest of the line.
fn heading(line: &str) -> Option<(Section, &str)> {
    if let Some(rest) = line.trim_start_matches(['#', ' ']).strip_prefix("数据范围 ") {
        return Some((Section::Constraints, rest));
    }
    let label = regex!(r"^[#\s【\[>*=-]*([^:】\]]{1,40}?)[\s#*=-]*(?:[:】\]][\s:*]*(.*))?$").captures(line)?;
    let (name, rest) = (label[1].to_lowercase(), label.get(2).map_or("", |rest| rest.as_str()));
    let section = if pattern!(
        r"^(the )?input( format| specification| description| data)?$|^输入(格式|描述|说明|形式|要求)?$|",
        r"^入力$"
    )
    .is_match(&name)
    {
        Section::Input
    } else if pattern!(
        r"^(constraints?|limits)$|^(数据|取值).{0,8}(范围|规模|约定|限制|说明)|^(限制|约束)(条件)?$|^制約$|",
        r"范围$"
    )
    .is_match(&name)
    {
        Section::Constraints
    } else if regex!(r"^(notes?|hints?)$|^(提示|说明|注意|备注|注|/)+$").is_match(&name) {
        Section::Notes
    } else if pattern!(r"^(sample|example)s?\b.{0,12}$|^(输入|输出){0,2}(样例|示例|例子|范例)|^[入出]力例|^输[入出] ?#")
        .is_match(&name)
    {
        Section::Samples
    } else if pattern!(
        r"^((the )?output|follow[- ]?up|solutions?|code|source|explanation)\b.{0,14}$|",
        r"^(输出|出力|进阶|题解|解法|思路|解题|代码|分析)"
    )
    .is_match(&name)
    {
        Section::Other
    } else {
        return None;
    };
    let is_sentence = label.get(2).is_none() && name.contains(['。', ',', '<']);
    (!is_sentence).then_some((section, rest))
}

impl Statement {
    pub fn read(text: &str, is_function: bool) -> Statement {
        let text = plain(text);
        let mut statement = Statement::default();
        let (mut section, mut is_fenced, mut has_samples) = (Section::Body, false, false);
        for mut line in text.lines() {
            if line.trim_start().starts_with("~~~") {
                is_fenced = !is_fenced;
                continue;
            }
            if let Some((next, rest)) = heading(line).filter(|_| !is_fenced) {
                let is_sample = next == Section::Input && (is_function || !statement.input.is_empty());
                section = match next {
                    _ if is_sample => Section::Samples,
                    Section::Notes if is_function && has_samples => Section::Constraints,
                    Section::Notes if is_function => Section::Body,
                    _ => next,
                };
                has_samples |= section == Section::Samples;
                line = rest;
            } else if line.starts_with('#') && !is_fenced && (has_samples || section != Section::Body) {
                let goes_on = section == Section::Notes && regex!("样例|数据|规模|约定|说明|解释").is_match(line);
                section = if goes_on { Section::Notes } else { Section::Other };
            }
            let line = regex!(r"^\s*(?:(?:[-*+•·]|[0-9]{1,2}[.)、])\s+|[>•]\s*)*").replace(line, "").trim().to_owned();
            match section {
                _ if line.is_empty() || (is_fenced && section != Section::Input) => {}
                Section::Body => statement.body += &format!("{line}\n"),
                // After an example, only sentences tell the section on the input from a sample's.
                Section::Input if has_samples && statement.input.is_empty() && (is_fenced || line.len() < 20) => {
                    section = Section::Samples
                }
                Section::Input => statement.input.push(line),
                Section::Constraints => statement.constraints.push(line),
                Section::Notes => statement.notes.push(line),
                Section::Samples | Section::Other => {}
            }
        }
        let stated = [&statement.constraints[..], &statement.input, &statement.notes].concat().join("\n");
        let stated = if stated.contains('<') { &stated } else { &statement.body };
        Statement { is_flattened: !regex!(r"10 ?\^|2 ?\^|[0-9]e[0-9]|00000").is_match(stated), ..statement }
    }

    pub fn whole(&self) -> String {
        [&self.constraints[..], &self.input, &self.notes].concat().join("\n") + "\n" + &self.body
    }
}

/// A line break ends a sentence only where it does not look like wrapping.
pub fn sentences(text: &str) -> Vec<String> {
    let unwrapped = regex!(r"([a-z,]) *\n([a-z(])").replace_all(text, "$1 $2");
    let split = regex!(r"([^.]{2}\.)(?:\s+|$)|(。)|;\s*(对于)").replace_all(&unwrapped, "$1$2\n$3");
    split.lines().map(str::trim).filter(|sentence| !sentence.is_empty()).map(str::to_owned).collect()
}
