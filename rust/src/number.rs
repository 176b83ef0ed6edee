//! Exact numbers, widths and options.

use std::ffi::{CString, c_char};
use std::io::Write;
use std::{fmt, ptr};

use crate::error::{Result, c_string, output};
use crate::ffi;
use crate::secret::{SecretBytes, SecretText};

/// An exact number: a float, an integer, or text as the command reads it, such as `"3.19"`, `"-1/3"` or
/// `"2^38.2"`. The float `3.19` is not the command's `--sigma 3.19`; the text `"3.19"` is.
///
/// Big integers and fractions of other crates come in by their `to_string()`. Text is read when it is used.
/// A number can be a secret, so only `Display` shows it.
#[derive(Clone)]
pub struct Number(Form);

#[derive(Clone)]
enum Form {
    Double(f64),
    Text(SecretBytes),
}

impl Number {
    /// The number that a call of the library writes as text.
    pub(crate) fn from_call(make: impl FnOnce(*mut *mut c_char) -> ffi::offcenter_status) -> Result<Self> {
        Ok(Self::from(&*SecretText::new(make)?))
    }

    /// The nearest float, or an infinity if it is too large for one.
    pub fn to_f64(&self) -> Result<f64> {
        let number = self.raw()?;
        // SAFETY: see handle.rs.
        output(|out| unsafe { ffi::offcenter_to_double(number, out) })
    }

    /// It points into `self`.
    pub(crate) fn raw(&self) -> Result<ffi::offcenter_number> {
        // SAFETY: both only fill a struct.
        unsafe {
            Ok(match &self.0 {
                Form::Double(value) => ffi::offcenter_double(*value),
                Form::Text(text) => ffi::offcenter_text(text.c_str("a number's text")?.as_ptr()),
            })
        }
    }
}

/// Calls `use_them` with the numbers in C's form, which lasts for that call.
pub(crate) fn with_numbers<T>(
    numbers: impl IntoIterator<Item: Into<Number>>,
    use_them: impl FnOnce(&[ffi::offcenter_number]) -> Result<T>,
) -> Result<T> {
    let numbers: Vec<Number> = numbers.into_iter().map(Into::into).collect();
    use_them(&numbers.iter().map(Number::raw).collect::<Result<Vec<_>>>()?)
}

impl From<&str> for Number {
    fn from(text: &str) -> Self {
        Self(Form::Text(SecretBytes::terminated(text.as_bytes())))
    }
}

impl From<String> for Number {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

impl<T: Into<Number> + Copy> From<&T> for Number {
    fn from(value: &T) -> Self {
        (*value).into()
    }
}

impl From<&Number> for Number {
    fn from(number: &Number) -> Self {
        number.clone()
    }
}

macro_rules! as_double {
    ($($type:ty),*) => {$(
        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                Self(Form::Double(value.into()))
            }
        }
    )*};
}
as_double!(f64, f32, bool, i8, u8, i16, u16, i32, u32);

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                let mut digits = SecretBytes::zeros(41);
                let mut rest = &mut digits[..];
                write!(rest, "{value}").expect("128 bits have at most 40 characters");
                let unused = rest.len();
                Self(Form::Text(SecretBytes::terminated(&digits[..digits.len() - unused])))
            }
        }
    )*};
}
as_text!(i64, u64, i128, u128, isize, usize);

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Double(value) => value.fmt(formatter),
            Form::Text(text) => formatter.write_str(&String::from_utf8_lossy(&text[..text.len() - 1])),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Number(..)")
    }
}

/// A Gaussian's width. It names its convention, since papers use both.
#[derive(Clone, Debug)]
pub struct Width {
    is_s: bool,
    number: Number,
}

impl Width {
    /// σ, for the weight exp(-x²/2σ²).
    pub fn sigma(sigma: impl Into<Number>) -> Self {
        Self { is_s: false, number: sigma.into() }
    }

    /// s = σ·√(2π), for the weight exp(-πx²/s²).
    pub fn s(s: impl Into<Number>) -> Self {
        Self { is_s: true, number: s.into() }
    }

    /// It points into `self`.
    pub(crate) fn raw(&self) -> Result<ffi::offcenter_width> {
        Ok(ffi::offcenter_width { is_s: self.is_s.into(), number: self.number.raw()? })
    }

    pub(crate) fn raw_if_some(width: &Option<Self>) -> Result<Option<ffi::offcenter_width>> {
        width.as_ref().map(Self::raw).transpose()
    }
}

pub(crate) fn or_null<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(ptr::null(), ptr::from_ref)
}

/// A sampler's options, by the command's names with `_` for `-`. One that has no effect is refused.
///
/// ```
/// let options = offcenter::Options::new().set("smoothing", "2^-36").set("constant_time", true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(String, Number)>);

/// Options in C's form, which lasts while they do.
pub(crate) struct Settings<'a> {
    list: Vec<ffi::offcenter_setting>,
    _names: Vec<CString>,
    _values: &'a Options,
}

impl Options {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one. Its value is a number, a `bool` or the name of a choice.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.0.push((name.to_owned(), value.into()));
        self
    }

    pub(crate) fn settings(&self) -> Result<Settings<'_>> {
        let names = self.0.iter().map(|(name, _)| c_string("an option's name", name.as_bytes()));
        let names = names.collect::<Result<Vec<_>>>()?;
        let mut list = Vec::new();
        for (name, (_, value)) in names.iter().zip(&self.0) {
            list.push(ffi::offcenter_setting { name: name.as_ptr(), value: value.raw()? });
        }
        list.push(ffi::offcenter_setting { name: ptr::null(), value: Number::from(0).raw()? });
        Ok(Settings { list, _names: names, _values: self })
    }
}

impl Settings<'_> {
    /// The list ends with a null name.
    pub(crate) fn as_ptr(&self) -> *const ffi::offcenter_setting {
        self.list.as_ptr()
    }

    /// Without that end.
    pub(crate) fn count(&self) -> usize {
        self.list.len() - 1
    }
}
