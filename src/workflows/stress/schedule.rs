//! Decides which input each run gets: small ones first, and the same ones for one seed.

use std::hash::{BuildHasher, RandomState};

use itertools::Itertools;

use super::programs::Programs;
use super::{Notice, Options};
use crate::inputs::description::{Description, Plan, Reach, Rng, Spread};
use crate::judging::cases::UnixLines;
use crate::model::{Error, Recipe, Result, text};
use crate::parallel;

/// Every brute force can answer an input whose sizes are within this of their least.
const EASY_REACH: usize = 8;

#[derive(Clone, Copy)]
struct Generator<'a> {
    recipe: &'a Recipe,
    /// The length of its first input.
    size: usize,
}

enum Origin<'a> {
    Drawn(&'a Description, Plan),
    Generated(Generator<'a>),
}

pub struct Schedule<'a> {
    pub programs: &'a Programs<'a>,
    pub options: &'a Options,
    pub seed: u32,
    description: Option<&'a Description>,
    /// Gone through again and again. The smallest is first, or with `--slowest` the largest.
    cycle: Vec<Generator<'a>>,
}

impl<'a> Schedule<'a> {
    pub fn new(programs: &'a Programs, options: &'a Options, warnings: &mut Vec<Notice>) -> Result<Schedule<'a>> {
        let seed = options.seed.unwrap_or_else(|| (RandomState::new().hash_one(0) % 1_000_000_000) as u32);
        let recipes = programs.problem.recipes.iter().filter_map(|recipe| Some((recipe, recipe.source.as_ref()?)));
        let recipes = recipes.unique_by(|&(recipe, source)| (source, &recipe.args)).collect_vec();
        let probe = |index: usize| {
            let (recipe, source) = recipes[index];
            let is_new = recipes[..index].iter().all(|(_, known)| *known != source);
            let input = generate(programs, recipe, seed)?;
            let varies = is_new && generate(programs, recipe, seed)? != input;
            let warning = varies.then(|| Notice::Nondeterministic { generator: programs.request.show(&source.path) });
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
        let description = if options.generator.is_none() { programs.input_programs.description.as_ref() } else { None };
        Ok(Schedule { programs, options, seed, description, cycle })
    }

    /// Seeds fit in 31 bits, as those of generated cases do.
    fn seed_of(&self, run: usize) -> u32 {
        self.seed.wrapping_add(run as u32) & 0x7fff_ffff
    }

    fn choose(&self, run: usize) -> Origin<'a> {
        match self.description {
            Some(description) if self.cycle.is_empty() => Origin::Drawn(description, self.plan(run)),
            Some(description) if run.is_multiple_of(2) => Origin::Drawn(description, self.plan(run / 2)),
            Some(_) => Origin::Generated(self.cycle[run / 2 % self.cycle.len()]),
            None => Origin::Generated(self.cycle[run % self.cycle.len()]),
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
            _ => Reach::Within(rng.choose(&[3, 4, 5, 5, EASY_REACH, EASY_REACH, EASY_REACH, 14, 14, 20, 40, 100])),
        };
        Plan { reach, spread: rng.choose(&[NearZero, NearZero, Anywhere, Ends]) }
    }

    pub fn input(&self, run: usize) -> Result<Vec<u8>> {
        match self.choose(run) {
            Origin::Drawn(description, plan) => match description.draw(plan, self.seed_of(run)) {
                // Sizes that are too large together are no reason to end a search among smaller inputs.
                Err(_) if !self.options.slowest && self.size_rank(run).is_some() => {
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

    /// How large the run's kind of input is, among the drawn or among the generated ones. The smallest kinds, which
    /// every brute force must manage, have no rank.
    pub fn size_rank(&self, run: usize) -> Option<usize> {
        match self.choose(run) {
            Origin::Drawn(_, Plan { reach: Reach::Within(..=EASY_REACH), .. }) => None,
            Origin::Drawn(_, Plan { reach: Reach::Within(reach), .. }) => Some(reach),
            Origin::Drawn(_, Plan { reach: Reach::Any, .. }) => Some(usize::MAX - 2),
            Origin::Drawn(_, Plan { reach: Reach::Greatest, .. }) => Some(usize::MAX - 1),
            Origin::Generated(own) if own.size > self.cycle[0].size || self.description.is_some() => Some(own.size),
            Origin::Generated(_) => None,
        }
    }

    /// What makes the run's input, in words.
    pub fn origin(&self, run: usize) -> String {
        let Origin::Generated(Generator { recipe, .. }) = self.choose(run) else {
            return "the input description".into();
        };
        let path = recipe.source.iter().map(|source| self.programs.request.show(&source.path));
        let words = path.chain([self.seed_of(run).to_string()]).chain(recipe.args.iter().cloned());
        format!("`{}`", words.map(|word| text::shell_word(&word)).join(" "))
    }

    /// The jury's fault that the run's `input` shows.
    pub fn fault(&self, run: usize, input: &[u8], message: String, stderr: &str) -> Error {
        let start = String::from_utf8_lossy(&input[..input.len().min(2000)]);
        let lines: Vec<String> = start.lines().map(|line| text::clip(line, 100)).collect();
        let (origin, shown) = (self.origin(run), text::first_few(&lines, 10).join("\n"));
        let stderr = if stderr.trim().is_empty() { String::new() } else { format!("\nits stderr:\n{stderr}") };
        let detail = format!("the input, from {origin} in run {} of --seed {}:\n{shown}{stderr}", run + 1, self.seed);
        Error::system(message).detail(detail)
    }
}

/// The input as a saved case would reach a solution: with LF after every line.
fn generate(programs: &Programs, recipe: &Recipe, seed: u32) -> Result<Vec<u8>> {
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
