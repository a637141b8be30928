//! Rewriting a crate's paths and macros for its place in the bundle, in forms that every edition accepts.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::Item;

use super::outline::{Module, Outline};
use super::syntax::{self, is_punct, is_separator, is_word, name_of, range};
use crate::languages::bundle::edits::Edits;

/// Words that can stand before the `::` that opens a path.
const BEFORE_PATH: &str = "use as in for impl dyn let mut return match if else while where const break";
/// What edition 2021 added to the prelude: the trait, its module and its method.
const NEWER_PRELUDE: [(&str, &str, &str); 3] =
    [("TryFrom", "convert", "try_from"), ("TryInto", "convert", "try_into"), ("FromIterator", "iter", "from_iter")];

/// An inlined crate, as other code sees it.
#[derive(Clone, Default)]
pub struct Inlined {
    pub module: String,
    /// Its exported macros, each with its `cfg` attributes.
    pub macros: BTreeMap<String, String>,
}

impl Inlined {
    /// `#[macro_export]` puts a macro at the bundle's root, where its own name could clash with a `use` of it.
    pub fn macro_name(&self, name: &str) -> String {
        format!("__{}_{name}", self.module)
    }
}

pub struct Rewriter<'a, 'text> {
    pub outline: &'a Outline,
    pub edits: &'a mut Edits<'text>,
    /// `None` for the solution itself.
    pub own: Option<&'a Inlined>,
    /// By the names that this crate's code uses.
    pub dependencies: BTreeMap<&'a str, &'a Inlined>,
    /// The paths of its `use` items start at the crate's root, as in edition 2015.
    pub uses_from_root: bool,
    pub is_before_2024: bool,
    /// The crates whose macros are in scope everywhere.
    pub macro_sources: Vec<&'a Inlined>,
    /// Items that work only at the bundle's root.
    pub hoisted: &'a mut BTreeSet<String>,
}

/// Where a run of tokens stands.
#[derive(Clone, Copy, Default)]
struct Context {
    in_macro: bool,
    /// In the braces of a `use`: whether a path comes before them.
    in_use: Option<bool>,
}

