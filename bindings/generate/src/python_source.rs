//! What the Python binding's source declares to PyO3.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Expr, Field, Ident, ImplItem, ImplItemFn, Item, ItemFn, ItemType, Lit, LitInt,
    LitStr, Token, Type, braced, bracketed, parenthesized,
};
use xshell::Shell;

#[derive(Default)]
pub struct Source {
    pub functions: Vec<ItemFn>,
    /// By their names in Rust.
    pub classes: BTreeMap<String, Class>,
    /// Those of `types.rs` are named as they are used, like `types::Index`.
    pub aliases: BTreeMap<String, ItemType>,
}

#[derive(Default)]
pub struct Class {
    /// The [`settings`] of `#[pyclass]`.
    pub settings: BTreeMap<String, String>,
    pub methods: Vec<ImplItemFn>,
    /// Its name in a spec. This and the rest are for a class of `classes!`.
    pub game: Option<String>,
    pub constants: Vec<(Ident, LitInt)>,
    pub values: Vec<Field>,
}

impl Source {
    pub fn read(shell: &Shell) -> Result<Self> {
        let (mut source, mut paths) = (Self::default(), shell.read_dir("bindings/python/src")?);
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(shell.read_dir(path)?);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let prefix = if path.ends_with("types.rs") {
                    "types::"
                } else {
                    ""
                };
                let added = source.add_file(&shell.read_file(&path)?, prefix);
                added.with_context(|| path.display().to_string())?;
            }
        }
        // A callback is a function too, but not one of the module's.
        let module = shell.read_file("bindings/python/src/lib.rs")?;
        let is_added = |own: &ItemFn| module.contains(&format!("{}, module)", own.sig.ident));
        source.functions.retain(is_added);
        Ok(source)
    }

    fn add_file(&mut self, text: &str, alias_prefix: &str) -> syn::Result<()> {
        for item in syn::parse_file(text)?.items {
            match item {
                Item::Fn(function) if has(&function.attrs, "pyfunction") => {
                    self.functions.push(function)
                }
                Item::Type(alias) => {
                    _ = self
                        .aliases
                        .insert(format!("{alias_prefix}{}", alias.ident), alias)
                }
                Item::Struct(class) if has(&class.attrs, "pyclass") => {
                    self.class(&class.ident).settings = settings(&class.attrs, "pyclass")?;
                }
                Item::Impl(block) if has(&block.attrs, "pymethods") => {
                    let methods = block.items.into_iter().map(|item| match item {
                        ImplItem::Fn(method) => Ok(method),
                        other => Err(syn::Error::new_spanned(
                            other,
                            "the stub takes only methods",
                        )),
                    });
                    let methods = methods.collect::<syn::Result<_>>()?;
                    if let Type::Path(class) = *block.self_ty {
                        self.class(class.path.require_ident()?).methods = methods;
                    }
                }
                Item::Macro(call) if call.mac.path.is_ident("classes") => {
                    (|input: ParseStream| self.add_games(input)).parse2(call.mac.tokens)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn class(&mut self, name: &Ident) -> &mut Class {
        self.classes.entry(name.to_string()).or_default()
    }

    /// Reads the call of `classes!`.
    fn add_games(&mut self, input: ParseStream) -> syn::Result<()> {
        let constant = |input: ParseStream| {
            let (_, _, name): (Ident, Token![::], _) =
                (input.parse()?, input.parse()?, input.parse()?);
            input.parse::<Token![=]>()?;
            Ok((name, input.parse()?))
        };
        while !input.is_empty() {
            input.call(Attribute::parse_outer)?;
            let class = self.class(&input.parse()?);
            let (name, body);
            parenthesized!(name in input);
            braced!(body in input);
            class.game = Some(name.parse::<LitStr>()?.value());
            while !body.is_empty() {
                let (part, _): (Ident, Token![:]) = (body.parse()?, body.parse()?);
                let list;
                if part == "methods" {
                    braced!(list in body);
                    while !list.is_empty() {
                        class.methods.push(list.parse()?);
                    }
                } else {
                    bracketed!(list in body);
                    if part == "constants" {
                        class
                            .constants
                            .extend(list.parse_terminated(constant, Token![,])?);
                    } else {
                        class
                            .values
                            .extend(list.parse_terminated(Field::parse_named, Token![,])?);
                    }
                }
                body.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

pub fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|own| own.path().is_ident(name))
}

/// What the attributes of this name set. A flag's value is empty, and a signature has no spaces.
pub fn settings(attributes: &[Attribute], name: &str) -> syn::Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    for attribute in attributes.iter().filter(|own| own.path().is_ident(name)) {
        attribute.parse_nested_meta(|setting| {
            let mut value = String::new();
            if setting.input.parse::<Option<Token![=]>>()?.is_some() {
                if setting.path.is_ident("signature") {
                    let list;
                    parenthesized!(list in setting.input);
                    value = list
                        .parse::<proc_macro2::TokenStream>()?
                        .to_string()
                        .split_whitespace()
                        .collect();
                } else {
                    value = string(&setting.input.parse()?).unwrap_or_default();
                }
            }
            found.insert(setting.path.require_ident()?.to_string(), value);
            Ok(())
        })?;
    }
    Ok(found)
}

/// The value of a string literal.
pub fn string(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
        _ => None,
    }
}
