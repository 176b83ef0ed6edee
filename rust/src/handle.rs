//! Ownership of the C interface's handles.
//!
//! The crate's unsafe calls all rest on three facts, and their own comments add only what goes beyond these:
//! a [`Handle`] is live and has one owner, a slice goes with its own length, and the library keeps no pointer
//! past a call.

use std::fmt;
use std::ptr::{self, NonNull};

use crate::error::{Result, check};
use crate::ffi;

/// A type that the library allocates.
pub(crate) trait Owned {
    const FREE: unsafe extern "C" fn(*mut Self);
}

macro_rules! owned {
    ($($type:ident, $free:ident $(, $shared:ident)?;)*) => {$(
        impl Owned for ffi::$type {
            const FREE: unsafe extern "C" fn(*mut Self) = ffi::$free;
        }
        $(
            // SAFETY: `&Handle` gives only a const pointer, which threads may share for this type.
            unsafe impl $shared for Handle<ffi::$type> {}
        )?
    )*};
}

owned! {
    offcenter_rng, offcenter_rng_free;
    offcenter_perturbation, offcenter_perturbation_free;
    offcenter_integers, offcenter_integers_free, Sync;
    offcenter_sampler, offcenter_sampler_free, Sync;
    offcenter_dynamic, offcenter_dynamic_free, Sync;
    offcenter_basis, offcenter_basis_free, Sync;
    offcenter_center, offcenter_center_free, Sync;
    offcenter_lattice, offcenter_lattice_free, Sync;
    offcenter_trapdoor_key, offcenter_trapdoor_key_free, Sync;
    offcenter_trapdoor, offcenter_trapdoor_free, Sync;
    offcenter_gadget_variant, offcenter_gadget_variant_free, Sync;
    offcenter_gadget_coset, offcenter_gadget_coset_free, Sync;
}

pub(crate) struct Handle<T: Owned>(NonNull<T>);

// SAFETY: no handle is tied to the thread that made it.
unsafe impl<T: Owned> Send for Handle<T> {}

impl<T: Owned> Handle<T> {
    /// Owns what one of the library's constructors writes.
    pub(crate) fn new(construct: impl FnOnce(*mut *mut T) -> ffi::offcenter_status) -> Result<Self> {
        let mut made = ptr::null_mut();
        check(construct(&mut made))?;
        Ok(Self(NonNull::new(made).expect("a constructor that succeeds sets its handle")))
    }

    pub(crate) fn get(&self) -> *const T {
        self.0.as_ptr()
    }

    pub(crate) fn get_mut(&mut self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T: Owned> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { T::FREE(self.0.as_ptr()) }
    }
}

/// Most handles can hold a secret, so none shows anything.
impl<T: Owned> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}
