#pragma once

#include <variant>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {

// These five and never more, since a sixth would break every std::visit. catalogue::Sampler holds any.
using AnySampler = std::variant<Cdt, Ziggurat, HardenedZiggurat, Isochronous, LatticeSampler>;

}  // namespace offcenter
