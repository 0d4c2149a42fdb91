//! The core's errors, as JavaScript's.

use wasm_bindgen::prelude::*;

use crate::answer::camel_case;

pub type Result<T> = std::result::Result<T, Thrown>;

#[wasm_bindgen]
extern "C" {
    /// `GridrulesError` in `src/records.ts`.
    #[wasm_bindgen(js_name = Error)]
    pub type Thrown;

    #[wasm_bindgen(constructor, js_class = "Error")]
    fn new(message: &str) -> Thrown;

    #[wasm_bindgen(method, setter, js_class = "Error")]
    fn set_kind(this: &Thrown, kind: &str);

    #[wasm_bindgen(method, setter, js_class = "Error")]
    fn set_option(this: &Thrown, option: &str);
}

impl From<gridrules::Error> for Thrown {
    fn from(error: gridrules::Error) -> Self {
        let thrown = Self::new(&error.to_string());
        thrown.set_kind(error.code());
        if let Some(option) = error.option() {
            thrown.set_option(&camel_case(option));
        }
        thrown
    }
}
