//! Small text tools that messages and orderings share.

use std::cmp::Ordering;

/// Orders names as people count: `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&byte| byte == b'0').count()..], rest)
    }
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let (Some(l), Some(r)) = (left.first(), right.first()) {
        let order = if l.is_ascii_digit() && r.is_ascii_digit() {
            let (m, n);
            ((m, left), (n, right)) = (number(left), number(right));
            m.len().cmp(&n.len()).then(m.cmp(n))
        } else {
            (left, right) = (&left[1..], &right[1..]);
            l.cmp(r)
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 200).to_lowercase();
    let mut best = None;
    for candidate in candidates {
        let lower = candidate.to_lowercase();
        let least = if word.len() >= 3 && lower.contains(&word) { 0.6 } else { 0.0 };
        let score = strsim::normalized_damerau_levenshtein(&word, &lower).max(least);
        if score >= 0.5 && best.is_none_or(|(highest, _)| score > highest) {
            best = Some((score, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// The next step after a mistyped name: the nearest one, or else the choices.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 24;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(word, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => "there are none to choose from".to_owned(),
        None if candidates.len() > SHOWN => format!("choose from {}, ...", candidates[..SHOWN].join(", ")),
        None => format!("choose from {}", candidates.join(", ")),
    }
}

/// The one of `choices` that is called `name`, or a message with the nearest name.
pub fn by_name<'a, T: Copy + Into<&'a str>>(name: &str, noun: &str, choices: &[T]) -> Result<T, String> {
    let unknown = || format!("`{name}` is not a {noun}; {}", suggest(name, choices.iter().map(|&it| it.into())));
    choices.iter().copied().find(|&choice| choice.into() == name).ok_or_else(unknown)
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most `most` of `items`, and then how many more there are.
pub fn first_few(items: &[String], most: usize) -> Vec<String> {
    let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    items.iter().take(most).cloned().chain(more).collect()
}

/// At most `most` characters of `text`, with a mark where it was cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `word` as one argument of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:=+,@".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["10", "a2", "2", "a10", "01", "1", "a"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["01", "1", "2", "10", "a", "a2", "a10"]);
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("time_limt", ["title", "time_limit"]), Some("time_limit"));
        assert_eq!(nearest("zebra", ["title", "time_limit"]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_natural_order_is_total(mut names in prop::collection::vec("[0-2a/.-]{0,5}", 0..12)) {
            names.sort_by(|a, b| natural_order(a, b));
            for (index, a) in names.iter().enumerate() {
                for b in &names[index..] {
                    let due = if a == b { Ordering::Equal } else { Ordering::Less };
                    prop_assert_eq!((natural_order(a, b), natural_order(b, a)), (due, due.reverse()));
                }
            }
        }

        #[test]
        #[cfg(unix)]
        fn a_shell_reads_a_quoted_word_back(word in "[ -~密\\n]{0,12}") {
            prop_assert_eq!(shlex::split(&format!("x {}", shell_word(&word))), Some(vec!["x".to_owned(), word]));
        }
    }
}
