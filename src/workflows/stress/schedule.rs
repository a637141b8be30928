//! Makes fresh inputs from the description and the generators: small ones first, and the same ones for one seed.

use std::hash::{BuildHasher, RandomState};

use itertools::Itertools;

use super::{Notice, Options};
use crate::inputs::description::{Description, Plan, Reach, Rng, Spread};
use crate::judging::Request;
use crate::judging::cases::{InputPrograms, UnixLines};
use crate::model::{Problem, Recipe, Result, text};
use crate::parallel;

/// Every brute force can answer an input whose sizes are within this of their least.
const EASY_REACH: usize = 8;

#[derive(Clone, Copy)]
struct Generator<'a> {
    recipe: &'a Recipe,
    /// The length of its first input.
    size: usize,
}

/// How large a kind of input is, among the drawn or among the generated ones.
#[derive(Clone, Copy)]
pub struct Rank {
    pub is_generated: bool,
    pub size: usize,
}

/// A problem, with what makes and checks its inputs.
#[derive(Clone, Copy)]
pub struct Makers<'a> {
    pub request: &'a Request,
    pub problem: &'a Problem,
    pub input_programs: &'a InputPrograms<'a>,
}

enum Origin<'a> {
    Drawn(&'a Description, Plan),
    Generated(Generator<'a>),
}

pub struct Schedule<'a> {
    pub makers: Makers<'a>,
    pub options: &'a Options,
    pub seed: u32,
    pub description: Option<&'a Description>,
    /// Gone through again and again. The smallest is first, or with `--slowest` the largest.
    cycle: Vec<Generator<'a>>,
}

