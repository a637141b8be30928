//! Rewriting a crate's paths and macros for its place in the bundle, in forms that every edition accepts.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::Unit;
use super::outline::Module;
use super::syntax::{Cursor, name_of, range};
use crate::languages::bundle::Edits;

/// Words that can stand before the `::` that opens a path.
const BEFORE_PATH: &str = "use as in for impl dyn let mut return match if else while where const break";
/// What edition 2021 added to the prelude: the trait, its module and its method.
const NEWER_PRELUDE: [(&str, &str, &str); 3] =
    [("TryFrom", "convert", "try_from"), ("TryInto", "convert", "try_into"), ("FromIterator", "iter", "from_iter")];

struct Rewriter<'a> {
    units: &'a [Unit],
    unit: &'a Unit,
    edits: Edits<'a>,
    /// The crates whose macros are in scope everywhere.
    macro_sources: Vec<&'a Unit>,
    hoisted: &'a mut BTreeSet<String>,
}

/// Where a run of tokens stands.
#[derive(Clone, Copy, Default)]
struct Context {
    in_macro: bool,
    /// In the braces of a `use`: whether a path comes before them.
    in_use: Option<bool>,
}

/// The text of what stays of `unit`. Items that work only at the bundle's root are added to `hoisted`.
pub fn rewrite(unit: &Unit, units: &[Unit], hoisted: &mut BTreeSet<String>) -> String {
    let macro_sources = Vec::from_iter(unit.is_library().then_some(unit));
    let mut rewriter = Rewriter { units, unit, edits: Edits::of(&unit.text), macro_sources, hoisted };
    unit.kept.remove_the_rest(&unit.outline, &mut rewriter.edits);
    for import in unit.outline.iter().flat_map(|module| &module.extern_crates) {
        rewriter.extern_crate(import);
    }
    for attribute in &unit.attributes {
        // The other attributes of a root are refused on a module, or would be stricter than the site.
        let is_comment = attribute.path().is_ident("doc") && attribute.meta.require_list().is_err();
        if unit.is_library() && !is_comment && !attribute.path().is_ident("allow") {
            rewriter.edits.remove(range(attribute));
        }
    }
    rewriter.tokens(unit.tokens.clone(), Context::default());
    for module in unit.outline.iter() {
        rewriter.import_newer_prelude(module);
    }
    rewriter.edits.apply()
}

