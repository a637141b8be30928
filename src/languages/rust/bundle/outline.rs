//! The modules of a flattened crate: what each defines, re-exports and mentions.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use regex::regex;
use syn::{Item, ItemExternCrate, ItemUse, TraitItem, UseTree, Visibility};

use super::syntax::{self, has_attribute, name_of, range};
use crate::languages::source::is_in_name;

#[derive(Default)]
pub struct Mentions {
    pub names: HashSet<String>,
    /// The names that may be reached through a re-export: not a method's, nor one that is plainly defined nearer.
    pub imported: HashSet<String>,
    /// The names that could be a module's or a crate's: those before `::`, and those in a `use`.
    pub paths: HashSet<String>,
    /// A glob import can bring in a trait that is then used only by its methods' names.
    pub has_glob: bool,
}

/// One name, or one glob, that a `use` brings in.
pub struct Import {
    /// For a glob, without the `*`.
    pub path: Vec<String>,
    /// `None` for a glob.
    pub bound: Option<String>,
    pub start: usize,
}

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub parent: Option<usize>,
    pub range: Range<usize>,
    /// Where an item can be added.
    pub end: usize,
    pub defined: BTreeSet<String>,
    /// Types and modules, which a module of the same name would clash with.
    pub types: BTreeSet<String>,
    pub imports: Vec<Import>,
    /// Its `pub use` items, which mention nothing until what they export is used.
    pub exports: Vec<ItemUse>,
    pub extern_crates: Vec<ItemExternCrate>,
    /// Its `#[macro_export]` macros, each with the `cfg` attributes that it stands under.
    pub exported_macros: Vec<(String, String)>,
    pub own_macros: BTreeSet<String>,
    /// Those of its macros that other modules can call without naming this one.
    pub macros: Vec<String>,
    /// Each trait's name and methods.
    pub traits: Vec<(String, Vec<String>)>,
    /// For each `impl`, the names in its trait and its type.
    pub impls: Vec<Vec<String>>,
    pub calls_macros: bool,
    pub mentions: Mentions,
}

/// The root is first, and a parent comes before its children.
#[derive(Default, derive_more::Deref)]
pub struct Outline(Vec<Module>);

impl Outline {
    pub fn of(text: &str, tree: &syn::File, tokens: TokenStream) -> Outline {
        let mut outline = Outline(vec![Module { range: 0..text.len(), end: text.len(), ..Module::default() }]);
        outline.add_items(0, &tree.items, text, "", false);
        outline.add_mentions(tokens);
        outline
    }

    /// The innermost module around the byte `at`.
    pub fn module_at(&self, at: usize) -> usize {
        self.0.iter().rposition(|module| module.range.contains(&at)).unwrap_or(0)
    }

    /// The module that `path` names when it is written in module `from`.
    pub fn resolve(&self, from: usize, path: &[String]) -> Option<usize> {
        path.iter().try_fold(from, |at, name| match name.as_str() {
            "crate" => Some(0),
            "self" => Some(at),
            "super" => self.0[at].parent,
            _ => self.0.iter().position(|module| module.parent == Some(at) && module.name == *name),
        })
    }

