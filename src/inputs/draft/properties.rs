//! Reads what a sentence says in words: letters, choices, order, distinctness, graphs, parity and calls.

use itertools::Itertools;
use regex::regex;

use super::clause::Clause;
use super::fact::{Claim, Fact, Trait, graph_claim};
use super::letters::letters_in;
use super::names::references;
use super::shape::{Form, Id, Style};
use super::term::Term;

fn only(id: Id, found: Trait) -> Claim {
    vec![vec![Fact::Has(id, found)]]
}

impl Clause<'_> {
    /// The slots that the sentence names, or else its context.
    fn subjects(&self) -> Vec<Id> {
        let named = self.named_in(&self.rest).iter().filter_map(Term::slot).unique().collect_vec();
        if named.is_empty() { self.context.to_vec() } else { named }
    }

    /// The strings among the subjects. In plain text, digits may be one.
    fn strings(&self) -> Vec<Id> {
        let is_plain = self.shape.style == Style::Plain;
        let may_be_digits = is_plain && regex!("(?i)string|串").is_match(&self.rest);
        let leaves = self.subjects().into_iter().flat_map(|id| self.shape.leaves(id));
        let is_size = |id: Id| self.shape.facts.iter().any(|fact| fact.slots().contains(&id));
        let (texts, others): (Vec<Id>, Vec<Id>) = leaves.partition(|&id| self.shape[id].form == Form::Text);
        let digits =
            others.into_iter().filter(|&id| may_be_digits && self.shape[id].form == Form::Number && !is_size(id));
        if texts.is_empty() { digits.take(2).collect() } else { texts }
    }

    /// The lists that the subjects are, or are items of.
    fn lists(&self) -> Vec<Id> {
        let list = |id: Id| match self.shape[id].form {
            Form::List | Form::Tree => Some(id),
            _ => self.shape.lists_around(id).first().copied(),
        };
        self.subjects()
            .into_iter()
            .filter(|&id| self.shape[id].form != Form::Length)
            .filter_map(list)
            .unique()
            .collect()
    }

    /// Adds the claims, or puts back a mark of what was cut if there are none.
    fn claim(&mut self, claims: Vec<Claim>) {
        if claims.is_empty() {
            self.rest += " < ";
        }
        self.claims.extend(claims);
    }

    pub fn read_properties(&mut self) {
        let denial = regex!(
            r"(?i)not necessarily|(?:may|might|can|could) (?:be|contain|have) (?:multiple|duplicate|repeated|self|leading|equal)|not guaranteed|不一定|不保证|可能"
        );
        if denial.is_match(&self.rest) {
            // It widens nothing that a draft would otherwise draw wrongly.
            self.rest.clear();
            return;
        }
        self.read_graph();
        self.read_spelling();
        self.read_order();
        self.read_parity();
        self.read_membership();
    }

    /// Reads what is said of a class's calls, before its numbers are taken for bounds.
    pub fn read_calls(&mut self) {
        let Style::Class(methods) = &self.shape.style else { return };
        let named = references(&self.rest).into_iter().filter(|(_, name)| methods.iter().any(|own| own == name));
        let named = named.map(|(_, name)| name.to_owned()).collect_vec();
        let is_about_calls = regex!(r"(?i)\bcall|operations|调用|操作|次").is_match(&self.rest);
        let count = regex!(r"(?:<=|最多|至多)[^0-9]*?((?:[0-9][0-9*^ e]*)?(?:[0-9]|\b[mn]\b(?:\^?2)?))");
        if regex!(r"(?i)non-?empty|not (?:be )?empty|(?:are|be) valid|at least one (?:element|number|item|value)|非空|不为空|是有效的|都有效|至少有一个").is_match(&self.rest) && is_about_calls {
            self.claims.push(vec![vec![Fact::NeverEmpty(named)]]);
            self.rest.clear();
        } else if let Some(found) = regex!(r"(?i)(strictly |严格)?(?:increasing|non-decreasing|chronological|递增|时间顺序)").captures(&self.rest) {
            let rise = Trait::Rising(found.get(1).is_some().into());
            let numbers = self.named_in(&self.rest).iter().filter_map(Term::slot).filter(|&id| self.shape[id].form == Form::Number).collect_vec();
            if let Some(&id) = numbers.iter().find(|&&id| self.shape[id].name != "calls") {
                self.claims.push(only(id, rise));
                self.rest.clear();
            }
        } else if let Some(found) = count.captures(&self.rest).filter(|_| is_about_calls && !regex!(r"<=.*<=").is_match(&self.rest)) {
            self.rest = format!("1 <= calls <= {}", &found[1]);
        } else if is_about_calls && regex!(r"(?i)at least (?:one call|once)|至少.*一次").is_match(&self.rest) {
            self.rest += " < ";
        }
    }

    fn read_graph(&mut self) {
        let has_edges = |list: &Id| self.shape.edge_fields(*list).is_some();
        let named = self.lists().into_iter().find(has_edges);
        let Some(list) = named.or_else(|| self.shape.tops().find(has_edges)) else { return };
        let is_tree =
            self.cut(regex!(r"(?i)\b(?:an?|the|valid|undirected|rooted) tree\b|一[棵个颗][^,。]{0,8}树|[的是为成]树"));
        let patterns = [
            ("acyclic", regex!(r"(?i)directed (?:and )?acyclic|acyclic|\bDAG\b|有向 ?且? ?无环")),
            (
                "connected",
                regex!(
                    r"(?i)\b(?:is|be|an?|simple|undirected,?) connected(?: (?:undirected|simple|graph|weighted)|\.|,|$| and)|at least one path between (?:any|every|each)(?: two| pair of)? \w+|(?:reach|get to|travel to) (?:every|any|each)\b.*|(?:route|path)\b.* between (?:any|every|each)\b.*|是连通的?|连通图|任意两个?[^,。]{0,4}之间(?:至少存在一条路径|都?可以?互相到达)"
                ),
            ),
            (
                "simple",
                regex!(
                    r"(?i)\bsimple\b|no (?:self[- ]?loops? (?:or|and) )?(?:repeated|duplicated?|multiple|parallel|multi-?) ?(?:edges|connections|roads)|(?:<=|at most) +(?:one|1) (?:\w+ )?(?:edge|road|connection) between (?:any|every|each|the same)(?: two| pair of)? \w+|(?:没有|不会有|不存在|不含|无)(?:自环[和与或、]?)?重复?的?(?:边|连接)|(?:任意两个?[^,。]{0,4})?之间(?:最多|至多)只?(?:有|存在)一条(?:边|道路)|distinct pairs of (?:cities|vertices|nodes)|简单(?:无向)?图"
                ),
            ),
        ];
        let mut properties =
            patterns.into_iter().filter(|(_, pattern)| self.cut(pattern)).map(|(name, _)| name).collect_vec();
        if self.cut(regex!(r"(?i)no self[- ]?(?:loops?|edges)|(?:没有|不存在|不含|无|[和与或])自环")) {
            properties.push("simple");
        }
        if is_tree {
            self.cut(regex!(r"(?i)undirected|无向"));
            properties = vec!["tree"];
        }
        self.claims.extend(properties.into_iter().map(|property| graph_claim(list, property)));
    }

    /// Reads what is said of strings, and lists of the values that a number may have.
    fn read_spelling(&mut self) {
        let strings = self.strings();
        let has = |found: Trait| strings.iter().map(|&id| only(id, found.clone())).collect_vec();
        if self.cut(regex!(r"(?i)(?:no|not|n't|cannot|without)\b[a-z ]{0,16}leading (?:zero(?:e?s)?|0'?s?)(?:,? except[^.,]*)?|first digit[^.,]* is not (?:zero|0)|(?:不包?含有?|没有)(?:任何)?前[导缀置] ?[零0](?:,? ?除[^,。]*)?|除[^,。]*[外,]+(?:[^,。]*)(?:不包?含有?|没有)(?:任何)?前导 ?[零0]")) && !strings.is_empty() {
            self.claim(has(Trait::NoLeadingZero));
        }
        let spacing = regex!(
            r"(?i)(?:separated by|there is)(?: only| exactly)? (?:a single|one|a|single) spaces?(?: between(?: consecutive| 2| two)? words)?|(?:no|not|n't)\b[a-z ]{0,16}leading (?:or|and) trailing spaces?|(?:no|not contain) (?:two )?consecutive spaces|not (?:begin|start) or end with a space|(?:连续)?(?:单词)?(?:之间)?[都用由以有]*只?有?(?:单个|一个|单一)空格(?:隔开|分隔|分开)?|不[含包存]..?前导[和或与](?:者)?(?:尾随|后缀|后置)空格|不会?以空格开头或结尾|开头和结尾都?没有空格"
        );
        if self.shape.style != Style::Plain && self.cut(spacing) {
            self.claim(has(Trait::Words));
        }
        let once = regex!(r#"(?i)(?:exactly|only) one|(?:恰好|只|仅)(?:有|包含)一个"#);
        if once.is_match(&self.rest) && regex!(r#"['"].['"]"#).is_match(&self.rest) {
            let letters = regex!(r#"['"](.)['"]"#)
                .captures_iter(&self.rest)
                .filter_map(|found| found[1].chars().next())
                .collect_vec();
            let holders = strings.iter().map(|&id| self.shape.top(id)).take(1).cartesian_product(letters);
            let claims = holders.map(|(id, letter)| only(id, Trait::Once(letter))).collect();
            self.cut(once);
            self.cut(regex!(r#"['"].['"]"#));
            return self.claim(claims);
        }
        let verb = regex!(
            r"(?i)consist|contain|compos|made (?:up )?of|includ|\b(?:is|are|be|of|in)\b|==?|由|包[含括]|含|[是为]|来自"
        );
        let Some(verb) = verb
            .find(&self.rest)
            .filter(|_| !regex!(r"(?i)\bnot\b|\bno\b|least|<=|不[含包会能]|没有|至少|最多").is_match(&self.rest))
        else {
            return;
        };
        let (before, after) = self.rest.split_at(verb.start());
        let before = before.to_owned();
        let named = self.named_in(&before).iter().filter_map(Term::slot).collect_vec();
        if strings.is_empty() {
            let listed = regex!(
                r"(?i)(?:-?[0-9]+\b ?(?:,|、|or|and|或者?|和|要么是|就是|, ?or|, ?and|,要么是) ?)+-?[0-9]+(?-u:\b)"
            );
            let Some(found) = listed.find(after).filter(|found| !after[found.end()..].starts_with(['^', '*', ']']))
            else {
                return;
            };
            if regex!(r"(?i)between|\[ ?$|介于").is_match(&after[..found.start()]) {
                return;
            }
            let numbers: Vec<i128> = regex!("-?[0-9]+")
                .find_iter(found.as_str())
                .filter_map(|own| own.as_str().parse().ok())
                .sorted()
                .dedup()
                .collect();
            let subjects = if named.is_empty() { self.subjects() } else { named };
            self.rest = format!("{before}{}", listed.replace(after, " "));
            let claims =
                subjects.into_iter().flat_map(|id| self.shape.leaves(id)).map(|id| one_of(id, &numbers)).collect();
            return self.claim(claims);
        }
        let words = regex!(r#""([^"]+)""#).captures_iter(after).map(|found| found[1].to_owned()).collect_vec();
        let unnamed = regex!(r"(?i)(?:of length|长度为) ?\w+").replace_all(after, " ");
        let (letters, rest) = letters_in(&unnamed, &|name| !self.shape.resolve(name).is_empty());
        if letters.is_empty() {
            return;
        }
        let is_choice = words.len() > 1 && words.iter().any(|word| word.len() > 1);
        let strings = strings
            .into_iter()
            .filter(|&id| named.is_empty() || named.iter().any(|&own| self.shape.path(id).contains(&own)));
        for id in strings.collect_vec() {
            let found = if is_choice { Trait::OneOf(words.clone()) } else { Trait::Letters(letters.clone()) };
            // Statements forget the spaces between words.
            let spaced = Trait::Letters([&letters[..], &[' ']].concat());
            self.claims.push([found, spaced].map(|own| vec![Fact::Has(id, own), Fact::Has(id, Trait::Text)]).to_vec());
        }
        self.rest = before + &regex!("[一两三四五六]种").replace(&rest, " ");
    }

    fn read_order(&mut self) {
        let lists = self.lists();
        if self.cut(regex!(r"(?i)binary search trees?|\bBST\b|二叉(?:搜索|查找)树")) {
            let trees = self.shape.tops().filter(|&id| self.shape[id].form == Form::Tree);
            let order = |id: Id| vec![Fact::Has(id, Trait::Sorted), Fact::Has(id, Trait::Distinct(None))];
            self.claims.extend(trees.map(|id| vec![order(id), order(id)[..1].to_vec()]));
        }
        if !regex!(r"(?i)permutation of [a-z]{2,}[0-9]|是 ?[a-z]\w+ ?的").is_match(&self.rest)
            && !lists.is_empty()
            && self.cut(regex!(r"(?i)permutations?|[的个是全] ?排列"))
        {
            self.cut(regex!(r"[(\[] ?[01] ?,[^)\]]*[)\]]"));
            self.claim(lists.iter().map(|&id| only(id, Trait::Permutation)).collect());
        }
        let is_falling =
            regex!(r"(?i)[^-n]decreasing|descending|non-?increasing|降序|非递增|[^非]递减").is_match(&self.rest);
        let is_strict = regex!("(?i)strictly|严格").is_match(&self.rest);
        let rising = regex!(
            r"(?i)(?:strictly )?(?:sorted|ascending|increasing|non-?decreasing)|(?:严格)? ?(?:非递减|非降序?|不下降|升序|递增|有序|从小到大|已排序|排好序)"
        );
        if !is_falling && self.cut(rising) {
            self.cut(regex!(r"排[序列]|(?i)sorted"));
            let distinct = |id: Id| is_strict.then_some(Fact::Has(id, Trait::Distinct(None)));
            let claims =
                lists.iter().map(|&id| vec![[Fact::Has(id, Trait::Sorted)].into_iter().chain(distinct(id)).collect()]);
            self.claim(claims.collect());
        }
        let differing = regex!(
            r"(?i)distinct|unique|different|no (?:two \w+ (?:are (?:the same|equal)|coincide)|duplicates?(?: \w+)?|repeated \w+)|(?:not|n't) contain (?:any )?duplicates?|[互各两]*[不异]相[同等]|互异|[各均都]?不同|唯一|独一无二|(?:不含|没有|不存在|不包含|无|不)重复(?:的?[点值]|元素)?"
        );
        let subjects = self.subjects();
        if !regex!(r"(?i)least|<=|至少|最多|answer|solution|答案").is_match(&self.rest) && self.cut(differing) {
            let claims = self.distinct(&subjects);
            self.claim(claims);
        }
    }

    fn distinct(&self, subjects: &[Id]) -> Vec<Claim> {
        let shape = self.shape;
        let is_single =
            |id: &Id| shape.depth(*id) == 0 && shape[*id].parts.is_empty() && shape[*id].form != Form::Length;
        let is_about_letters = regex!("(?i)letters|characters|字符|字母").is_match(&self.rest);
        if subjects.iter().all(is_single) {
            if subjects.len() == 1 || is_about_letters {
                return subjects.iter().map(|&id| only(id, Trait::Distinct(None))).collect();
            }
            let pairs = subjects.iter().array_combinations();
            return pairs.map(|[&a, &b]| vec![vec![Fact::Unequal(Term::Slot(a), Term::Slot(b))]]).collect();
        }
        let is_about_rows = regex!("(?i)pairs|points|rows|arrays|对|点|行").is_match(&self.rest);
        let claim = |list: Id| -> Claim {
            let fields =
                shape[list].parts.first().filter(|&&row| shape[row].form == Form::Record).map(|&row| &shape[row].parts);
            let named = fields.and_then(|fields| fields.iter().rposition(|field| subjects.contains(field)));
            let key = named.map(|last| last + 1).filter(|&key| Some(key) != fields.map(Vec::len));
            let named_count = fields.map_or(0, |fields| fields.iter().filter(|field| subjects.contains(field)).count());
            let matrix = shape.top(list);
            let is_matrix = shape[matrix].parts.first().is_some_and(|&row| shape[row].form == Form::List);
            match named {
                Some(last) if named_count <= last => Vec::new(),
                _ if is_matrix && !is_about_rows && !subjects.contains(&shape[matrix].parts[0]) => {
                    only(matrix, Trait::DistinctCells)
                }
                _ if is_matrix => only(matrix, Trait::Distinct(None)),
                _ => only(list, Trait::Distinct(key)),
            }
        };
        let list_of = |&id: &Id| {
            if shape[id].parts.is_empty() || shape[id].form == Form::Record {
                shape.lists_around(id).first().copied()
            } else {
                Some(id)
            }
        };
        subjects.iter().filter_map(list_of).unique().map(claim).collect()
    }

    fn read_parity(&mut self) {
        let pattern = regex!(
            r"(?i)\b(?:is|are|be) (?:an? )?(?:(even)|(odd))\b|(?:multiple of|divisible by) ([0-9]+)|[是为](?:一个)? ?(?:(偶)|(奇))数|([0-9]+) ?的倍数|被 ?([0-9]+) ?整除"
        );
        let Some(found) = pattern.captures(&self.rest) else { return };
        let step = [3, 6, 7].into_iter().find_map(|group| found.get(group)?.as_str().parse().ok()).unwrap_or(2).max(1);
        let remainder = i128::from(found.get(2).or(found.get(5)).is_some());
        let numbers =
            self.named_in(&self.rest).iter().filter_map(Term::slot).flat_map(|id| self.shape.leaves(id)).collect_vec();
        self.cut(pattern);
        self.claim(numbers.into_iter().map(|id| only(id, Trait::Step(step, remainder))).collect());
    }

    fn read_membership(&mut self) {
        let pattern = regex!(r"(?i)\b(?:be|is|exists?|appears?|occurs?|present) in\b|one of|存在于|出现在|中的一个");
        let subjects = self.named_in(&self.rest).iter().filter_map(Term::slot).collect_vec();
        if let [item, list] = subjects[..]
            && self.shape[item].parts.is_empty()
            && self.shape[list].form == Form::List
            && !regex!(r"(?i)\bnot\b|不").is_match(&self.rest)
            && self.cut(pattern)
        {
            self.claims.push(only(item, Trait::ItemOf(list)));
        }
    }
}

/// `numbers` are in order, and not empty.
fn one_of(id: Id, numbers: &[i128]) -> Claim {
    let (low, high) = (numbers.first().copied().unwrap_or(0), numbers.last().copied().unwrap_or(0));
    if high.saturating_sub(low) >= numbers.len() as i128 {
        return only(id, Trait::OneOf(numbers.iter().map(i128::to_string).collect()));
    }
    vec![vec![Fact::AtMost(Term::Number(low), Term::Slot(id)), Fact::AtMost(Term::Slot(id), Term::Number(high))]]
}