impl<'a> Rewriter<'a> {
    fn dependency(&self, name: &str) -> Option<&'a Unit> {
        self.unit.used.get(name).map(|&index| &self.units[index])
    }

    fn extern_crate(&mut self, import: &syn::ItemExternCrate) {
        let name = name_of(&import.ident);
        let macro_use = import.attrs.iter().find(|attribute| attribute.path().is_ident("macro_use"));
        let alias = import.rename.as_ref().map(|(_, alias)| name_of(alias));
        if let Some(target) = self.dependency(&name) {
            if macro_use.is_some() {
                self.macro_sources.push(target);
            }
            let module = &target.module;
            match alias.or(self.unit.is_library().then_some(name)) {
                Some(alias) => self.edits.replace(range(import), format!("pub(crate) use crate::{module} as {alias};")),
                None => self.edits.remove(range(import)),
            }
        } else if self.unit.is_library() {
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
                let import = format!("\n#[allow(unused_imports)]\nuse std::{parent}::{name};\n");
                self.edits.replace(module.end..module.end, import);
            }
        }
    }

    fn tokens(&mut self, stream: TokenStream, context: Context) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut in_use = context.in_use.is_some();
        let is_before_2024 = self.unit.is_library() && self.unit.edition.as_str() < "2024";
        for (index, token) in tokens.iter().enumerate() {
            let at = Cursor { tokens: &tokens, index };
            let is_within_path = continues_path(at) || context.in_use == Some(true);
            match token {
                TokenTree::Group(group) if !is_doc(group) => {
                    let in_macro = context.in_macro || at.is(-3, "macro_rules");
                    self.tokens(group.stream(), Context { in_macro, in_use: in_use.then_some(is_within_path) });
                }
                TokenTree::Ident(word) if word == "use" => in_use = !at.is(1, "<"),
                // Alone it is the `crate` of `pub(crate)`.
                TokenTree::Ident(word) if word == "crate" && (tokens.len() == 1 || at.is(-1, "extern")) => {}
                TokenTree::Ident(word) if word == "crate" => self.edits.replace(range(word), self.own_root()),
                TokenTree::Ident(word) if word == "gen" && is_before_2024 && !at.is(-1, "'") => {
                    self.edits.replace(range(word), "r#gen");
                }
                TokenTree::Ident(word) if !is_within_path && !at.is(-1, "$") => {
                    if let Some(text) = self.changed(&name_of(word), at, in_use, context) {
                        let first = if at.is_separator(-2) { &tokens[index - 2] } else { token };
                        self.edits.replace(range(first).start..range(word).end, text);
                    }
                }
                TokenTree::Punct(punct) if punct.as_char() == ';' => in_use = false,
                _ => {}
            }
        }
    }

    fn own_root(&self) -> String {
        if self.unit.is_library() { format!("crate::{}", self.unit.module) } else { "crate".to_owned() }
    }

    /// What stands for a name that continues no path, if that has to change.
    fn changed(&mut self, name: &str, at: Cursor, in_use: bool, context: Context) -> Option<String> {
        if at.is(-2, "macro_rules") {
            return self.exported_macro(name);
        }
        if at.is(1, "!") && matches!(at.get(2), Some(TokenTree::Group(_))) {
            return Some(format!("crate::{}", self.exported_macro(name)?));
        }
        let starts_path = if in_use { !at.is(-1, "as") } else { at.is_separator(1) };
        if starts_path { self.path_root(name, at, in_use, context) } else { None }
    }

    fn exported_macro(&self, name: &str) -> Option<String> {
        if !self.unit.is_library() && self.unit.outline.iter().any(|module| module.own_macros.contains(name)) {
            return None;
        }
        let source = self.macro_sources.iter().find(|source| source.macros.contains_key(name))?;
        Some(source.macro_name(name))
    }

    fn path_root(&mut self, name: &str, at: Cursor, in_use: bool, context: Context) -> Option<String> {
        let (outline, is_library) = (&self.unit.outline, self.unit.is_library());
        let (index, is_absolute) = (outline.module_at(range(at.get(0)?).start), at.is_separator(-2));
        let (module, top) = (&outline[index], &outline[0]);
        // In edition 2015 the path of a `use` starts at the root.
        let is_from_root = self.unit.edition == "2015" && (in_use || is_absolute);
        let is_whole = !at.is(1, ":");
        if let Some(target) = self.dependency(name)
            && (is_absolute || !module.types.contains(name))
        {
            let is_in_scope = !is_library && index == 0 && !context.in_macro && !is_absolute && target.module == name;
            return (!is_in_scope).then(|| format!("crate::{}", target.module));
        }
        if name == "core" && !module.declares(name) {
            self.hoisted.insert("extern crate core;".to_owned());
        }
        if is_from_root && (top.declares(name) || (is_whole && top.defined.contains(name) && !top.calls_macros)) {
            return Some(format!("{}::{name}", self.own_root()));
        }
        if is_whole && let Some(renamed) = self.exported_macro(name) {
            let alias = if at.is(1, "as") { String::new() } else { format!(" as {name}") };
            return Some(format!("crate::{renamed}{alias}"));
        }
        let is_own_type = || outline.iter().any(|other| other.types.contains(name));
        if in_use && !is_absolute && matches!(name, "Option" | "Result") && !module.declares(name) && !is_own_type() {
            return Some(format!("::std::{}::{name}", name.to_lowercase()));
        }
        let is_globbed = module.has_glob() && name.starts_with(char::is_uppercase) && is_own_type();
        let is_relative = in_use && !is_absolute && !is_from_root && !context.in_macro && (index > 0 || is_library);
        (is_relative && (module.declares(name) || is_globbed)).then(|| format!("self::{name}"))
    }
}

fn continues_path(at: Cursor) -> bool {
    let follows_name = match at.get(-3) {
        Some(TokenTree::Ident(word)) => !BEFORE_PATH.split(' ').any(|known| word == known),
        // The `>` of `->` and `=>` closes no generics.
        _ => at.is(-3, ">") && !at.is(-4, "-") && !at.is(-4, "="),
    };
    at.is_separator(-2) && follows_name
}

/// A doc comment is lexed as an attribute whose tokens all share its span.
fn is_doc(group: &Group) -> bool {
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket && matches!(first, Some(TokenTree::Ident(word)) if word == "doc")
}
