//! The declarations of the C interface that the crate uses. tests/rust/declarations.py holds them to the headers.
#![allow(non_camel_case_types)]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

pub type offcenter_status = c_uint;
pub type offcenter_generator = unsafe extern "C" fn(context: *mut c_void, out: *mut u8, size: usize) -> c_int;

pub const OFFCENTER_OK: offcenter_status = 0;
pub const OFFCENTER_INVALID_ARGUMENT: offcenter_status = 1;
pub const OFFCENTER_OUT_OF_RANGE: offcenter_status = 2;
pub const OFFCENTER_PARSE_ERROR: offcenter_status = 3;
pub const OFFCENTER_PRECISION_EXHAUSTED: offcenter_status = 4;
pub const OFFCENTER_SYSTEM_ERROR: offcenter_status = 5;
pub const OFFCENTER_NO_MEMORY: offcenter_status = 6;

pub const OFFCENTER_TWIN: &CStr = c"twin";
pub const OFFCENTER_LAZY: &CStr = c"lazy";
pub const OFFCENTER_TAYLOR: &CStr = c"taylor";
pub const OFFCENTER_ZIGGURAT: &CStr = c"ziggurat";
pub const OFFCENTER_ZIGGURAT_HARDENED: &CStr = c"ziggurat-hardened";
pub const OFFCENTER_ISOCHRONOUS: &CStr = c"isochronous";
pub const OFFCENTER_DYNAMIC: &CStr = c"dynamic";
pub const OFFCENTER_PEIKERT: &CStr = c"peikert";
pub const OFFCENTER_HYBRID: &CStr = c"hybrid";
pub const OFFCENTER_KLEIN: &CStr = c"klein";

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

