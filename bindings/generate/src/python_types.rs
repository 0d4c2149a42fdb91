//! Spells the binding's Rust types as Python's.

use anyhow::{Result, bail};
use syn::{GenericArgument, PathArguments, Type, TypePath};

use crate::python_source::{Source, string};

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub source: &'a Source,
    /// What `Self` is called.
    pub own: &'a str,
    /// Which line to take of an alias that has one for each overload.
    pub overload: usize,
}

impl Speller<'_> {
    pub fn spell(&self, rust: &Type) -> Result<String> {
        Ok(match rust {
            Type::Reference(to) => self.spell(&to.elem)?,
            Type::Slice(_) => "bytes".into(),
            Type::Array(array) => format!("list[{}]", self.spell(&array.elem)?),
            Type::Tuple(tuple) if tuple.elems.is_empty() => "None".into(),
            Type::Tuple(tuple) => {
                let items: Result<Vec<_>> =
                    tuple.elems.iter().map(|item| self.spell(item)).collect();
                format!("tuple[{}]", items?.join(", "))
            }
            Type::Path(path) => self.spell_named(path)?,
            _ => bail!("a type has no Python spelling"),
        })
    }

    fn spell_named(&self, path: &TypePath) -> Result<String> {
        let name = name_of(path);
        if let Some(alias) = self.source.aliases.get(&name) {
            let docs = alias
                .attrs
                .iter()
                .filter_map(|doc| string(&doc.meta.require_name_value().ok()?.value));
            let spelling =
                |line: String| Some(line.trim().strip_prefix('`')?.strip_suffix('`')?.into());
            let spellings = docs.filter_map(spelling).take(self.overload + 1);
            return spellings.last().map_or_else(|| self.spell(&alias.ty), Ok);
        }
        if let Some(class) = self.source.classes.get(&name) {
            return Ok(class.settings.get("name").cloned().unwrap_or(name));
        }
        Ok(match (name.as_str(), argument(path)) {
            ("Self", _) => self.own.into(),
            ("u8" | "u32" | "u64" | "usize" | "i32" | "i64", _) => "int".into(),
            ("f64", _) => "float".into(),
            ("bool", _) => "bool".into(),
            ("char" | "str" | "String" | "PyString", _) => "str".into(),
            ("PathBuf", _) => "str | PathLike[str]".into(),
            ("PyAny" | "PyCapsule", _) => "object".into(),
            ("PyDict", _) => "dict[str, object]".into(),
            ("Bound" | "Py" | "PyResult", Some(inner)) => self.spell(inner)?,
            ("Option", Some(inner)) => format!("{} | None", self.spell(inner)?),
            ("Vec", Some(item)) => format!("list[{}]", self.spell(item)?),
            ("PyArray1" | "PyArray2" | "PyReadonlyArray1", Some(Type::Path(entry))) => {
                let entry = name_of(entry);
                let dtype = match entry.split_at(1) {
                    ("u", bits) => format!("uint{bits}"),
                    ("i", bits) => format!("int{bits}"),
                    ("f", bits) => format!("float{bits}"),
                    _ => format!("{entry}_"),
                };
                format!("NDArray[np.{dtype}]")
            }
            _ => bail!("{name} has no Python spelling: give it an alias in types.rs"),
        })
    }
}

/// Such as `types::Index`, with no arguments.
pub fn name_of(path: &TypePath) -> String {
    let names = path.path.segments.iter().map(|part| part.ident.to_string());
    names.collect::<Vec<_>>().join("::")
}

/// The `T` of `Bound<'py, T>`.
fn argument(path: &TypePath) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &path.path.segments.last()?.arguments else {
        return None;
    };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    })
}
