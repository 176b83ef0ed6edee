//! The library's failures as `Result`s.

use std::ffi::{CStr, CString, c_int};
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::ffi;

/// What every call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

/// The class of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// NaN, a width that is not positive, a singular basis, a wrong length.
    InvalidArgument,
    /// Past a limit, σ below the least, or a result that may not fit its type.
    OutOfRange,
    /// Malformed text, or a damaged file.
    Parse,
    /// A comparison is still open at 16384 bits.
    PrecisionExhausted,
    /// A file cannot be read or written, or the source of entropy failed.
    System,
    /// An allocation failed.
    NoMemory,
    /// A preimage misses its target, or is too long.
    Rejected,
    /// Anything else.
    Internal,
}

/// A failure. It displays as one line on the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Box<str>>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<Box<str>>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// Its class.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cold]
    fn latest(status: ffi::offcenter_status) -> Self {
        let kind = match status {
            ffi::OFFCENTER_INVALID_ARGUMENT => ErrorKind::InvalidArgument,
            ffi::OFFCENTER_OUT_OF_RANGE => ErrorKind::OutOfRange,
            ffi::OFFCENTER_PARSE_ERROR => ErrorKind::Parse,
            ffi::OFFCENTER_PRECISION_EXHAUSTED => ErrorKind::PrecisionExhausted,
            ffi::OFFCENTER_SYSTEM_ERROR => ErrorKind::System,
            ffi::OFFCENTER_NO_MEMORY => ErrorKind::NoMemory,
            _ => ErrorKind::Internal,
        };
        // SAFETY: the message is a C string, which lasts until this thread's next failure.
        Self::new(kind, unsafe { CStr::from_ptr(ffi::offcenter_message()) }.to_string_lossy())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[inline]
pub(crate) fn check(status: ffi::offcenter_status) -> Result<()> {
    if status == ffi::OFFCENTER_OK { Ok(()) } else { Err(Error::latest(status)) }
}

/// The value that `call` writes.
#[inline]
pub(crate) fn output<T: Default>(call: impl FnOnce(&mut T) -> ffi::offcenter_status) -> Result<T> {
    let mut value = T::default();
    check(call(&mut value))?;
    Ok(value)
}

/// Refuses a slice whose length is not the product of `shape`.
#[inline]
pub(crate) fn require_len<T>(name: &str, values: &[T], shape: &[usize]) -> Result<()> {
    match shape.iter().try_fold(1usize, |product, &size| product.checked_mul(size)) {
        Some(wanted) if wanted == values.len() => Ok(()),
        Some(wanted) => {
            Err(Error::invalid(format!("{name} must have length {wanted}, got {}", values.len())))
        }
        None => Err(Error::new(ErrorKind::OutOfRange, format!("{name} cannot have the shape {shape:?}"))),
    }
}

/// How many pieces of `size` values a slice holds.
pub(crate) fn count_of<T>(name: &str, values: &[T], size: usize) -> Result<usize> {
    match values.len().checked_rem(size) {
        Some(0) => Ok(values.len() / size),
        _ => Err(Error::invalid(format!(
            "the length of {name} must be a multiple of {size}, got {}",
            values.len()
        ))),
    }
}

/// `len` copies of a value, where `vec!` would abort.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::new(ErrorKind::NoMemory, "out of memory"))?;
    values.resize(len, value);
    Ok(values)
}

pub(crate) fn c_string(name: &str, text: &[u8]) -> Result<CString> {
    CString::new(text).map_err(|_| Error::invalid(format!("{name} has a zero byte")))
}

pub(crate) fn c_path(path: impl AsRef<Path>) -> Result<CString> {
    c_string("the path", path.as_ref().as_os_str().as_bytes())
}

/// The library refuses any count near the greatest.
pub(crate) fn c_threads(threads: usize) -> c_int {
    threads.try_into().unwrap_or(c_int::MAX)
}
