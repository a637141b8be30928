//! A crate as one text: module files and included files are put in place, and tests are taken out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Item, ItemMod, Lit, LitStr, Meta, Token};

use super::syntax::{self, is_punct, is_word, range};
use crate::files;
use crate::languages::bundle::edits::Edits;
use crate::languages::bundle::{DEPTH_CAP, folder_of, real_path, within_cap};
use crate::model::{Error, Result};

const READ_CAP: usize = 5000;

pub struct Flattener {
    /// A library's enabled features. A solution's own `cfg`s are left for the site's compiler.
    features: Option<BTreeSet<String>>,
    pub read: Vec<PathBuf>,
    depth: usize,
}

impl Flattener {
    pub fn new(features: Option<BTreeSet<String>>) -> Flattener {
        Flattener { features, read: Vec::new(), depth: 0 }
    }

    /// Flattens `text`, the content of `file`, whose modules' files lie in `dir`.
    pub fn flatten(&mut self, file: &Path, text: &str, dir: PathBuf) -> Result<String> {
        let (tree, tokens) = syntax::parse(text, file)?;
        let mut visitor = Visitor {
            flattener: self,
            file,
            text,
            dir,
            is_nested: false,
            edits: Edits::of(text),
            length: 0,
            fault: None,
        };
        if visitor.is_left_out(&tree.attrs) {
            return Ok(String::new());
        }
        visitor.visit_file(&tree);
        visitor.settle_features(tokens);
        visitor.fault.map_or(Ok(visitor.edits.apply()), Err)
    }

    fn read(&mut self, file: &Path) -> Result<String> {
        if self.depth >= DEPTH_CAP || self.read.len() >= READ_CAP {
            let message = format!("files are included more than {DEPTH_CAP} deep or {READ_CAP} times");
            return Err(Error::usage(message).in_file(file).help("look for a file that includes itself"));
        }
        self.read.push(real_path(file)?);
        files::read_text(file)
    }

    pub fn file(&mut self, file: &Path, dir: PathBuf) -> Result<String> {
        let text = self.read(file)?;
        self.depth += 1;
        let flat = self.flatten(file, &text, dir);
        self.depth -= 1;
        flat
    }

    /// Whether a `cfg` predicate holds on the site, where that is known.
    fn holds(&self, predicate: &Meta) -> Option<bool> {
        let name = predicate.path().get_ident()?.to_string();
        match (name.as_str(), predicate) {
            ("test" | "doctest" | "doc", Meta::Path(_)) => Some(false),
            ("feature", _) => Some(self.features.as_ref()?.contains(&string_value(predicate)?)),
            ("cfg" | "all" | "any" | "not", Meta::List(list)) => {
                let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
                let values: Vec<Option<bool>> = parts.iter().map(|part| self.holds(part)).collect();
                let decisive = name == "any";
                let value = if values.contains(&Some(decisive)) {
                    decisive
                } else {
                    values.iter().all(Option::is_some).then_some(!decisive)?
                };
                Some(value != (name == "not"))
            }
            _ => None,
        }
    }
}

fn string_value(meta: &Meta) -> Option<String> {
    let Expr::Lit(value) = &meta.require_name_value().ok()?.value else { return None };
    if let Lit::Str(text) = &value.lit { Some(text.value()) } else { None }
}

struct Visitor<'a> {
    flattener: &'a mut Flattener,
    file: &'a Path,
    text: &'a str,
    dir: PathBuf,
    /// Within a `mod name { ... }` of this file.
    is_nested: bool,
    edits: Edits<'a>,
    length: usize,
    fault: Option<Error>,
}

