#pragma once

#include <variant>

#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {

// It grows with each new kind of sampler, so give a std::visit over it a generic case.
using AnySampler = std::variant<Cdt, Ziggurat, HardenedZiggurat, Isochronous, LatticeSampler, PreimageSampler,
                                GadgetPreimageSampler, GadgetCosetSampler>;

}  // namespace offcenter
