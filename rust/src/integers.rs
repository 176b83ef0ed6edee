//! Arrays of integers of any size.

use std::{fmt, slice};

use crate::error::{Error, ErrorKind, Result, check, count_of, filled};
use crate::ffi;
use crate::handle::Handle;
use crate::number::{Number, with_numbers};
use crate::secret::SecretText;

/// An array of up to 2^32 integers of any size, which holds vectors and preimages. It is wiped when it is
/// dropped; copies taken from it are not.
///
/// If a value does not fit the type asked for, ask for another form. Drawing again would bias the result.
pub struct Integers(pub(crate) Handle<ffi::offcenter_integers>);

impl Integers {
    /// An empty one, for the `_into` calls to fill and refill.
    pub fn new() -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|integers| unsafe { ffi::offcenter_integers_new(integers) }).map(Self)
    }

    /// A new one that `fill` has filled.
    pub(crate) fn from_call(
        fill: impl FnOnce(*mut ffi::offcenter_integers) -> ffi::offcenter_status,
    ) -> Result<Self> {
        let mut integers = Self::new()?;
        check(fill(integers.0.get_mut()))?;
        Ok(integers)
    }

    /// A copy of these.
    pub fn from_slice(values: &[i64]) -> Result<Self> {
        // SAFETY: see handle.rs.
        Self::from_call(|out| unsafe { ffi::offcenter_integers_set(out, values.as_ptr(), values.len()) })
    }

    /// Integers of any size, such as `i128`s or decimal text.
    pub fn from_numbers(values: impl IntoIterator<Item: Into<Number>>) -> Result<Self> {
        with_numbers(values, |all| {
            // SAFETY: see handle.rs.
            Self::from_call(|out| unsafe {
                ffi::offcenter_integers_set_numbers(out, all.as_ptr(), all.len())
            })
        })
    }

    /// The inverse of [`words`](Self::words), from all the words one after another.
    pub fn from_words(words: &[u64], words_each: usize) -> Result<Self> {
        let count = count_of("words", words, words_each)?;
        let view = ffi::offcenter_words { count, words: words_each, data: words.as_ptr() };
        // SAFETY: the view covers just the slice.
        Self::from_call(|out| unsafe { ffi::offcenter_integers_set_words(out, &view) })
    }

    /// All the words, and how many each integer has.
    fn view(&self) -> (&[u64], usize) {
        let mut view = ffi::offcenter_words { count: 0, words: 1, data: std::ptr::null() };
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_integers_view(self.0.get(), &mut view) }).expect("it only reads");
        if view.count == 0 {
            return (&[], 1);
        }
        // SAFETY: the words stay until the array changes, which takes `&mut self`.
        (unsafe { slice::from_raw_parts(view.data, view.count * view.words) }, view.words)
    }

    /// How many integers it holds.
    pub fn len(&self) -> usize {
        self.words().len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each integer in two's complement, with the least significant word first. All have as many words, which
    /// may be more than they need.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &[u64]> + DoubleEndedIterator {
        let (all, each) = self.view();
        all.chunks_exact(each)
    }

    /// Copies them into a slice of the same length.
    pub fn copy_to(&self, out: &mut [i64]) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_integers_get(self.0.get(), out.as_mut_ptr(), out.len()) })
    }

    /// A copy, if all fit.
    pub fn to_vec(&self) -> Result<Vec<i64>> {
        let mut values = filled(0, self.len())?;
        self.copy_to(&mut values)?;
        Ok(values)
    }

    /// The same for 128 bits.
    pub fn to_i128s(&self) -> Result<Vec<i128>> {
        let sign = |word: u64| (word >> 63).wrapping_neg();
        let mut values = filled(0, self.len())?;
        let mut excess = 0;
        for (value, words) in values.iter_mut().zip(self.words()) {
            let high = words.get(1).copied().unwrap_or(sign(words[0]));
            *value = (i128::from(high as i64) << 64) | i128::from(words[0]);
            excess = words.iter().skip(2).fold(excess, |excess, word| excess | (word ^ sign(high)));
        }
        if excess != 0 {
            return Err(Error::new(ErrorKind::OutOfRange, "an integer does not fit 128 bits"));
        }
        Ok(values)
    }

    /// In decimal, with one space between neighbours.
    pub fn to_text(&self) -> Result<SecretText> {
        // SAFETY: see handle.rs.
        SecretText::new(|text| unsafe { ffi::offcenter_integers_text(text, self.0.get()) })
    }

    /// Residues in [0, q) for moduli up to 2^63: all by the first modulus, then all by the second, and so on.
    pub fn residues(&self, moduli: &[u64]) -> Result<Vec<i64>> {
        let mut values = filled(0, self.len().saturating_mul(moduli.len()))?;
        self.residues_into(moduli, &mut values)?;
        Ok(values)
    }

    /// The same, into a slice of just that length.
    pub fn residues_into(&self, moduli: &[u64], out: &mut [i64]) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe {
            ffi::offcenter_integers_residues(
                self.0.get(),
                moduli.as_ptr(),
                moduli.len(),
                out.as_mut_ptr(),
                out.len(),
            )
        })
    }

    /// Replaces each by its residue, for a modulus of any size.
    pub fn reduce(&mut self, modulus: impl Into<Number>) -> Result<()> {
        let modulus = modulus.into();
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_integers_reduce(self.0.get_mut(), modulus.raw()?) })
    }
}

impl fmt::Debug for Integers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Integers").field("len", &self.len()).finish_non_exhaustive()
    }
}