impl<'a> Schedule<'a> {
    pub fn new(makers: Makers<'a>, options: &'a Options, warnings: &mut Vec<Notice>) -> Result<Schedule<'a>> {
        let seed = options.seed.unwrap_or_else(|| (RandomState::new().hash_one(0) % 1_000_000_000) as u32);
        let recipes = makers.problem.recipes.iter().filter_map(|recipe| Some((recipe, recipe.source.as_ref()?)));
        let recipes = recipes.unique_by(|&(recipe, source)| (source, &recipe.args)).collect_vec();
        let probe = |index: usize| {
            let (recipe, source) = recipes[index];
            let is_new = recipes[..index].iter().all(|(_, known)| *known != source);
            let input = generate(makers, recipe, seed)?;
            let varies = is_new && generate(makers, recipe, seed)? != input;
            let warning = varies.then(|| Notice::Nondeterministic { generator: makers.request.show(&source.path) });
            Ok((Generator { recipe, size: input.len() }, warning))
        };
        // Collected in two steps, so that the error is always that of the first recipe that fails.
        let probes: Vec<Result<_>> = parallel::map(&Vec::from_iter(0..recipes.len()), |&index| probe(index)).collect();
        let (mut generators, found): (Vec<_>, Vec<_>) = probes.into_iter().collect::<Result<_>>()?;
        warnings.extend(found.into_iter().flatten());
        generators.sort_by_key(|own| if options.slowest { usize::MAX - own.size } else { own.size });
        // A recipe far larger than the smallest, or far smaller than the largest, gets fewer turns.
        let period = |size: usize| match size.max(generators[0].size).max(256) / size.min(generators[0].size).max(256) {
            0..4 => 1,
            4..100 => 4,
            _ => 16,
        };
        let turns = (0..16).cartesian_product(&generators).filter(|(round, own)| round % period(own.size) == 0);
        let cycle = turns.map(|(_, &generator)| generator).collect();
        let description = if options.generator.is_none() { makers.input_programs.description.as_ref() } else { None };
        Ok(Schedule { makers, options, seed, description, cycle })
    }

    /// Seeds fit in 31 bits, as those of generated cases do.
    fn seed_of(&self, turn: usize) -> u32 {
        self.seed.wrapping_add(turn as u32) & 0x7fff_ffff
    }

    fn choose(&self, turn: usize) -> Origin<'a> {
        match self.description {
            Some(description) if self.cycle.is_empty() => Origin::Drawn(description, self.plan(turn)),
            Some(description) if turn.is_multiple_of(2) => Origin::Drawn(description, self.plan(turn / 2)),
            Some(_) => Origin::Generated(self.cycle[turn / 2 % self.cycle.len()]),
            None => Origin::Generated(self.cycle[turn % self.cycle.len()]),
        }
    }

    fn plan(&self, turn: usize) -> Plan {
        use Spread::{Anywhere, Ends, NearZero};
        let mut rng = Rng::keyed(self.seed.into(), turn as u64);
        if self.options.slowest {
            let reach = if turn % 8 == 7 { Reach::Any } else { Reach::Greatest };
            return Plan { reach, spread: [Anywhere, Ends, Ends, NearZero, Ends][turn % 5] };
        }
        // Large inputs are slow, so after two early rounds of them they are rare.
        let period = if turn < 128 { 64 } else { 512 };
        let reach = match (turn, period - 1 - turn % period) {
            (_, 0) => Reach::Greatest,
            (_, 1) => Reach::Any,
            (_, 2) => Reach::Within(3000),
            (_, 3) => Reach::Within(300),
            (0..32, _) => Reach::Within(1 + turn / 8),
            (32..100, _) => Reach::Within(rng.choose(&[3, 5, EASY_REACH])),
            _ => Reach::Within(rng.choose(&[3, 4, 5, EASY_REACH, EASY_REACH, EASY_REACH, 12, 12, 16, 20, 40, 100])),
        };
        Plan { reach, spread: rng.choose(&[NearZero, NearZero, Anywhere, Ends]) }
    }

    pub fn input(&self, turn: usize) -> Result<Vec<u8>> {
        match self.choose(turn) {
            Origin::Drawn(description, plan) => match description.draw(plan, self.seed_of(turn)) {
                // Sizes that are too large together are no reason to end a search among smaller inputs.
                Err(_) if !self.options.slowest && self.rank(turn).is_some() => {
                    description.draw(Plan { reach: Reach::Within(EASY_REACH), ..plan }, self.seed_of(turn))
                }
                drawn => drawn,
            },
            Origin::Generated(generator) => generate(self.makers, generator.recipe, self.seed_of(turn)),
        }
    }

    pub fn is_generated(&self, turn: usize) -> bool {
        matches!(self.choose(turn), Origin::Generated(..))
    }

    /// The smallest kinds of input, which a brute force is expected to manage, have no rank.
    pub fn rank(&self, turn: usize) -> Option<Rank> {
        let size = match self.choose(turn) {
            Origin::Drawn(_, Plan { reach: Reach::Within(..=EASY_REACH), .. }) => return None,
            Origin::Drawn(_, Plan { reach: Reach::Within(reach), .. }) => reach,
            Origin::Drawn(_, Plan { reach: Reach::Any, .. }) => usize::MAX - 3,
            Origin::Drawn(_, Plan { reach: Reach::Greatest, .. }) => usize::MAX - 2,
            Origin::Generated(own) if own.size > self.cycle[0].size || self.description.is_some() => own.size,
            Origin::Generated(_) => return None,
        };
        Some(Rank { is_generated: self.is_generated(turn), size })
    }

    /// What makes the turn's input, in words.
    pub fn origin(&self, turn: usize) -> String {
        let Origin::Generated(Generator { recipe, .. }) = self.choose(turn) else {
            return "the input description".into();
        };
        let path = recipe.source.iter().map(|source| self.makers.request.show(&source.path));
        let words = path.chain([self.seed_of(turn).to_string()]).chain(recipe.args.iter().cloned());
        format!("`{}`", words.map(|word| text::shell_word(&word)).join(" "))
    }
}

/// The input as a saved case would reach a solution: with LF after every line.
fn generate(makers: Makers, recipe: &Recipe, seed: u32) -> Result<Vec<u8>> {
    let (mut input, source) = (Vec::new(), recipe.input_source(seed));
    if makers.problem.rules.keeps_bytes() {
        return makers.input_programs.make(&source, &mut input).map(|()| input);
    }
    makers.input_programs.make(&source, &mut UnixLines::new(&mut input))?;
    if input.last().is_some_and(|&last| last != b'\n') {
        input.push(b'\n');
    }
    Ok(input)
}