impl<'a> Rewriter<'a, '_> {
    pub fn rewrite(mut self, tree: &syn::File, tokens: TokenStream) {
        self.macro_sources.extend(self.own);
        self.extern_crates(&tree.items);
        if self.own.is_some() {
            // The other attributes of a root are refused on a module, or would be stricter than the site.
            let is_harmless = |attribute: &syn::Attribute| {
                attribute.path().is_ident("allow")
                    || (attribute.path().is_ident("doc") && attribute.meta.require_list().is_err())
            };
            for attribute in tree.attrs.iter().filter(|attribute| !is_harmless(attribute)) {
                self.edits.remove(range(attribute));
            }
        }
        self.tokens(tokens, Context::default());
        for module in &self.outline.0 {
            self.import_newer_prelude(module);
        }
    }

    fn extern_crates(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => self.extern_crates(items),
                Item::ExternCrate(import) => self.extern_crate(import),
                _ => {}
            }
        }
    }

    fn extern_crate(&mut self, import: &syn::ItemExternCrate) {
        let name = name_of(&import.ident);
        let macro_use = import.attrs.iter().find(|attribute| attribute.path().is_ident("macro_use"));
        let alias = import.rename.as_ref().map(|(_, alias)| name_of(alias));
        if let Some(&target) = self.dependencies.get(name.as_str()) {
            if macro_use.is_some() {
                self.macro_sources.push(target);
            }
            match alias.or_else(|| self.own.map(|_| name)) {
                Some(alias) => {
                    self.edits.replace(range(import), format!("pub(crate) use crate::{} as {alias};", target.module))
                }
                None => self.edits.remove(range(import)),
            }
        } else if self.own.is_some() {
            if let Some(attribute) = macro_use {
                self.edits.remove(range(attribute));
            }
            if name != "std" && name != "self" {
                let alias = alias.map_or(String::new(), |alias| format!(" as {alias}"));
                let attribute =
                    if macro_use.is_some() && name != "alloc" && name != "core" { "#[macro_use] " } else { "" };
                self.hoisted.insert(format!("{attribute}extern crate {name}{alias};"));
            }
        }
    }

    fn import_newer_prelude(&mut self, module: &Module) {
        for (name, parent, method) in NEWER_PRELUDE {
            if [name, method].iter().any(|word| module.mentions.names.contains(*word)) && !module.declares(name) {
                self.edits.insert(module.end, format!("\n#[allow(unused_imports)]\nuse std::{parent}::{name};\n"));
            }
        }
    }

    fn own_root(&self) -> String {
        self.own.map_or("crate::".to_owned(), |own| format!("crate::{}::", own.module))
    }

    fn tokens(&mut self, stream: TokenStream, context: Context) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut in_use = context.in_use.is_some();
        for (index, token) in tokens.iter().enumerate() {
            let back = |count: usize| index.checked_sub(count).and_then(|at| tokens.get(at));
            let follows_separator = index >= 2 && is_separator(&tokens, index - 2);
            let continues_path = follows_separator
                && match back(3) {
                    Some(TokenTree::Ident(word)) => !BEFORE_PATH.split(' ').any(|known| word == known),
                    // The `>` of `->` and `=>` closes no generics.
                    before => is_punct(before, '>') && !is_punct(back(4), '-') && !is_punct(back(4), '='),
                };
            match token {
                // A doc comment is lexed as an attribute whose tokens all share its span.
                TokenTree::Group(group)
                    if is_word(group.stream().into_iter().next().as_ref(), "doc")
                        && group.delimiter() == Delimiter::Bracket => {}
                TokenTree::Group(group) => {
                    let in_macro = context.in_macro || is_word(back(3), "macro_rules");
                    let in_use = in_use.then_some(continues_path || context.in_use == Some(true));
                    self.tokens(group.stream(), Context { in_macro, in_use });
                }
                TokenTree::Ident(word) if word == "use" => in_use = !is_punct(tokens.get(index + 1), '<'),
                TokenTree::Ident(word) if word == "crate" => {
                    // Alone it is the `crate` of `pub(crate)`.
                    if let Some(own) = self.own
                        && tokens.len() > 1
                        && !is_word(back(1), "extern")
                    {
                        self.edits.replace(range(word), format!("crate::{}", own.module));
                    }
                }
                TokenTree::Ident(word) if word == "gen" && self.is_before_2024 && !is_punct(back(1), '\'') => {
                    self.edits.replace(range(word), "r#gen");
                }
                TokenTree::Ident(_) if continues_path || is_punct(back(1), '$') || context.in_use == Some(true) => {}
                TokenTree::Ident(word) => {
                    let name = name_of(word);
                    let start = range(if follows_separator { &tokens[index - 2] } else { token }).start;
                    let is_call = is_punct(tokens.get(index + 1), '!')
                        && matches!(tokens.get(index + 2), Some(TokenTree::Group(_)));
                    let is_definition = is_word(back(2), "macro_rules");
                    let changed = if is_definition || is_call {
                        self.exported_macro(&name)
                            .map(|renamed| if is_definition { renamed } else { format!("crate::{renamed}") })
                    } else if is_word(back(1), "as") && in_use {
                        None
                    } else if in_use || is_separator(&tokens, index + 1) {
                        let root = Root {
                            name: &name,
                            at: start,
                            in_use,
                            is_absolute: follows_separator,
                            next: tokens.get(index + 1),
                        };
                        self.path_root(&root, context)
                    } else {
                        None
                    };
                    if let Some(text) = changed {
                        self.edits.replace(start..range(word).end, text);
                    }
                }
                TokenTree::Punct(punct) if punct.as_char() == ';' => in_use = false,
                _ => {}
            }
        }
    }

    fn exported_macro(&self, name: &str) -> Option<String> {
        let is_shadowed = self.own.is_none() && self.outline.0.iter().any(|module| module.own_macros.contains(name));
        let source = self.macro_sources.iter().find(|source| source.macros.contains_key(name) && !is_shadowed)?;
        Some(source.macro_name(name))
    }

    /// What stands for the first name of a path, if that has to change.
    fn path_root(&mut self, root: &Root, context: Context) -> Option<String> {
        let Root { name, in_use, is_absolute, .. } = *root;
        let index = self.outline.module_at(root.at);
        let (module, top) = (&self.outline.0[index], &self.outline.0[0]);
        let is_from_root = self.uses_from_root && (in_use || is_absolute);
        let is_whole = !is_punct(root.next, ':');
        if let Some(target) = self.dependencies.get(name)
            && (is_absolute || !module.types.contains(name))
        {
            let is_in_scope =
                self.own.is_none() && index == 0 && !context.in_macro && !is_absolute && target.module == name;
            return (!is_in_scope).then(|| format!("crate::{}", target.module));
        }
        if name == "core" && !module.declares(name) {
            self.hoisted.insert("extern crate core;".to_owned());
        }
        if is_from_root && (top.declares(name) || (is_whole && top.defined.contains(name) && !top.calls_macros)) {
            return Some(format!("{}{name}", self.own_root()));
        }
        if is_whole && let Some(renamed) = self.exported_macro(name) {
            return Some(if is_word(root.next, "as") {
                format!("crate::{renamed}")
            } else {
                format!("crate::{renamed} as {name}")
            });
        }
        let is_own_type = || self.outline.0.iter().any(|other| other.types.contains(name));
        if in_use && !is_absolute && matches!(name, "Option" | "Result") && !module.declares(name) && !is_own_type() {
            return Some(format!("::std::{}::{name}", name.to_lowercase()));
        }
        let is_globbed = module.has_glob() && name.starts_with(char::is_uppercase) && is_own_type();
        let is_relative =
            in_use && !is_absolute && !is_from_root && !context.in_macro && (index > 0 || self.own.is_some());
        (is_relative && (module.declares(name) || is_globbed)).then(|| format!("self::{name}"))
    }
}

/// The first name of a path.
#[derive(Clone, Copy)]
struct Root<'a> {
    name: &'a str,
    at: usize,
    in_use: bool,
    /// It follows a `::`.
    is_absolute: bool,
    next: Option<&'a TokenTree>,
}

/// The `#[macro_export]` macros of the modules that stay, each with the `cfg` attributes that it stands under.
pub fn exported_macros(
    text: &str,
    items: &[Item],
    cfgs: &str,
    is_kept: &impl Fn(usize) -> bool,
) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for item in items.iter().filter(|item| is_kept(range(item).start)) {
        let (attributes, name) = syntax::parts(item);
        let own = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let cfgs = own.fold(cfgs.to_owned(), |cfgs, attribute| format!("{cfgs}#[{}] ", &text[range(&attribute.meta)]));
        let inner = match (item, name) {
            (Item::Mod(module), _) => {
                module.content.iter().flat_map(|(_, items)| exported_macros(text, items, &cfgs, is_kept)).collect()
            }
            (Item::Macro(_), Some(name)) if syntax::has_attribute(attributes, "macro_export") => {
                vec![(name_of(name), cfgs)]
            }
            _ => Vec::new(),
        };
        // Two definitions are alternatives, so one of them is always there.
        for (name, cfgs) in inner {
            found.entry(name).and_modify(String::clear).or_insert(cfgs);
        }
    }
    found
}