impl Visitor<'_> {
    fn is_left_out(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|attribute| {
            let path = attribute.path();
            path.is_ident("test")
                || path.is_ident("bench")
                || (path.is_ident("cfg") && self.flattener.holds(&attribute.meta) == Some(false))
        })
    }

    /// Puts the text that `make` gives in place of `span`.
    fn splice(&mut self, span: std::ops::Range<usize>, make: impl FnOnce(&mut Flattener) -> Result<String>) {
        if self.fault.is_some() {
            return;
        }
        let made = make(self.flattener).and_then(|text| {
            self.length += text.len();
            within_cap(self.length, self.file).map(|()| text)
        });
        match made {
            Ok(text) => self.edits.replace(span, text),
            Err(fault) => self.fault = Some(fault),
        }
    }

    fn module_file(&mut self, module: &ItemMod, stated: Option<String>) {
        let name = syntax::name_of(&module.ident);
        let own_dir = self.dir.join(&name);
        let candidates = match &stated {
            Some(path) => vec![if self.is_nested { &self.dir } else { folder_of(self.file) }.join(path)],
            None => vec![self.dir.join(format!("{name}.rs")), own_dir.join("mod.rs")],
        };
        match candidates.iter().find(|path| path.is_file()) {
            Some(file) => {
                let dir = if stated.is_some() { folder_of(file).to_owned() } else { own_dir };
                self.splice(range(&module.semi), |flattener| {
                    Ok(format!(" {{\n{}\n}}", flattener.file(file, dir)?.trim_end()))
                });
                let paths = module.attrs.iter().filter(|attribute| attribute.path().is_ident("path"));
                paths.for_each(|attribute| self.edits.remove(range(attribute)));
            }
            None if syntax::has_attribute(&module.attrs, "cfg") => {}
            None => {
                let fault = Error::usage(format!("cannot find the file of the module `{name}`"))
                    .in_file(self.file)
                    .at(self.text, range(&module.ident).start)
                    .help(format!("create {}, or remove the line", files::shown(&candidates[0])));
                self.fault.get_or_insert(fault);
            }
        }
    }

    /// The site's compiler knows none of a library's features, so each test of one becomes its result.
    fn settle_features(&mut self, tokens: TokenStream) {
        let Some(features) = &self.flattener.features else { return };
        let mut predicates = Vec::new();
        syntax::walk(tokens, &mut |tokens, index| {
            if is_word(tokens.get(index), "cfg") || is_word(tokens.get(index), "cfg_attr") {
                let after = index + 1 + usize::from(is_punct(tokens.get(index + 1), '!'));
                predicates.extend(tokens.get(after).cloned());
            }
        });
        syntax::walk(predicates.into_iter().collect(), &mut |tokens, index| {
            if let [name, equals, TokenTree::Literal(value), ..] = &tokens[index..]
                && is_word(Some(name), "feature")
                && is_punct(Some(equals), '=')
            {
                let is_on = features.contains(value.to_string().trim_matches('"'));
                self.edits.replace(range(name).start..range(value).end, if is_on { "all()" } else { "any()" });
            }
        });
    }
}

impl<'ast> Visit<'ast> for Visitor<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        match item {
            _ if self.is_left_out(syntax::parts(item).0) => self.edits.remove(range(item)),
            Item::Macro(call) if call.mac.path.is_ident("include") => {
                let Ok(path) = call.mac.parse_body::<LitStr>() else { return };
                let file = folder_of(self.file).join(path.value());
                self.splice(range(item), |flattener| Ok(flattener.file(&file, folder_of(&file).to_owned())? + "\n"));
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        match item {
            ImplItem::Fn(method) if self.is_left_out(&method.attrs) => self.edits.remove(range(item)),
            _ => visit::visit_impl_item(self, item),
        }
    }

    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        let stated = module
            .attrs
            .iter()
            .find(|attribute| attribute.path().is_ident("path"))
            .and_then(|path| string_value(&path.meta));
        if module.content.is_none() {
            return self.module_file(module, stated);
        }
        let dir = self.dir.join(stated.unwrap_or_else(|| syntax::name_of(&module.ident)));
        let outer = (std::mem::replace(&mut self.dir, dir), std::mem::replace(&mut self.is_nested, true));
        visit::visit_item_mod(self, module);
        (self.dir, self.is_nested) = outer;
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        // Documentation that is read from a file is no comment of the code.
        if self.text[range(attribute)].starts_with('#') && self.text[range(attribute)].contains("include_str!") {
            self.edits.remove(range(attribute));
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let (Some(name), Ok(path)) = (call.path.get_ident(), call.parse_body::<LitStr>()) else { return };
        let file = folder_of(self.file).join(path.value());
        match name.to_string().as_str() {
            "include" => self.splice(range(call), |flattener| Ok(format!("({}\n)", flattener.read(&file)?))),
            "include_str" => self.splice(range(call), |flattener| Ok(format!("{:?}", flattener.read(&file)?))),
            "include_bytes" => self.splice(range(call), |flattener| {
                flattener.read.push(real_path(&file)?);
                Ok(format!("b\"{}\"", files::read_bytes(&file)?.escape_ascii()))
            }),
            _ => {}
        }
    }
}
