// What the handles of the C interface hold. Internal.
#pragma once

#include "offcenter/c/either_center.h"
#include "offcenter/c/multiprecision.h"
#include "offcenter/c/trapdoor.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/quantile/law.h"

struct offcenter_rng {
  offcenter::Rng value;
};

struct offcenter_integers {
  offcenter::IntegerVector value;
};

struct offcenter_law {
  offcenter::GaussianLaw value;
};

struct offcenter_sampler {
  offcenter::catalogue::IntegerSampler value;
};

struct offcenter_basis {
  offcenter::Basis value;
};

struct offcenter_center {
  offcenter::internal::c::EitherCenter value;
};

struct offcenter_lattice {
  offcenter::LatticeSampler value;
};

struct offcenter_perturbation {
  offcenter::Perturbation value;
};

struct offcenter_ring {
  offcenter::ModularRing value;
};

struct offcenter_trapdoor_key {
  offcenter::TrapdoorKey value;
};

struct offcenter_gadget_variant {
  offcenter::GadgetVariant value;
};

struct offcenter_trapdoor {
  offcenter::catalogue::Sampler value;
};
