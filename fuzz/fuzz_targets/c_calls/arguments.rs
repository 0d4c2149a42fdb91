//! One call's arguments. Each pointer has an allocation of just its size, so that the sanitizer
//! sees any access past it.

use std::ffi::{CString, c_char};
use std::str::FromStr;

const UNWRITTEN: u8 = 0xa5;
const MAX_CAPACITY: i32 = 1 << 16;

/// Reads a line's fields in turn, and owns the memory behind the pointers that it gives out.
pub struct Arguments<'a> {
    fields: std::vec::IntoIter<&'a [u8]>,
    handles: &'a [i32],
    texts: Vec<CString>,
    outputs: Vec<Vec<u8>>,
}

impl<'a> Arguments<'a> {
    pub fn new(line: &'a [u8], handles: &'a [i32]) -> Self {
        let fields: Vec<_> = line.split(|&byte| byte == b'\t').collect();
        Self {
            fields: fields.into_iter(),
            handles,
            texts: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The next field, or nothing if it is missing or not UTF-8.
    pub fn word(&mut self) -> &'a str {
        str::from_utf8(self.fields.next().unwrap_or_default()).unwrap_or_default()
    }

    pub fn number<T: FromStr + Default>(&mut self) -> T {
        self.word().parse().unwrap_or_default()
    }

    /// The next field's numbers, repeated to this length.
    pub fn array<T: FromStr + Default>(&mut self, length: usize) -> Box<[T]> {
        let words = self.word().split(' ').cycle().take(length);
        words.map(|word| word.parse().unwrap_or_default()).collect()
    }

    /// A handle that the script has made, counted from 0, or else the number as it is.
    pub fn handle(&mut self) -> i32 {
        let number: i32 = self.number();
        *self.handles.get(number as usize).unwrap_or(&number)
    }

    /// The next field, as far as its first NUL.
    pub fn text(&mut self) -> *const c_char {
        let field = self.fields.next().unwrap_or_default();
        let bytes = field.iter().copied().take_while(|&byte| byte != 0);
        self.keep(bytes.collect())
    }

    pub fn keep(&mut self, text: Vec<u8>) -> *const c_char {
        self.texts.push(CString::new(text).unwrap());
        self.texts.last().unwrap().as_ptr()
    }

    pub fn room<T>(&mut self, count: usize) -> *mut T {
        self.outputs.push(vec![UNWRITTEN; count * size_of::<T>()]);
        self.outputs.last_mut().unwrap().as_mut_ptr().cast()
    }

    pub fn out<T>(&mut self) -> *mut T {
        self.room(1)
    }

    /// A buffer with the capacity that the next field gives, which may be negative.
    pub fn buffer<T>(&mut self) -> (*mut T, i32) {
        let capacity = self.number::<i32>().min(MAX_CAPACITY);
        (self.room(capacity.max(0) as usize), capacity)
    }

    pub fn last_output(&self) -> i32 {
        i32::from_ne_bytes(self.outputs.last().unwrap()[..].try_into().unwrap())
    }

    pub fn nothing_is_written(&self) -> bool {
        let is_fresh = |output: &Vec<u8>| *output == vec![UNWRITTEN; output.len()];
        self.outputs.iter().all(is_fresh)
    }
}
