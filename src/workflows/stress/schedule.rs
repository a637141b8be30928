//! Decides which input each run gets: small ones first, and the same ones for one seed.

use std::hash::{BuildHasher, RandomState};

use rayon::prelude::*;

use super::Options;
use super::programs::StressPrograms;
use crate::inputs::description::{Description, Plan, Reach, Rng, Spread};
use crate::judging::cases::UnixLines;
use crate::model::{Error, Recipe, Result, text};

/// Every brute force can answer an input whose sizes are within this of their least.
const EASY_REACH: usize = 8;

/// How large a kind of input is, among those from the description or among those from generators.
#[derive(Clone, Copy)]
pub struct SizeClass {
    pub is_drawn: bool,
    pub rank: usize,
}

/// A recipe, and what its first input showed.
#[derive(Clone, Copy)]
struct Generator<'a> {
    recipe: &'a Recipe,
    size: usize,
    /// It gave another input when it was run again with the same seed.
    is_nondeterministic: bool,
}

enum Origin<'a> {
    Drawn(&'a Description, Plan),
    Generated(Generator<'a>),
}

pub struct InputSchedule<'a> {
    programs: &'a StressPrograms<'a>,
    description: Option<&'a Description>,
    pub seed: u32,
    slowest: bool,
    /// In the order that they are used.
    generators: Vec<Generator<'a>>,
    /// Indices into `generators`, gone through again and again.
    cycle: Vec<usize>,
    /// The generators that gave two inputs for one seed.
    pub nondeterministic: Vec<String>,
}

