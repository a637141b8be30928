//! Choosing a draft's id: that of the same problem if it was imported before, else a free one.

use crate::files;
use crate::interop::id;
use crate::model::{Case, Draft, Result};
use crate::workspace::problem::{self, Manifest, Workspace};

/// How much of two statements has to agree for them to be one problem's.
const OPENING_LETTERS: usize = 120;

/// Whether two texts differ at most in blanks at line ends and in blank lines at the end.
pub(super) fn same_text(a: &str, b: &str) -> bool {
    a.trim_end().lines().map(str::trim_end).eq(b.trim_end().lines().map(str::trim_end))
}

pub(super) fn choose_id(workspace: &Workspace, draft: &Draft) -> Result<String> {
    // The user may have renamed it.
    let is_known = |id: &String| has_same_address(&Manifest::read_lenient(&workspace.problem_dir(id)), draft);
    if let Some(known) = workspace.ids()?.into_iter().find(|id| draft.url.is_some() && is_known(id)) {
        return Ok(known);
    }
    let wanted = (draft.id.as_deref().and_then(id::portable_id))
        .or_else(|| id::problem_id(draft.url.as_deref()?))
        .or_else(|| id::from_title(draft.title.as_deref()?))
        .unwrap_or_else(|| "problem".to_owned());
    let nests_in_problem = wanted.match_indices('/').any(|(end, _)| workspace.has(&wanted[..end]));
    let wanted = if nests_in_problem { wanted.replace('/', "-") } else { wanted };
    let is_free = |id: &str| !workspace.problem_dir(id).exists() && !workspace.testdata_dir(id).exists();
    let fits = |id: &String| is_free(id) || (workspace.has(id) && is_same_problem(workspace, id, draft));
    Ok(id::numbered_ids(&wanted).find(fits).unwrap_or_default())
}

fn has_same_address(manifest: &Manifest, draft: &Draft) -> bool {
    let (Some(old), Some(new)) = (&manifest.url, &draft.url) else { return false };
    match (id::problem_id(old), id::problem_id(new)) {
        (Some(a), Some(b)) => a == b && old.contains("leetcode") == new.contains("leetcode"),
        // On some sites a contest's problems share one page.
        _ => old == new && manifest.title == draft.title,
    }
}

/// Many problems share a title, so the samples or the statement have to agree too.
fn is_same_problem(workspace: &Workspace, id: &str, draft: &Draft) -> bool {
    let manifest = Manifest::read_lenient(&workspace.problem_dir(id));
    // `judge new` gives a problem its id for a title.
    let old_title = manifest.title.as_deref().filter(|title| !id.ends_with(title));
    let has_other_title =
        old_title.zip(draft.title.as_deref()).is_some_and(|(old, new)| !old.contains(new) && !new.contains(old));
    let is_titled = draft.id.is_none() && draft.url.as_deref().and_then(id::problem_id).is_none();
    if (manifest.url.is_some() && draft.url.is_some()) || (has_other_title && is_titled) {
        return false;
    }
    let cases = stored_samples(workspace, id).unwrap_or_default();
    let shares_a_sample = draft.samples.iter().any(|sample| {
        let answer = sample.answer.as_deref().unwrap_or("");
        cases.iter().any(|case| same_text(&case.input, &sample.input) && same_text(&case.answer, answer))
    });
    let opening = |text: &str| text.chars().filter(|c| c.is_alphabetic()).take(OPENING_LETTERS).collect::<String>();
    let statement = files::read_text(&workspace.problem_dir(id).join("statement.md")).unwrap_or_default();
    let (old, new) = (opening(&statement), opening(&draft.statement));
    let (shorter, longer) = if old.len() < new.len() { (old, new) } else { (new, old) };
    let is_telling = shorter.chars().count() == OPENING_LETTERS
        || draft.title.as_ref().is_some_and(|title| shorter.len() > title.len());
    let agrees = is_telling && longer.starts_with(&shorter);
    shares_a_sample || agrees || same_text(&statement, &draft.statement) || (cases.is_empty() && draft.title.is_some())
}

pub(super) struct StoredSample {
    pub name: String,
    pub input: String,
    pub answer: String,
}

/// The problem's samples. A file that is not text equals no imported one.
pub(super) fn stored_samples(workspace: &Workspace, id: &str) -> Result<Vec<StoredSample>> {
    let testdata = workspace.testdata_dir(id);
    let dir = testdata.join("sample");
    let cases = if dir.is_dir() { problem::pair(&testdata, files::walk(&dir, 1)?)? } else { Vec::new() };
    let stored = |case: Case| {
        let answer = case.answer.and_then(|path| files::read_text(&path).ok()).unwrap_or_default();
        Some(StoredSample { name: case.name, input: files::read_text(&case.input).ok()?, answer })
    };
    Ok(cases.into_iter().filter_map(stored).collect())
}
