//! The stub of Python's native module.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use gridrules::OptionType;
use syn::{Attribute, FnArg, Pat, ReturnType, Signature, Type};
use xshell::Shell;

use crate::catalog::{Catalog, Family};
use crate::python_source::{Class, Source, has, settings};
use crate::python_types::{Speller, name_of};

const PREAMBLE: &str = "# Written by `cargo xtask generate` from bindings/python/src and the options' rows. Do not edit.
# ruff: noqa: E501, I001, RUF022
# fmt: off

from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar, Final, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypedDict, final, overload

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack, disjoint_base
";

const ALIASES: &str = r#"_Integers: TypeAlias = NDArray[np.integer[Any]]
_Envs: TypeAlias = gymnasium.vector.VectorEnv[Any, Any, Any]
_Spin: TypeAlias = Literal["none", "mini", "full"]
"#;

/// What `module.add` adds.
const CONSTANTS: [(&str, &str); 3] = [
    ("__version__", "str"),
    ("FEATURE_NAMES", "Final[tuple[str, ...]]"),
    ("_BOT_NAMES", "Final[tuple[str, ...]]"),
];

/// Those that `object` has, and the one that only pickles call.
const UNLISTED: [&str; 5] = ["__hash__", "__reduce__", "__repr__", "__str__", "_restore"];

pub fn stub(shell: &Shell, catalog: &Catalog) -> Result<String> {
    let source = Source::read(shell)?;
    let speller = Speller {
        source: &source,
        own: "Self",
        overload: 0,
    };
    // Each name of the module, with its text.
    let mut items: BTreeMap<String, String> = (CONSTANTS.iter())
        .map(|(name, kind)| (name.to_string(), format!("{name}: {kind}\n")))
        .collect();
    for own in &source.functions {
        let (name, text) = function(speller, &own.attrs, &own.sig)?;
        items.insert(name, text);
    }
    let (mut keywords, mut overloads) = (String::new(), String::new());
    for (name, own) in &source.classes {
        let name = own.settings.get("name").unwrap_or(name);
        items.insert(name.clone(), class(speller, name, own)?);
        if let Some(game) = catalog
            .games
            .iter()
            .find(|game| own.game.as_deref() == Some(game.name))
        {
            keywords += &options(name, game);
            overloads += &format!(
                "@overload\ndef make(name: Literal[{:?}], **options: Unpack[_{name}Options]) -> {name}: ...\n",
                game.name
            );
        }
    }
    let make = items.get_mut("make").context("there is no function make")?;
    *make = format!("{overloads}@overload\n{make}");

    let names: String = items
        .keys()
        .map(|name| format!("    {name:?},\n"))
        .collect();
    let body = items.into_values().collect::<Vec<_>>().join("\n");
    let records = records_in(
        &body,
        &shell.read_file("bindings/python/gridrules/_records.py")?,
    );
    Ok(format!(
        "{PREAMBLE}\nfrom gridrules._records import {records}\n\n__all__ = [\n{names}]\n\n{ALIASES}\n{keywords}{body}"
    ))
}

/// The classes of a Python module that the text names.
fn records_in(text: &str, module: &str) -> String {
    let classes = module
        .lines()
        .filter_map(|line| line.strip_prefix("class ")?.strip_suffix(':'));
    let words = || text.split(|letter: char| !letter.is_alphanumeric());
    let used = classes.filter(|&class| words().any(|word| word == class));
    used.collect::<Vec<_>>().join(", ")
}

fn options(class: &str, game: &Family) -> String {
    let mut text = format!("class _{class}Options(TypedDict, total=False):\n");
    for row in game.options() {
        let kind = match row.values {
            OptionType::Whole(..) => "SupportsIndex",
            OptionType::Real(..) => "SupportsFloat",
            OptionType::Flag => "bool",
            // A `Literal` would refuse a word that is read at run time.
            OptionType::Choice(_) | OptionType::Letters(..) => "str",
            OptionType::Beside(_) => "Sequence[Sequence[SupportsIndex] | _Integers] | _Integers",
        };
        text += &format!("    {}: {kind} | None\n", row.name);
    }
    text + "\n"
}

