//! `[[generate]]` tables.

use std::path::Path;

use toml::Spanned;

use super::check_file_name;
use super::manifest::RecipeTable;
use crate::inputs::description::SIZES;
use crate::model::{Case, Problem, Recipe, Result, Source, text};
use crate::workspace::config::document::Document;

const MAX_COUNT: u32 = 100_000;

/// A case's seed. It is part of the stored format: locks depend on it.
fn seed(case: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(case.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

/// Adds the recipe and its cases, whose files belong in `dir`.
pub fn add(problem: &mut Problem, at: &Spanned<RecipeTable>, document: &Document, dir: &Path) -> Result<()> {
    let table = at.get_ref();
    let name = document.locate(&table.name, check_file_name(table.name.get_ref()))?;
    if problem.recipes.iter().any(|recipe| recipe.name.eq_ignore_ascii_case(&name)) {
        return Err(document.error(&table.name, format!("two recipes are called `{name}`")).help("rename one"));
    }
    if table.source.is_none() && (table.args.is_some() || problem.description.is_none()) {
        let help = "add `source = \"gen.py\"`, or describe the input with the `input` key";
        return Err(document.error(at, format!("recipe `{name}` has no generator")).help(help));
    }
    let args = match (&table.size, &table.args) {
        (Some(size), _) if table.source.is_some() => {
            let help = "give a generator `args` instead";
            return Err(document.error(size, "`size` is for the `input` description").help(help));
        }
        (Some(size), _) if !SIZES.contains(&size.get_ref().as_str()) => {
            let help = text::suggest(size.get_ref(), SIZES);
            return Err(document.error(size, format!("`{size}` is not a size")).help(help));
        }
        (Some(size), _) => vec![size.to_string()],
        (None, Some(args)) => document.words(args)?,
        (None, None) => Vec::new(),
    };
    if let Some(count) = table.count.as_ref().filter(|count| !(1..=MAX_COUNT).contains(count.get_ref())) {
        return Err(document.error(count, "this count is out of range").help(format!("use 1 to {MAX_COUNT}")));
    }
    let source = table.source.as_ref().map(|source| document.existing_path(source).map(Source::file)).transpose()?;
    let recipe = Recipe { name, source, args };
    let has_answer = !problem.rules.has_rounds();
    for index in 1..=table.count.as_ref().map_or(1, |count| *count.get_ref()) {
        let stem = format!("{}-{index}", recipe.name);
        problem.cases.push(Case {
            name: format!("generated/{stem}"),
            input: dir.join(format!("{stem}.in")),
            answer: has_answer.then(|| dir.join(format!("{stem}.ans"))),
            input_source: Some(recipe.input_source(seed(&stem))),
            answer_is_generated: has_answer,
            ..Case::default()
        });
    }
    problem.recipes.push(recipe);
    Ok(())
}
