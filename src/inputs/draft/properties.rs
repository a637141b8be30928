//! Reads what a sentence says in words: graphs, order, distinctness, parity and membership.

use itertools::Itertools;
use regex::regex;

use super::clause::Clause;
use super::fact::{Claim, Fact, Trait, graph_claim, only};
use super::shape::{Form, Id};
use super::term::Term;

impl Clause<'_> {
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

    pub fn read_properties(&mut self) {
        let denial = pattern!(
            r"(?i)not necessarily|",
            r"(?:may|might|can|could) (?:be|contain|have) (?:multiple|duplicate|repeated|self|leading|equal)|",
            r"not guaranteed|不一定|不保证|可能(?:会?有|存在|包含|含有|重复|相同|为空)"
        );
        if denial.is_match(&self.rest) {
            // It allows more, so every input that the draft gives stays valid.
            self.rest.clear();
            return;
        }
        self.read_graph();
        self.read_spelling();
        self.read_order();
        self.read_parity();
        self.read_membership();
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
                pattern!(
                    r"(?i)\b(?:is|be|an?|simple|undirected,?) connected(?: (?:undirected|simple|graph|weighted)|\.|,|$| and)|",
                    r"at least one path between (?:any|every|each)(?: two| pair of)? \w+|",
                    r"(?:reach|get to|travel to) (?:every|any|each)\b.*|",
                    r"(?:route|path)\b.* between (?:any|every|each)\b.*|是连通的?|连通图|",
                    r"任意两个?[^,。]{0,4}之间(?:至少存在一条路径|都?可以?互相到达)"
                ),
            ),
            (
                "simple",
                pattern!(
                    r"(?i)\bsimple\b|",
                    r"no (?:self[- ]?loops? (?:or|and) )?(?:repeated|duplicated?|multiple|parallel|multi-?) ?",
                    r"(?:edges|connections|roads)|",
                    r"(?:<=|at most) +(?:one|1) (?:\w+ )?(?:edge|road|connection) between (?:any|every|each|the same)",
                    r"(?: two| pair of)? \w+|",
                    r"(?:没有|不会有|不存在|不含|无)(?:自环[和与或、]?)?重复?的?(?:边|连接)|",
                    r"(?:任意两个?[^,。]{0,4})?之间(?:最多|至多)只?(?:有|存在)一条(?:边|道路)|",
                    r"distinct pairs of (?:cities|vertices|nodes)|简单(?:无向)?图"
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
        let rising = pattern!(
            r"(?i)(?:strictly )?(?:sorted|ascending|increasing|non-?decreasing)|",
            r"(?:严格)? ?(?:非递减|非降序?|不下降|升序|递增|有序|从小到大|已排序|排好序)"
        );
        if !is_falling && self.cut(rising) {
            self.cut(regex!(r"排[序列]|(?i)sorted"));
            let distinct = |id: Id| is_strict.then_some(Fact::Has(id, Trait::Distinct(None)));
            let claims =
                lists.iter().map(|&id| vec![[Fact::Has(id, Trait::Sorted)].into_iter().chain(distinct(id)).collect()]);
            self.claim(claims.collect());
        }
        let differing = pattern!(
            r"(?i)distinct|unique|different|",
            r"no (?:two \w+ (?:are (?:the same|equal)|coincide)|duplicates?(?: \w+)?|repeated \w+)|",
            r"(?:not|n't) contain (?:any )?duplicates?|[互各两]*[不异]相[同等]|互异|[各均都]?不同|唯一|独一无二|",
            r"(?:不含|没有|不存在|不包含|无|不)重复(?:的?[点值]|元素)?"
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
            if is_about_letters {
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
        let pattern = pattern!(
            r"(?i)\b(?:is|are|be) (?:an? )?(?:(even)|(odd))\b|(?:multiple of|divisible by) ([0-9]+)|",
            r"[是为](?:一个)? ?(?:(偶)|(奇))数|([0-9]+) ?的倍数|被 ?([0-9]+) ?整除"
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
        let pattern = regex!(
            r"(?i)\b(?:be|is|are|exists?|appears?|occurs?|present) in\b|one of|存在于|出现在|中的一个|在 ?\w+ ?中"
        );
        let mut subjects = self.named_in(&self.rest).iter().filter_map(Term::slot).collect_vec();
        if subjects.len() == 1 && regex!("tree|树").is_match(&self.rest) {
            subjects.extend(self.shape.tops().find(|&id| self.shape[id].form == Form::Tree));
        }
        if let [ref items @ .., list] = subjects[..]
            && !items.is_empty()
            && items.iter().all(|&item| self.shape[item].parts.is_empty() && self.shape.top(item) != list)
            && matches!(self.shape[list].form, Form::List | Form::Tree)
            && !regex!(r"(?i)\bnot\b|不").is_match(&self.rest)
            && self.cut(pattern)
        {
            self.claims.extend(items.iter().map(|&item| only(item, Trait::ItemOf(list))));
        }
    }
}
