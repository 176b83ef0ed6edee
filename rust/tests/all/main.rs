//! The crate's tests, as one program so that the library is linked once. They run the install's own command.

mod gadgets;
mod integers;
mod keys;
mod lattices;
mod sources;
mod support;
mod threads;
