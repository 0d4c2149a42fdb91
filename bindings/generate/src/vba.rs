//! The VBA module of `Declare` lines and constants.

use anyhow::{Context, Result, bail};
use cbindgen::ir::{Constant, Function, FunctionArgument, Literal, Type};
use cbindgen::{Bindings, Config};

use crate::header::CALL_MARK;

const PREAMBLE: &str = r#"Attribute VB_Name = "GridRulesApi"
' The functions and constants of gridrules.dll, for 32- and 64-bit Office 2010 or newer.
' include/gridrules.h describes them. Pass a buffer as its first element, and a path or a board's
' text as the first of its UTF-8 bytes, which end with a 0.
'
' Written by `cargo xtask generate` from bindings/c/src. Do not edit.
Option Explicit
Option Private Module
"#;

pub fn module(bindings: &Bindings) -> Result<String> {
    let mut lines = vec![PREAMBLE.to_owned()];
    for constant in &bindings.constants {
        let name = constant_name(constant, &bindings.functions);
        let value = number(&constant.value)?;
        lines.push(format!("Public Const {name} As Long = {value}"));
    }
    lines.push(String::new());
    for function in &bindings.functions {
        lines.push(declare(function).with_context(|| function_name(function).to_owned())?);
    }
    // The VBA editor imports only files with Windows line endings.
    Ok((lines.join("\n") + "\n").replace('\n', "\r\n"))
}

fn function_name(function: &Function) -> &str {
    function.path.name().trim_start_matches(CALL_MARK)
}

/// VBA ignores case, so a constant that is named like a function needs another name.
fn constant_name(constant: &Constant, functions: &[Function]) -> String {
    let name = constant.path.name();
    let mut taken = functions.iter().map(function_name);
    if taken.any(|function| function.eq_ignore_ascii_case(name)) {
        name.replacen("GR_", "GR_DECLARED_", 1)
    } else {
        name.to_owned()
    }
}

fn number(literal: &Literal) -> Result<String> {
    match literal {
        Literal::Expr(digits) => Ok(digits.parse::<i32>()?.to_string()),
        Literal::PostfixUnaryOp { op: "-", value } => Ok(format!("-{}", number(value)?)),
        other => bail!("the constant {other:?} is not a plain integer"),
    }
}

fn declare(function: &Function) -> Result<String> {
    let parameters: Result<Vec<_>> = function.args.iter().map(parameter).collect();
    Ok(format!(
        r#"Public Declare PtrSafe Function {} Lib "gridrules.dll" ({}) As {}"#,
        function_name(function),
        parameters?.join(", "),
        scalar(&function.ret)?
    ))
}

fn parameter(argument: &FunctionArgument) -> Result<String> {
    let name = argument.name.as_ref().context("a parameter has no name")?;
    // VBA would pass a `String` in the system's code page, which suits only ASCII.
    let is_ascii = !name.ends_with("_path") && !name.ends_with("_utf8");
    Ok(match &argument.ty {
        Type::Ptr { ty, is_const, .. } if *is_const && is_ascii && c_name(ty)? == "char" => {
            format!("ByVal {name} As String")
        }
        Type::Ptr { ty, .. } => format!("ByRef {name} As {}", scalar(ty)?),
        ty => format!("ByVal {name} As {}", scalar(ty)?),
    })
}

fn scalar(ty: &Type) -> Result<&'static str> {
    match c_name(ty)? {
        "int32_t" | "uint32_t" => Ok("Long"),
        "double" => Ok("Double"),
        "char" | "uint8_t" => Ok("Byte"),
        other => bail!("{other} has no VBA type that suits both 32 and 64 bits"),
    }
}

fn c_name(ty: &Type) -> Result<&'static str> {
    match ty {
        Type::Primitive(primitive) => Ok(primitive.to_repr_c(&Config::default())),
        other => bail!("{other:?} is not a number or a pointer to one"),
    }
}