fn class(speller: Speller, name: &str, class: &Class) -> Result<String> {
    let is = |flag| class.settings.contains_key(flag);
    let mut body = String::new();
    if is("eq") && !is("hash") && class.methods.iter().all(|own| own.sig.ident != "__hash__") {
        body += "__hash__: ClassVar[None]  # type: ignore[assignment]\n";
    }
    for (constant, number) in &class.constants {
        body += &format!("{constant}: Final = {number}\n");
    }
    if class.game.is_some() {
        body += &format!("def __new__(cls, **options: Unpack[_{name}Options]) -> Self: ...\n");
    }
    for value in &class.values {
        let (name, kind) = (
            value.ident.as_ref().context("a value has no name")?,
            speller.spell(&value.ty)?,
        );
        body += &format!("@property\ndef {name}(self) -> {kind}: ...\n");
    }
    for method in &class.methods {
        if UNLISTED.iter().all(|unlisted| method.sig.ident != unlisted) {
            let own = if has(&method.attrs, "staticmethod") {
                name
            } else {
                "Self"
            };
            body += &member(Speller { own, ..speller }, &method.attrs, &method.sig)?;
        }
    }
    let decorator = if is("subclass") {
        "disjoint_base"
    } else {
        "final"
    };
    let base = if class.game.is_some() { "(Game)" } else { "" };
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    Ok(format!("@{decorator}\nclass {name}{base}:\n{body}"))
}

/// A function's name, and its text.
fn function(
    speller: Speller,
    attributes: &[Attribute],
    signature: &Signature,
) -> Result<(String, String)> {
    let name = python_name(attributes, signature)?;
    let text = format!("def {name}{}", typed(speller, attributes, signature, None)?);
    Ok((name, text))
}

fn member(speller: Speller, attributes: &[Attribute], signature: &Signature) -> Result<String> {
    let (decorator, receiver) = match () {
        () if has(attributes, "getter") => ("@property\n", Some("self")),
        () if has(attributes, "staticmethod") => ("@staticmethod\n", None),
        () if has(attributes, "classmethod") => ("@classmethod\n", Some("cls")),
        () if has(attributes, "new") => ("", Some("cls")),
        () => ("", Some("self")),
    };
    let name = python_name(attributes, signature)?;
    let [first, second] = [0, 1].map(|overload| {
        let typed = typed(
            Speller {
                overload,
                ..speller
            },
            attributes,
            signature,
            receiver,
        );
        typed.map(|typed| format!("{decorator}def {name}{typed}"))
    });
    Ok(match (first?, second?) {
        (first, second) if first == second => first,
        (first, second) => format!("@overload\n{first}@overload\n{second}"),
    })
}

fn python_name(attributes: &[Attribute], signature: &Signature) -> Result<String> {
    if has(attributes, "new") {
        return Ok("__new__".into());
    }
    let renamed = settings(attributes, "pyo3")?.remove("name");
    Ok(renamed.unwrap_or_else(|| signature.ident.to_string()))
}

/// All of a `def` after its name.
fn typed(
    speller: Speller,
    attributes: &[Attribute],
    signature: &Signature,
    receiver: Option<&str>,
) -> Result<String> {
    let context = || format!("in fn {}", signature.ident);
    let is_first_bound = receiver.is_some() && !has(attributes, "new");
    let mut arguments = Vec::new();
    for argument in signature.inputs.iter().skip(is_first_bound.into()) {
        if let FnArg::Typed(argument) = argument
            && let Pat::Ident(name) = &*argument.pat
            && !matches!(&*argument.ty, Type::Path(path) if name_of(path) == "Python")
        {
            // A reader of its own is what lets an integer have a default.
            let kind = match settings(&argument.attrs, "pyo3")?.contains_key("from_py_with") {
                true => "SupportsIndex".into(),
                false => speller.spell(&argument.ty).with_context(context)?,
            };
            arguments.push((name.ident.to_string(), kind));
        }
    }
    let listed: Vec<String> = match settings(attributes, "pyo3")?.get("signature") {
        Some(listed) => listed.split_terminator(',').map(Into::into).collect(),
        None => arguments.iter().map(|(name, _)| name.clone()).collect(),
    };
    let parameter = |entry: &String| {
        let (name, default) = entry.split_once('=').unwrap_or((entry, ""));
        let Some((_, kind)) = arguments
            .iter()
            .find(|own| own.0 == name.trim_start_matches('*'))
        else {
            return name.to_owned();
        };
        match default {
            _ if name.starts_with("**") => {
                format!("{name}: {}", kind.strip_suffix(" | None").unwrap_or(kind))
            }
            "" => format!("{name}: {kind}"),
            "false" => format!("{name}: {kind} = False"),
            "true" => format!("{name}: {kind} = True"),
            _ => format!("{name}: {kind} = {default}"),
        }
    };
    let parameters: Vec<_> = (receiver.map(Into::into).into_iter())
        .chain(listed.iter().map(parameter))
        .collect();
    let result = match &signature.output {
        ReturnType::Default => "None".into(),
        ReturnType::Type(_, result) => speller.spell(result).with_context(context)?,
    };
    Ok(format!("({}) -> {result}: ...\n", parameters.join(", ")))
}
