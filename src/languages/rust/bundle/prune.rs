//! Leaving out the modules that nothing uses.
//!
//! Use is judged by names alone, without resolving them, so a doubt keeps a module.

use std::collections::HashSet;

use syn::UseTree;

use super::outline::{self, Import, Mentions, Outline};
use super::syntax::range;
use crate::languages::bundle::Edits;

/// What stays of one crate.
#[derive(Default)]
pub struct Kept {
    pub modules: Vec<bool>,
    /// The starts of the re-exports that stay.
    exports: HashSet<usize>,
    /// The names that its remaining code starts paths with.
    pub paths: HashSet<String>,
}

impl Kept {
    pub fn root_of(outline: &Outline) -> Kept {
        Kept { modules: (0..outline.len()).map(|index| index == 0).collect(), ..Kept::default() }
    }

    pub fn size(&self) -> usize {
        self.modules.iter().filter(|is_kept| **is_kept).count() + self.exports.len()
    }

    /// Keeps what `usage`, the mentions of all code that stays, calls for, and adds to it. Repeat until nothing grows.
    pub fn grow(&mut self, outline: &Outline, usage: &mut Mentions) {
        let exports = |index: usize| outline[index].exports.iter().flat_map(|item| outline::imports(&item.tree, &[]));
        let globs = |index: usize| exports(index).filter(|import| import.bound.is_none());
        let glob_targets = |index: usize| globs(index).filter_map(move |glob| outline.resolve(index, &glob.path));
        let globbed: HashSet<usize> = (0..outline.len()).flat_map(glob_targets).collect();
        for (index, module) in outline.iter().enumerate().rev() {
            for (name, methods) in &module.traits {
                if usage.has_glob && methods.iter().any(|method| usage.names.contains(method)) {
                    usage.names.insert(name.clone());
                    usage.imported.insert(name.clone());
                }
            }
            let offers_used_name = || {
                module.defined.iter().any(|name| usage.imported.contains(name))
                    || exports(index).any(|import| import.bound.is_some_and(|name| usage.imported.contains(&name)))
                    || glob_targets(index).any(|target| self.modules[target])
            };
            self.modules[index] = self.modules[index]
                || usage.paths.contains(&module.name)
                || module.macros.iter().any(|name| usage.names.contains(name))
                || (globbed.contains(&index) && offers_used_name())
                || extends_used_type(outline, index, usage);
            if !self.modules[index] {
                continue;
            }
            if let Some(parent) = module.parent {
                self.modules[parent] = true;
            }
            let all_globs = module.imports.iter().filter(|import| import.bound.is_none());
            usage.has_glob |= all_globs.count() > globs(index).count() && module.has_glob();
            usage.names.extend(module.mentions.names.iter().cloned());
            usage.imported.extend(module.mentions.imported.iter().cloned());
            self.paths.extend(module.mentions.paths.iter().cloned());
            for import in exports(index) {
                if self.is_used(&import, index, outline, usage) {
                    self.exports.insert(import.start);
                    usage.names.extend(import.path.iter().cloned());
                    usage.imported.extend(import.path.iter().cloned());
                    self.paths.extend(import.path);
                }
            }
        }
        usage.paths.extend(self.paths.iter().cloned());
    }

    fn is_used(&self, export: &Import, index: usize, outline: &Outline, usage: &Mentions) -> bool {
        let Some(bound) = &export.bound else {
            return outline.resolve(index, &export.path).is_none_or(|target| self.modules[target]);
        };
        // A trait from elsewhere is used without being named, and its methods are not known here.
        let is_own = outline.resolve(index, &export.path[..export.path.len().min(1)]).is_some();
        let may_be_trait = bound.starts_with(char::is_uppercase) && !is_own;
        let traits = outline.iter().flat_map(|module| &module.traits).filter(|(it, _)| export.path.last() == Some(it));
        let callers = if usage.has_glob { &usage.names } else { &outline[index].mentions.names };
        let is_called = traits.flat_map(|(_, methods)| methods).any(|method| callers.contains(method));
        usage.imported.contains(bound) || bound == "_" || may_be_trait || is_called
    }

    pub fn remove_the_rest(&self, outline: &Outline, edits: &mut Edits) {
        for (module, is_kept) in outline.iter().zip(&self.modules) {
            if !is_kept {
                edits.remove(module.range.clone());
            }
            for item in &module.exports {
                if !self.trim(&item.tree, edits) {
                    edits.remove(range(item));
                }
            }
        }
    }

    /// Removes the unused branches of a `use`, and says whether any is left.
    fn trim(&self, tree: &UseTree, edits: &mut Edits) -> bool {
        match tree {
            UseTree::Path(path) => self.trim(&path.tree, edits),
            UseTree::Group(group) => {
                let unused = Vec::from_iter(group.items.pairs().filter(|branch| !self.trim(branch.value(), edits)));
                for branch in &unused {
                    edits.replace(range(branch), "");
                }
                unused.len() < group.items.len()
            }
            _ => self.exports.contains(&range(tree).start),
        }
    }
}

/// An `impl` applies wherever it stands, so a module that only adds to others' types is needed though never named.
fn extends_used_type(outline: &Outline, index: usize, usage: &Mentions) -> bool {
    let module = &outline[index];
    let is_own = |name: &String| module.types.contains(name);
    let is_of_crate = |name: &&String| outline.iter().any(|other| other.types.contains(*name));
    let is_needed = |names: &Vec<String>| {
        !names.iter().any(is_own) && names.iter().filter(is_of_crate).all(|name| usage.names.contains(name))
    };
    module.impls.iter().any(is_needed) || (module.calls_macros && module.types.is_empty())
}
