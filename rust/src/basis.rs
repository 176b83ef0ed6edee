//! Bases of lattices, and the centers and cosets to draw at.

use std::ptr;

use crate::error::{Result, check, require_len};
use crate::handle::Handle;
use crate::number::with_numbers;
use crate::{Integers, Number, Rng, SecretText, Width, ffi};

/// A matrix over Z\[x\]/(x^N+1) whose rows are a basis of a lattice. N is its `degree`, and is 1 for a matrix
/// of numbers.
#[derive(Debug)]
pub struct Basis(pub(crate) Handle<ffi::offcenter_basis>);

impl Basis {
    /// A square matrix, row by row.
    pub fn new(rank: usize, degree: usize, coefficients: &[i64]) -> Result<Self> {
        require_len("coefficients", coefficients, &[rank, rank, degree])?;
        // SAFETY: the slice has that shape.
        Handle::new(|made| unsafe { ffi::offcenter_basis_new(made, rank, degree, coefficients.as_ptr()) })
            .map(Self)
    }

    /// The ideal (g), whose N is the length of g.
    pub fn ideal(g: &[i64]) -> Result<Self> {
        Self::new(1, g.len(), g)
    }

    /// A square matrix of any exact numbers, also fractions.
    pub fn from_numbers(
        rank: usize,
        degree: usize,
        coefficients: impl IntoIterator<Item: Into<Number>>,
    ) -> Result<Self> {
        with_numbers(coefficients, |all| {
            require_len("coefficients", all, &[rank, rank, degree])?;
            // SAFETY: the slice has that shape.
            Handle::new(|made| unsafe { ffi::offcenter_basis_from_numbers(made, rank, degree, all.as_ptr()) })
        })
        .map(Self)
    }

    /// `rank` rows, which may be fewer than the columns.
    pub fn from_integers(
        rank: usize,
        columns: usize,
        degree: usize,
        coefficients: &Integers,
    ) -> Result<Self> {
        Self::from_fractions(rank, columns, degree, coefficients, 1)
    }

    /// The same, with each over one positive integer.
    pub fn from_fractions(
        rank: usize,
        columns: usize,
        degree: usize,
        numerators: &Integers,
        denominator: impl Into<Number>,
    ) -> Result<Self> {
        let denominator = denominator.into();
        let (numerators, denominator) = (numerators.0.get(), denominator.raw()?);
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe {
            ffi::offcenter_basis_from_fractions(made, rank, columns, degree, numerators, denominator)
        })
        .map(Self)
    }

    /// The lattice with this matrix of inner products. Its vectors and centers are coordinates.
    pub fn from_gram(rank: usize, gram: impl IntoIterator<Item: Into<Number>>) -> Result<Self> {
        with_numbers(gram, |all| {
            require_len("gram", all, &[rank, rank])?;
            // SAFETY: the slice has that shape.
            Handle::new(|made| unsafe { ffi::offcenter_basis_from_gram(made, rank, all.as_ptr()) })
        })
        .map(Self)
    }

    /// An LLL-reduced basis of what these rows generate. Another build of FLINT may give another.
    pub fn from_generators(rows: usize, columns: usize, generators: &Integers) -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_basis_reduced(made, rows, columns, generators.0.get()) })
            .map(Self)
    }

    /// The x with x = s·A mod q for some s, in Hermite normal form.
    pub fn q_ary(rows: usize, columns: usize, a: &Integers, q: impl Into<Number>) -> Result<Self> {
        let q = q.into();
        let q = q.raw()?;
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_basis_q_ary(made, rows, columns, a.0.get(), q) }).map(Self)
    }

    /// The x with A·x = 0 mod q, in Hermite normal form.
    pub fn q_ary_kernel(rows: usize, columns: usize, a: &Integers, q: impl Into<Number>) -> Result<Self> {
        let q = q.into();
        let q = q.raw()?;
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_basis_q_ary_kernel(made, rows, columns, a.0.get(), q) })
            .map(Self)
    }

    /// The ideal and the width of the command's `--table1`. The source does not advance.
    pub fn table1(degree: usize, rng: &mut Rng) -> Result<(Self, Width)> {
        let mut text = ptr::null_mut();
        // SAFETY: the rounding width may be null.
        let basis = Handle::new(|made| unsafe {
            ffi::offcenter_basis_table1_text(made, degree, rng.0.get_mut(), &mut text, ptr::null_mut())
        })?;
        // SAFETY: the call has succeeded.
        let sigma = unsafe { SecretText::take(text) }?;
        Ok((Self(basis), Width::sigma(&*sigma)))
    }

    /// The rank, the columns and N.
    pub fn shape(&self) -> Result<(usize, usize, usize)> {
        let (mut rank, mut columns, mut degree) = (0, 0, 0);
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_basis_shape(self.0.get(), &mut rank, &mut columns, &mut degree) })?;
        Ok((rank, columns, degree))
    }

    /// The coefficients, times the [`denominator`](Self::denominator).
    pub fn coefficients(&self) -> Result<Integers> {
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe { ffi::offcenter_basis_coefficients(self.0.get(), out) })
    }

    /// The least common denominator of the coefficients.
    pub fn denominator(&self) -> Result<Number> {
        // SAFETY: see handle.rs.
        Number::from_call(|text| unsafe { ffi::offcenter_basis_denominator_text(text, self.0.get()) })
    }
}

/// Where a draw is: among the lattice's points around c, or in the coset c + L around the origin.
///
/// With the option `constant_time`, one that is made from `i64`s is hidden.
#[derive(Debug)]
pub struct Center(pub(crate) Handle<ffi::offcenter_center>);

impl Center {
    /// Around a point.
    pub fn around(c: &[f64]) -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_center_around(made, c.as_ptr(), c.len()) }).map(Self)
    }

    /// Around a point of integers.
    pub fn around_i64(c: &[i64]) -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_center_around_int64(made, c.as_ptr(), c.len()) }).map(Self)
    }

    /// Around a point of any exact numbers.
    pub fn around_numbers(c: impl IntoIterator<Item: Into<Number>>) -> Result<Self> {
        with_numbers(c, |c| {
            // SAFETY: see handle.rs.
            Handle::new(|made| unsafe { ffi::offcenter_center_around_numbers(made, c.as_ptr(), c.len()) })
        })
        .map(Self)
    }

    /// In the coset c + L.
    pub fn coset(c: &[i64]) -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_center_coset(made, c.as_ptr(), c.len()) }).map(Self)
    }

    /// The same for integers of any size.
    pub fn coset_numbers(c: impl IntoIterator<Item: Into<Number>>) -> Result<Self> {
        with_numbers(c, |c| {
            // SAFETY: see handle.rs.
            Handle::new(|made| unsafe { ffi::offcenter_center_coset_numbers(made, c.as_ptr(), c.len()) })
        })
        .map(Self)
    }
}
