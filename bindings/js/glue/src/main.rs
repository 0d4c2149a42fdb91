//! Writes the modules to `wasm/`, with wasm-bindgen's glue and the records' types. wasm-bindgen's
//! own command takes far longer to build.

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

const BUILT: &str = "target/wasm32-unknown-unknown";
/// Each with its profile.
const MODULES: [(&str, &str); 4] = [
    ("rules", "small"),
    ("notation", "small"),
    ("batch", "release"),
    ("bots", "release"),
];

fn main() -> Result<()> {
    MODULES.into_iter().try_for_each(|(name, profile)| {
        Bindgen::new()
            .input_path(format!("{BUILT}/{profile}/gridrules_js_{name}.wasm"))
            .out_name(name)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            // `shrink.js` needs the names of the rules, and then removes them.
            .remove_name_section(name != "rules")
            .generate("wasm")
    })?;
    Ok(std::fs::write(
        "wasm/records.d.ts",
        records::declarations(),
    )?)
}
