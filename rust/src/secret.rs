//! Memory that is wiped when it is dropped, and that `Debug` does not show.

use std::ffi::{CStr, c_char};
use std::ops::{Deref, DerefMut};
use std::{fmt, ptr, str};

use crate::error::{Error, ErrorKind, Result, check};
use crate::ffi;

/// Its size is fixed, so no copy is left behind by growing or moving.
#[derive(Clone)]
pub(crate) struct SecretBytes(Box<[u8]>);

impl SecretBytes {
    pub(crate) fn zeros(len: usize) -> Self {
        Self(vec![0; len].into())
    }

    /// The bytes, and then a zero.
    pub(crate) fn terminated(bytes: &[u8]) -> Self {
        let mut all = Self::zeros(bytes.len() + 1);
        all[..bytes.len()].copy_from_slice(bytes);
        all
    }

    /// Bytes that came from `terminated`, as a C string.
    pub(crate) fn c_str(&self, name: &str) -> Result<&CStr> {
        CStr::from_bytes_with_nul(self).map_err(|_| Error::invalid(format!("{name} has a zero byte")))
    }
}

impl Deref for SecretBytes {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for SecretBytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for SecretBytes {
    fn drop(&mut self) {
        for byte in &mut self.0 {
            // SAFETY: it is a live reference. The write is volatile so that it is not optimized away.
            unsafe { ptr::write_volatile(byte, 0) }
        }
    }
}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// Text that may hold a secret, such as a key's JSON. It reads as a `str`, and is wiped when it is dropped.
#[derive(Clone, Debug)]
pub struct SecretText(SecretBytes);

impl SecretText {
    /// The string that a call of the library makes.
    pub(crate) fn new(make: impl FnOnce(*mut *mut c_char) -> ffi::offcenter_status) -> Result<Self> {
        let mut made = ptr::null_mut();
        check(make(&mut made))?;
        // SAFETY: the call has succeeded.
        unsafe { Self::take(made) }
    }

    /// # Safety
    /// `made` must be a string of the library's, which nothing uses afterwards.
    pub(crate) unsafe fn take(made: *mut c_char) -> Result<Self> {
        // SAFETY: it is copied, and then wiped and released once.
        let bytes = unsafe {
            let bytes = SecretBytes(CStr::from_ptr(made).to_bytes().into());
            ffi::offcenter_string_free(made);
            bytes
        };
        str::from_utf8(&bytes).map_err(|_| Error::new(ErrorKind::Internal, "the text is not UTF-8"))?;
        Ok(Self(bytes))
    }
}

impl Deref for SecretText {
    type Target = str;
    fn deref(&self) -> &str {
        // SAFETY: `new` has checked it.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

impl AsRef<[u8]> for SecretText {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// A sampler's description, which shows no coefficient of a basis or a key.
pub(crate) fn description(make: impl FnOnce(*mut *mut c_char) -> ffi::offcenter_status) -> Result<String> {
    Ok(String::from(&*SecretText::new(make)?))
}
