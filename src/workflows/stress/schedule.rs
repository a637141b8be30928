//! Decides which input each run gets: small ones first, and the same ones for one seed.

use rayon::prelude::*;

use super::Options;
use super::programs::StressPrograms;
use crate::files;
use crate::inputs::description::{Description, Plan, Reach, Rng, Spread};
use crate::judging::cases::UnixLines;
use crate::model::{Error, Recipe, Result, text};

/// Every brute force can answer an input whose sizes are within this of their least.
const EASY_REACH: usize = 8;

/// How large a kind of input is, among those from the description or among those from generators.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub is_drawn: bool,
    pub rank: usize,
}

enum Origin<'a> {
    Drawn(&'a Description, Plan),
    /// With the size of its first input.
    Generated(&'a Recipe, usize),
}

pub struct InputSchedule<'a> {
    programs: &'a StressPrograms<'a>,
    description: Option<&'a Description>,
    seed: u32,
    slowest: bool,
    /// Each recipe with the size of its first input, in the order that they are used.
    recipes: Vec<(&'a Recipe, usize)>,
    /// Indices into `recipes`, gone through again and again.
    cycle: Vec<usize>,
    /// Generators that gave two inputs for one seed.
    pub erratic: Vec<String>,
}

impl<'a> InputSchedule<'a> {
    pub fn new(programs: &'a StressPrograms<'a>, draws: bool, options: &Options) -> Result<InputSchedule<'a>> {
        let mut schedule = InputSchedule {
            programs,
            description: programs.input_programs.description.as_ref().filter(|_| draws),
            seed: options.seed,
            slowest: options.slowest,
            recipes: Vec::new(),
            cycle: Vec::new(),
            erratic: Vec::new(),
        };
        let mut recipes: Vec<&Recipe> = Vec::new();
        for recipe in programs.problem.recipes.iter().filter(|recipe| recipe.source.is_some()) {
            if recipes.iter().all(|known| (&known.source, &known.args) != (&recipe.source, &recipe.args)) {
                recipes.push(recipe);
            }
        }
        let probe = |index: usize| {
            let (recipe, is_new) =
                (recipes[index], recipes[..index].iter().all(|known| known.source != recipes[index].source));
            let input = schedule.generate(recipe, options.seed)?;
            Ok((recipe, input.len(), is_new && schedule.generate(recipe, options.seed)? != input))
        };
        let probes: Vec<Result<_>> = (0..recipes.len()).into_par_iter().map(probe).collect();
        for probe in probes {
            let (recipe, size, is_erratic) = probe?;
            schedule.recipes.push((recipe, size));
            schedule
                .erratic
                .extend(recipe.source.iter().filter(|_| is_erratic).map(|source| files::shown(&source.path)));
        }
        schedule.recipes.sort_by_key(|&(_, size)| if options.slowest { usize::MAX - size } else { size });
        let (first, recipes) = (schedule.recipes.first().map_or(1, |&(_, size)| size.max(1)), &schedule.recipes);
        // A recipe far larger than the smallest, or far smaller than the largest, gets fewer turns.
        let pause = |size: usize| match size.max(first).max(256) / size.min(first).max(256) {
            0..4 => 1,
            4..100 => 4,
            _ => 16,
        };
        let round =
            |round: usize| (0..recipes.len()).filter(move |&index| round.is_multiple_of(pause(recipes[index].1)));
        schedule.cycle = (0..16).flat_map(round).collect();
        Ok(schedule)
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
            _ => {
                let (recipe, size) = self.recipes[self.cycle[turn % self.cycle.len()]];
                Origin::Generated(recipe, size)
            }
        }
    }

    fn plan(&self, turn: usize) -> Plan {
        use Spread::{Anywhere, Ends, NearZero};
        let mut rng = Rng::keyed(self.seed.into(), turn as u64);
        if self.slowest {
            let reach = if turn % 8 == 7 { Reach::Any } else { Reach::Greatest };
            return Plan { reach, spread: [Anywhere, Ends, Ends, NearZero, Ends][turn % 5] };
        }
        // Large inputs are dear, so after two early rounds of them they are rare.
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
                Err(_) if !self.slowest && self.bulk(run).is_some() => {
                    description.draw(Plan { reach: Reach::Within(EASY_REACH), ..plan }, self.seed_of(run))
                }
                drawn => drawn,
            },
            Origin::Generated(recipe, _) => self.generate(recipe, self.seed_of(run)),
        }
    }

    /// The input as a saved case would reach a solution: with LF after every line.
    fn generate(&self, recipe: &Recipe, seed: u32) -> Result<Vec<u8>> {
        let (mut input, input_source) = (Vec::new(), recipe.input_source(seed));
        if self.programs.problem.rules.keeps_bytes() {
            return self.programs.input_programs.make(&input_source, &mut input).map(|()| input);
        }
        self.programs.input_programs.make(&input_source, &mut UnixLines::new(&mut input))?;
        input.extend(input.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        Ok(input)
    }

    pub fn is_generated(&self, run: usize) -> bool {
        matches!(self.choose(run), Origin::Generated(..))
    }

    /// Set when the run's input is of a larger kind than the smallest, which a brute force need not manage.
    pub fn bulk(&self, run: usize) -> Option<Bulk> {
        match self.choose(run) {
            Origin::Drawn(_, plan) => match plan.reach {
                Reach::Within(reach) => (reach > EASY_REACH).then_some(reach),
                Reach::Any => Some(usize::MAX - 2),
                Reach::Greatest => Some(usize::MAX - 1),
            }
            .map(|rank| Bulk { is_drawn: true, rank }),
            Origin::Generated(_, rank) => {
                (rank > self.recipes[0].1 || self.description.is_some()).then_some(Bulk { is_drawn: false, rank })
            }
        }
    }

    /// What makes the run's input, in words.
    pub fn origin(&self, run: usize) -> String {
        match self.choose(run) {
            Origin::Drawn(..) => "the input description".to_owned(),
            Origin::Generated(recipe, _) => {
                let path = recipe.source.iter().map(|source| files::shown(&source.path));
                let words = path.chain([self.seed_of(run).to_string()]).chain(recipe.args.iter().cloned());
                format!("`{}`", words.map(|word| text::shell_word(&word)).collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The jury's fault that the run's `input` shows.
    pub fn fault(&self, run: usize, input: &[u8], message: String, stderr: &str) -> Error {
        let start = String::from_utf8_lossy(&input[..input.len().min(2000)]);
        let lines: Vec<String> = start.lines().map(|line| text::clip(line, 100)).collect();
        let (origin, shown) = (self.origin(run), text::first_few(&lines, 10).join("\n"));
        let stderr = if stderr.trim().is_empty() { String::new() } else { format!("\nits stderr:\n{stderr}") };
        Error::system(message).detail(format!(
            "the input, from {origin} in run {} of --seed {}:\n{shown}{stderr}",
            run + 1,
            self.seed
        ))
    }
}