impl<'a> InputSchedule<'a> {
    pub fn new(programs: &'a StressPrograms<'a>, options: &Options) -> Result<InputSchedule<'a>> {
        let seed = options.seed.unwrap_or_else(|| (RandomState::new().hash_one(0) % 1_000_000_000) as u32);
        let mut recipes: Vec<&Recipe> = Vec::new();
        for recipe in programs.problem.recipes.iter().filter(|recipe| recipe.source.is_some()) {
            if recipes.iter().all(|known| (&known.source, &known.args) != (&recipe.source, &recipe.args)) {
                recipes.push(recipe);
            }
        }
        let probe = |(index, &recipe): (usize, &&'a Recipe)| {
            let is_new = recipes[..index].iter().all(|known| known.source != recipe.source);
            let input = generate(programs, recipe, seed)?;
            let is_nondeterministic = is_new && generate(programs, recipe, seed)? != input;
            Ok(Generator { recipe, size: input.len(), is_nondeterministic })
        };
        // Collected in two steps, so that the error is always that of the first recipe that fails.
        let probes: Vec<Result<_>> = recipes.par_iter().enumerate().map(probe).collect();
        let mut generators: Vec<Generator<'a>> = probes.into_iter().collect::<Result<_>>()?;
        let sources = generators.iter().filter(|own| own.is_nondeterministic).flat_map(|own| &own.recipe.source);
        let nondeterministic = sources.map(|source| programs.request.show(&source.path)).collect();
        generators.sort_by_key(|own| if options.slowest { usize::MAX - own.size } else { own.size });
        // A recipe far larger than the smallest, or far smaller than the largest, gets fewer turns.
        let first = generators.first().map_or(1, |own| own.size);
        let period = |size: usize| match size.max(first).max(256) / size.min(first).max(256) {
            0..4 => 1,
            4..100 => 4,
            _ => 16,
        };
        let mut cycle = Vec::new();
        for round in 0..16usize {
            cycle.extend((0..generators.len()).filter(|&index| round.is_multiple_of(period(generators[index].size))));
        }
        let description = if options.generator.is_none() { programs.input_programs.description.as_ref() } else { None };
        Ok(InputSchedule { programs, description, seed, slowest: options.slowest, generators, cycle, nondeterministic })
    }

    /// Seeds fit in 31 bits, as those of generated cases do.
    fn seed_of(&self, run: usize) -> u32 {
        self.seed.wrapping_add(run as u32) & 0x7fff_ffff
    }

    fn choose(&self, run: usize) -> Origin<'a> {
        let turn = if self.description.is_some() && !self.cycle.is_empty() { run / 2 } else { run };
        match self.description {
            Some(description) if self.cycle.is_empty() || run.is_multiple_of(2) => {
                Origin::Drawn(description, self.plan(turn))
            }
            _ => Origin::Generated(self.generators[self.cycle[turn % self.cycle.len()]]),
        }
    }

    fn plan(&self, turn: usize) -> Plan {
        use Spread::{Anywhere, Ends, NearZero};
        let mut rng = Rng::keyed(self.seed.into(), turn as u64);
        if self.slowest {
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
            _ => Reach::Within(rng.choose(&[3, 4, 5, 5, EASY_REACH, EASY_REACH, EASY_REACH, 14, 14, 20, 40, 100])),
        };
        Plan { reach, spread: rng.choose(&[NearZero, NearZero, Anywhere, Ends]) }
    }

    pub fn input(&self, run: usize) -> Result<Vec<u8>> {
        match self.choose(run) {
            Origin::Drawn(description, plan) => match description.draw(plan, self.seed_of(run)) {
                // Sizes that are too large together are no reason to end a search among smaller inputs.
                Err(_) if !self.slowest && self.size_class(run).is_some() => {
                    description.draw(Plan { reach: Reach::Within(EASY_REACH), ..plan }, self.seed_of(run))
                }
                drawn => drawn,
            },
            Origin::Generated(generator) => generate(self.programs, generator.recipe, self.seed_of(run)),
        }
    }

    pub fn is_generated(&self, run: usize) -> bool {
        matches!(self.choose(run), Origin::Generated(..))
    }

    /// Set when the run's input is of a larger kind than the smallest, which a brute force need not manage.
    pub fn size_class(&self, run: usize) -> Option<SizeClass> {
        let rank = match self.choose(run) {
            Origin::Drawn(_, Plan { reach: Reach::Within(..=EASY_REACH), .. }) => return None,
            Origin::Drawn(_, Plan { reach: Reach::Within(reach), .. }) => reach,
            Origin::Drawn(_, Plan { reach: Reach::Any, .. }) => usize::MAX - 2,
            Origin::Drawn(_, Plan { reach: Reach::Greatest, .. }) => usize::MAX - 1,
            Origin::Generated(own) if own.size > self.generators[0].size || self.description.is_some() => own.size,
            Origin::Generated(_) => return None,
        };
        Some(SizeClass { is_drawn: !self.is_generated(run), rank })
    }

    /// What makes the run's input, in words.
    pub fn origin(&self, run: usize) -> String {
        let Origin::Generated(Generator { recipe, .. }) = self.choose(run) else {
            return "the input description".to_owned();
        };
        let path = recipe.source.iter().map(|source| self.programs.request.show(&source.path));
        let words = path.chain([self.seed_of(run).to_string()]).chain(recipe.args.iter().cloned());
        format!("`{}`", words.map(|word| text::shell_word(&word)).collect::<Vec<_>>().join(" "))
    }

    /// The jury's fault that the run's `input` shows.
    pub fn fault(&self, run: usize, input: &[u8], message: String, stderr: &str) -> Error {
        let start = String::from_utf8_lossy(&input[..input.len().min(2000)]);
        let lines: Vec<String> = start.lines().map(|line| text::clip(line, 100)).collect();
        let (origin, shown) = (self.origin(run), text::first_few(&lines, 10).join("\n"));
        let stderr = if stderr.trim().is_empty() { String::new() } else { format!("\nits stderr:\n{stderr}") };
        let (run, seed) = (run + 1, self.seed);
        Error::system(message)
            .detail(format!("the input, from {origin} in run {run} of --seed {seed}:\n{shown}{stderr}"))
    }
}

/// The input as a saved case would reach a solution: with LF after every line.
fn generate(programs: &StressPrograms<'_>, recipe: &Recipe, seed: u32) -> Result<Vec<u8>> {
    let (mut input, source) = (Vec::new(), recipe.input_source(seed));
    if programs.problem.rules.keeps_bytes() {
        return programs.input_programs.make(&source, &mut input).map(|()| input);
    }
    programs.input_programs.make(&source, &mut UnixLines::new(&mut input))?;
    if input.last().is_some_and(|&last| last != b'\n') {
        input.push(b'\n');
    }
    Ok(input)
}