    fn add_items(&mut self, index: usize, items: &[Item], text: &str, cfgs: &str, shares_macros: bool) {
        for item in items {
            let (attributes, name) = syntax::parts(item);
            let own_cfgs = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
            let cfgs = own_cfgs.fold(cfgs.to_owned(), |cfgs, own| format!("{cfgs}#[{}] ", &text[range(&own.meta)]));
            let module = &mut self.0[index];
            module.defined.extend(name.map(name_of));
            if !matches!(item, Item::Fn(_) | Item::Const(_) | Item::Static(_) | Item::Macro(_)) {
                module.types.extend(name.map(name_of));
            }
            match item {
                Item::Mod(inner) => {
                    let Some((braces, items)) = &inner.content else { continue };
                    let (name, end) = (name_of(&inner.ident), braces.span.close().byte_range().start);
                    self.0.push(Module { name, parent: Some(index), range: range(item), end, ..Module::default() });
                    self.add_items(self.0.len() - 1, items, text, &cfgs, has_attribute(attributes, "macro_use"));
                }
                Item::Use(import) => {
                    module.imports.extend(imports(&import.tree, &[]));
                    if !matches!(import.vis, Visibility::Inherited) {
                        module.exports.push(import.clone());
                    }
                }
                Item::Macro(call) if name.is_none() => {
                    // Any name that a macro is given may be one that it defines.
                    module.calls_macros = true;
                    module.defined.extend(words(&text[range(&call.mac.tokens)]));
                }
                Item::Macro(_) => {
                    module.own_macros.extend(name.map(name_of));
                    let is_exported = has_attribute(attributes, "macro_export");
                    if is_exported {
                        module.exported_macros.extend(name.map(|name| (name_of(name), cfgs)));
                    }
                    if is_exported || shares_macros {
                        module.macros.extend(name.map(name_of));
                    }
                }
                Item::Trait(definition) => {
                    let member = |item: &TraitItem| match item {
                        TraitItem::Fn(method) => Some(name_of(&method.sig.ident)),
                        TraitItem::Const(constant) => Some(name_of(&constant.ident)),
                        _ => None,
                    };
                    let members = definition.items.iter().filter_map(member).collect();
                    module.traits.push((name_of(&definition.ident), members));
                }
                Item::Impl(block) => {
                    let head = block.trait_.iter().map(|(path, _)| range(path)).chain([range(&block.self_ty)]);
                    module.impls.push(head.flat_map(|part| words(&text[part])).collect());
                }
                Item::ExternCrate(import) => module.extern_crates.push(import.clone()),
                _ => {}
            }
        }
    }

    fn add_mentions(&mut self, tokens: TokenStream) {
        let exports: Vec<Range<usize>> = self.0.iter().flat_map(|module| &module.exports).map(range).collect();
        let mut use_end = 0;
        syntax::walk(tokens, &mut |token, at| {
            let start = token.span().byte_range().start;
            let is_word = matches!(token, TokenTree::Ident(_) | TokenTree::Literal(_));
            if !is_word || exports.iter().any(|export| export.contains(&start)) {
                return;
            }
            let (module, word) = (self.module_at(start), token.to_string());
            let defines = |module: &Module| module.defined.contains(&word) && !module.calls_macros;
            let is_near = if at.is_separator(-2) && at.get(-3).is_some() {
                self.0.iter().any(|module| at.is(-3, &module.name) && defines(module))
            } else if at.is(-1, ".") {
                !at.is(-2, ".")
            } else {
                start >= use_end && (defines(&self.0[module]) || at.is(-1, "fn"))
            };
            let mentions = &mut self.0[module].mentions;
            if word == "use" || word == "extern" {
                let mut ahead = at.tokens[at.index..].iter();
                let end = ahead.find(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';'));
                use_end = end.map_or(start, |end| range(end).start);
            } else if let TokenTree::Ident(ident) = token {
                if start < use_end || at.is_separator(1) {
                    mentions.paths.insert(name_of(ident));
                }
                if !at.is(-1, "mod") {
                    mentions.names.insert(name_of(ident));
                    if !is_near {
                        mentions.imported.insert(name_of(ident));
                    }
                }
            } else {
                // A format string can name a constant.
                let constants = regex!(r"\{([A-Z_][A-Z0-9_]*)").captures_iter(&word);
                mentions.imported.extend(constants.map(|found| found[1].to_owned()));
            }
        });
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()).map(str::to_owned)
}

/// What `tree` brings in when it follows the path `prefix`.
pub fn imports(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let with = |ident| [prefix, &[name_of(ident)]].concat();
    let (path, bound) = match tree {
        UseTree::Path(path) => return imports(&path.tree, &with(&path.ident)),
        UseTree::Group(group) => return group.items.iter().flat_map(|tree| imports(tree, prefix)).collect(),
        UseTree::Name(name) if name.ident == "self" => (prefix.to_vec(), prefix.last().cloned()),
        UseTree::Name(name) => (with(&name.ident), Some(name_of(&name.ident))),
        UseTree::Rename(rename) => (with(&rename.ident), Some(name_of(&rename.rename))),
        UseTree::Glob(_) => (prefix.to_vec(), None),
    };
    vec![Import { path, bound, start: range(tree).start }]
}

impl Module {
    pub fn declares(&self, name: &str) -> bool {
        self.types.contains(name)
            || self.imports.iter().any(|import| import.bound.as_deref() == Some(name) && import.path != [name])
    }

    pub fn has_glob(&self) -> bool {
        self.imports.iter().any(|import| import.bound.is_none() && import.path.first().is_some_and(|top| top != "std"))
    }
}