opaque!(
    offcenter_rng,
    offcenter_perturbation,
    offcenter_integers,
    offcenter_sampler,
    offcenter_dynamic,
    offcenter_basis,
    offcenter_center,
    offcenter_lattice,
    offcenter_trapdoor_key,
    offcenter_trapdoor,
    offcenter_gadget_variant,
    offcenter_gadget_coset
);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct offcenter_number {
    pub kind: c_int,
    pub value: f64,
    pub pointer: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct offcenter_width {
    pub is_s: c_int,
    pub number: offcenter_number,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct offcenter_words {
    pub count: usize,
    pub words: usize,
    pub data: *const u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct offcenter_setting {
    pub name: *const c_char,
    pub value: offcenter_number,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct offcenter_trapdoor_shape {
    pub degree: usize,
    pub target_size: usize,
    pub preimage_size: usize,
    pub q: i64,
    pub is_secret: c_int,
    pub is_gadget: c_int,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct offcenter_trapdoor_figures {
    pub expected_norm: f64,
    pub distance_log2: f64,
    pub ratio_log2: f64,
    pub fallback_log2: f64,
    pub rough_hardness_bits: c_int,
    pub forging_is_trivial: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct offcenter_gadget_form {
    pub degree: usize,
    pub rank: usize,
    pub moduli: *const i64,
    pub modulus_count: usize,
    pub base: i64,
    pub drop: usize,
    pub tag_bound: *const offcenter_number,
    pub digits_first: c_int,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct offcenter_gadget_shape {
    pub degree: usize,
    pub rank: usize,
    pub digits: usize,
    pub columns: usize,
    pub q: i64,
    pub base: i64,
    pub is_secret: c_int,
}

unsafe extern "C" {
    pub fn offcenter_message() -> *const c_char;
    pub fn offcenter_string_free(text: *mut c_char);
    pub fn offcenter_double(value: f64) -> offcenter_number;
    pub fn offcenter_text(text: *const c_char) -> offcenter_number;
    pub fn offcenter_to_double(number: offcenter_number, out: *mut f64) -> offcenter_status;
    pub fn offcenter_integers_new(integers: *mut *mut offcenter_integers) -> offcenter_status;
    pub fn offcenter_integers_free(integers: *mut offcenter_integers);
    pub fn offcenter_integers_set(
        integers: *mut offcenter_integers,
        values: *const i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_integers_set_numbers(
        integers: *mut offcenter_integers,
        values: *const offcenter_number,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_integers_view(
        integers: *const offcenter_integers,
        out: *mut offcenter_words,
    ) -> offcenter_status;
    pub fn offcenter_integers_set_words(
        integers: *mut offcenter_integers,
        words: *const offcenter_words,
    ) -> offcenter_status;
    pub fn offcenter_integers_text(
        text: *mut *mut c_char,
        integers: *const offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_integers_get(
        integers: *const offcenter_integers,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_integers_residues(
        integers: *const offcenter_integers,
        moduli: *const u64,
        modulus_count: usize,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_integers_reduce(
        integers: *mut offcenter_integers,
        modulus: offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_rng_from_system(rng: *mut *mut offcenter_rng) -> offcenter_status;
    pub fn offcenter_rng_from_generator(
        rng: *mut *mut offcenter_rng,
        generator: offcenter_generator,
        context: *mut c_void,
    ) -> offcenter_status;
    pub fn offcenter_rng_from_seed(rng: *mut *mut offcenter_rng, seed: u64) -> offcenter_status;
    pub fn offcenter_rng_from_key(rng: *mut *mut offcenter_rng, key: *const u8) -> offcenter_status;
    pub fn offcenter_rng_free(rng: *mut offcenter_rng);
    pub fn offcenter_rng_bytes(rng: *mut offcenter_rng, out: *mut u8, size: usize) -> offcenter_status;
    pub fn offcenter_rng_tell(
        rng: *const offcenter_rng,
        position: *mut u64,
        vector_index: *mut u64,
    ) -> offcenter_status;
    pub fn offcenter_rng_seek(rng: *mut offcenter_rng, position: u64, vector_index: u64) -> offcenter_status;
    pub fn offcenter_key_from_system(out: *mut u8) -> offcenter_status;
    pub fn offcenter_key_from_hex(seed: *const c_char, out: *mut u8) -> offcenter_status;
    pub fn offcenter_key_derive(
        key: *const u8,
        purpose: *const c_char,
        context: *const c_void,
        context_size: usize,
        index: u64,
        out: *mut u8,
    ) -> offcenter_status;
    pub fn offcenter_sampler_new(
        sampler: *mut *mut offcenter_sampler,
        algorithm: *const c_char,
        width: offcenter_width,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_sampler_free(sampler: *mut offcenter_sampler);
    pub fn offcenter_sampler_distance_log2(
        sampler: *const offcenter_sampler,
        out: *mut f64,
    ) -> offcenter_status;
    pub fn offcenter_sample(
        sampler: *const offcenter_sampler,
        center: f64,
        rng: *mut offcenter_rng,
        out: *mut i64,
    ) -> offcenter_status;
    pub fn offcenter_sample_each(
        sampler: *const offcenter_sampler,
        centers: *const f64,
        rng: *mut offcenter_rng,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_sample_around(
        sampler: *const offcenter_sampler,
        center: offcenter_number,
        rng: *mut offcenter_rng,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_sample_integers(
        sampler: *const offcenter_sampler,
        center: offcenter_number,
        rng: *mut offcenter_rng,
        out: *mut offcenter_integers,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_dynamic_new(sampler: *mut *mut offcenter_dynamic) -> offcenter_status;
    pub fn offcenter_dynamic_free(sampler: *mut offcenter_dynamic);
    pub fn offcenter_dynamic_sample_sigma(
        sampler: *const offcenter_dynamic,
        sigmas: *const f64,
        centers: *const f64,
        rng: *mut offcenter_rng,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_dynamic_sample_s(
        sampler: *const offcenter_dynamic,
        widths: *const f64,
        centers: *const f64,
        rng: *mut offcenter_rng,
        out: *mut i64,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_dynamic_sample_integers(
        sampler: *const offcenter_dynamic,
        width: offcenter_width,
        center: offcenter_number,
        rng: *mut offcenter_rng,
        out: *mut offcenter_integers,
        count: usize,
    ) -> offcenter_status;
    pub fn offcenter_basis_new(
        basis: *mut *mut offcenter_basis,
        rank: usize,
        degree: usize,
        coefficients: *const i64,
    ) -> offcenter_status;
    pub fn offcenter_basis_from_numbers(
        basis: *mut *mut offcenter_basis,
        rank: usize,
        degree: usize,
        coefficients: *const offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_basis_from_fractions(
        basis: *mut *mut offcenter_basis,
        rank: usize,
        columns: usize,
        degree: usize,
        numerators: *const offcenter_integers,
        denominator: offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_basis_from_gram(
        basis: *mut *mut offcenter_basis,
        rank: usize,
        gram: *const offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_basis_reduced(
        basis: *mut *mut offcenter_basis,
        rows: usize,
        columns: usize,
        generators: *const offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_basis_q_ary(
        basis: *mut *mut offcenter_basis,
        rows: usize,
        columns: usize,
        a: *const offcenter_integers,
        q: offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_basis_q_ary_kernel(
        basis: *mut *mut offcenter_basis,
        rows: usize,
        columns: usize,
        a: *const offcenter_integers,
        q: offcenter_number,
    ) -> offcenter_status;
    pub fn offcenter_basis_table1_text(
        basis: *mut *mut offcenter_basis,
        degree: usize,
        rng: *mut offcenter_rng,
        sigma: *mut *mut c_char,
        paper_r: *mut *mut c_char,
    ) -> offcenter_status;
    pub fn offcenter_basis_free(basis: *mut offcenter_basis);
    pub fn offcenter_basis_shape(
        basis: *const offcenter_basis,
        rank: *mut usize,
        columns: *mut usize,
        degree: *mut usize,
    ) -> offcenter_status;
    pub fn offcenter_basis_coefficients(
        basis: *const offcenter_basis,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_basis_denominator_text(
        text: *mut *mut c_char,
        basis: *const offcenter_basis,
    ) -> offcenter_status;
    pub fn offcenter_center_around(
        center: *mut *mut offcenter_center,
        c: *const f64,
        dimension: usize,
    ) -> offcenter_status;
    pub fn offcenter_center_around_int64(
        center: *mut *mut offcenter_center,
        c: *const i64,
        dimension: usize,
    ) -> offcenter_status;
    pub fn offcenter_center_around_numbers(
        center: *mut *mut offcenter_center,
        c: *const offcenter_number,
        dimension: usize,
    ) -> offcenter_status;
    pub fn offcenter_center_coset(
        center: *mut *mut offcenter_center,
        c: *const i64,
        dimension: usize,
    ) -> offcenter_status;
    pub fn offcenter_center_coset_numbers(
        center: *mut *mut offcenter_center,
        c: *const offcenter_number,
        dimension: usize,
    ) -> offcenter_status;
    pub fn offcenter_center_free(center: *mut offcenter_center);
    pub fn offcenter_lattice_least_sigma_text(
        text: *mut *mut c_char,
        algorithm: *const c_char,
        basis: *const offcenter_basis,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_lattice_new(
        sampler: *mut *mut offcenter_lattice,
        algorithm: *const c_char,
        basis: *const offcenter_basis,
        width: offcenter_width,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_lattice_new_covariance(
        sampler: *mut *mut offcenter_lattice,
        basis: *const offcenter_basis,
        size: usize,
        degree: usize,
        covariance: *const offcenter_number,
        settings: *const offcenter_setting,
        setting_count: usize,
    ) -> offcenter_status;
    pub fn offcenter_lattice_free(sampler: *mut offcenter_lattice);
    pub fn offcenter_lattice_distance_log2(
        sampler: *const offcenter_lattice,
        out: *mut f64,
    ) -> offcenter_status;
    pub fn offcenter_lattice_basis(
        basis: *mut *mut offcenter_basis,
        sampler: *const offcenter_lattice,
    ) -> offcenter_status;
    pub fn offcenter_lattice_sample_each(
        sampler: *const offcenter_lattice,
        centers: *const *mut offcenter_center,
        count: usize,
        rng: *mut offcenter_rng,
        vectors: *mut offcenter_integers,
        coordinates: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_lattice_sample_numerators(
        sampler: *const offcenter_lattice,
        centers: *const *mut offcenter_center,
        count: usize,
        rng: *mut offcenter_rng,
        numerators: *mut offcenter_integers,
        coordinates: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_lattice_derandomized_each(
        sampler: *const offcenter_lattice,
        centers: *const *mut offcenter_center,
        count: usize,
        key: *const u8,
        vectors: *mut offcenter_integers,
        coordinates: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_lattice_coset_derandomized(
        sampler: *const offcenter_lattice,
        cosets: *const *mut offcenter_center,
        count: usize,
        key: *const u8,
        vectors: *mut offcenter_integers,
        coordinates: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_lattice_perturb(
        perturbation: *mut *mut offcenter_perturbation,
        sampler: *const offcenter_lattice,
        rng: *mut offcenter_rng,
    ) -> offcenter_status;
    pub fn offcenter_lattice_complete(
        sampler: *const offcenter_lattice,
        center: *const offcenter_center,
        perturbation: *mut offcenter_perturbation,
        vector: *mut offcenter_integers,
        coordinates: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_perturbation_free(perturbation: *mut offcenter_perturbation);
    pub fn offcenter_sampler_describe(
        text: *mut *mut c_char,
        sampler: *const offcenter_sampler,
    ) -> offcenter_status;
    pub fn offcenter_lattice_describe(
        text: *mut *mut c_char,
        sampler: *const offcenter_lattice,
    ) -> offcenter_status;
    pub fn offcenter_sampler_save(sampler: *const offcenter_sampler, path: *const c_char)
    -> offcenter_status;
    pub fn offcenter_lattice_save(sampler: *const offcenter_lattice, path: *const c_char)
    -> offcenter_status;
    pub fn offcenter_sampler_load(
        sampler: *mut *mut offcenter_sampler,
        path: *const c_char,
        verify: c_int,
    ) -> offcenter_status;
    pub fn offcenter_lattice_load(
        sampler: *mut *mut offcenter_lattice,
        path: *const c_char,
        verify: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_generate(
        key: *mut *mut offcenter_trapdoor_key,
        scheme: *const c_char,
        rng: *mut offcenter_rng,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_parse(
        key: *mut *mut offcenter_trapdoor_key,
        bytes: *const c_void,
        size: usize,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_load(
        key: *mut *mut offcenter_trapdoor_key,
        path: *const c_char,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_public(
        key: *mut *mut offcenter_trapdoor_key,
        from: *const offcenter_trapdoor_key,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_with_parameters(
        key: *mut *mut offcenter_trapdoor_key,
        from: *const offcenter_trapdoor_key,
        width: *const offcenter_width,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_json(
        text: *mut *mut c_char,
        key: *const offcenter_trapdoor_key,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_save(
        key: *const offcenter_trapdoor_key,
        path: *const c_char,
        overwrite: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_free(key: *mut offcenter_trapdoor_key);
    pub fn offcenter_trapdoor_key_shape(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        out: *mut offcenter_trapdoor_shape,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_target(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        message: *const c_void,
        message_size: usize,
        out: *mut i64,
        target_size: usize,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_image(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        x: *const offcenter_integers,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_key_verify(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        target: *const i64,
        x: *const offcenter_integers,
        max_norm: offcenter_number,
        valid: *mut c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_published_sigma_text(
        text: *mut *mut c_char,
        key: *const offcenter_trapdoor_key,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_least_sigma_text(
        text: *mut *mut c_char,
        key: *const offcenter_trapdoor_key,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_new(
        sampler: *mut *mut offcenter_trapdoor,
        key: *const offcenter_trapdoor_key,
        width: *const offcenter_width,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_free(sampler: *mut offcenter_trapdoor);
    pub fn offcenter_trapdoor_extract(
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        messages: *const *const c_char,
        message_sizes: *const usize,
        count: usize,
        out: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_sample(
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        targets: *const i64,
        count: usize,
        rng: *mut offcenter_rng,
        out: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_derandomized(
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        targets: *const i64,
        count: usize,
        seed: *const u8,
        out: *mut offcenter_integers,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_seed(sampler: *const offcenter_trapdoor, out: *mut u8) -> offcenter_status;
    pub fn offcenter_trapdoor_perturb(
        perturbation: *mut *mut offcenter_perturbation,
        sampler: *const offcenter_trapdoor,
        rng: *mut offcenter_rng,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_complete(
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        target: *const i64,
        perturbation: *mut offcenter_perturbation,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_get_figures(
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        out: *mut offcenter_trapdoor_figures,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_describe(
        text: *mut *mut c_char,
        sampler: *const offcenter_trapdoor,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_save(
        sampler: *const offcenter_trapdoor,
        path: *const c_char,
        overwrite: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_load(
        sampler: *mut *mut offcenter_trapdoor,
        path: *const c_char,
        verify: c_int,
    ) -> offcenter_status;
    pub fn offcenter_trapdoor_get_key(
        key: *mut *mut offcenter_trapdoor_key,
        sampler: *const offcenter_trapdoor,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_generate(
        key: *mut *mut offcenter_trapdoor_key,
        degree: usize,
        q: i64,
        rng: *mut offcenter_rng,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_new(
        key: *mut *mut offcenter_trapdoor_key,
        q: i64,
        trapdoor: *const offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_new_public(
        key: *mut *mut offcenter_trapdoor_key,
        q: i64,
        h: *const offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_trapdoor(
        key: *const offcenter_trapdoor_key,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_h(
        key: *const offcenter_trapdoor_key,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_ntru_key_basis(
        basis: *mut *mut offcenter_basis,
        key: *const offcenter_trapdoor_key,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_generate_form(
        key: *mut *mut offcenter_trapdoor_key,
        form: *const offcenter_gadget_form,
        trapdoor_width: *const offcenter_width,
        width: *const offcenter_width,
        settings: *const offcenter_setting,
        rng: *mut offcenter_rng,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_new_secret(
        key: *mut *mut offcenter_trapdoor_key,
        form: *const offcenter_gadget_form,
        top_columns: usize,
        a_bar: *const i64,
        r: *const i64,
        r_count: usize,
        singular_bound: i64,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_new_public(
        key: *mut *mut offcenter_trapdoor_key,
        form: *const offcenter_gadget_form,
        columns: usize,
        a: *const i64,
        singular_bound: i64,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_delegate(
        child: *mut *mut offcenter_trapdoor_key,
        parent: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        identity: *const c_void,
        identity_size: usize,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_shape(
        key: *const offcenter_trapdoor_key,
        out: *mut offcenter_gadget_shape,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_moduli(
        key: *const offcenter_trapdoor_key,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_trapdoor(
        key: *const offcenter_trapdoor_key,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_gadget_variant_new(
        variant: *mut *mut offcenter_gadget_variant,
        key: *const offcenter_trapdoor_key,
        tag: *const i64,
        tag_size: usize,
        extension: *const i64,
        extension_columns: usize,
    ) -> offcenter_status;
    pub fn offcenter_gadget_variant_free(variant: *mut offcenter_gadget_variant);
    pub fn offcenter_gadget_key_matrix(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_gadget_key_restore(
        key: *const offcenter_trapdoor_key,
        variant: *const offcenter_gadget_variant,
        target: *const i64,
        approximate: *const offcenter_integers,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
    pub fn offcenter_gadget_delegate(
        child: *mut *mut offcenter_trapdoor_key,
        sampler: *const offcenter_trapdoor,
        variant: *const offcenter_gadget_variant,
        identity: *const c_void,
        identity_size: usize,
        threads: c_int,
    ) -> offcenter_status;
    pub fn offcenter_gadget_coset_new_moduli(
        sampler: *mut *mut offcenter_gadget_coset,
        moduli: *const i64,
        modulus_count: usize,
        base: i64,
        width: offcenter_width,
        settings: *const offcenter_setting,
    ) -> offcenter_status;
    pub fn offcenter_gadget_coset_free(sampler: *mut offcenter_gadget_coset);
    pub fn offcenter_gadget_coset_sample(
        sampler: *const offcenter_gadget_coset,
        values: *const i64,
        count: usize,
        rng: *mut offcenter_rng,
        out: *mut offcenter_integers,
    ) -> offcenter_status;
}
