// The parameters of a saved sampler, from which any release can build it. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/store/container.h"

namespace offcenter::internal {

// Lines of "name: value". Every option is spelled out, so that no default of a later release matters.
std::string ParametersOf(const catalogue::Sampler& sampler);
// The coefficients, row by row, in two's complement and all of one length.
WipedBytes BasisBytes(const Basis& basis);
// The coefficients, row by row, each as a fraction on a line of its own.
WipedBytes CovarianceText(const Covariance& covariance);

// Computes whatever `saved` lacks. A sampler that has no basis, or no covariance, takes an empty one.
catalogue::Sampler BuildSampler(std::string_view parameters, std::span<const uint8_t> basis,
                                std::string_view covariance, const Tables& saved);

}  // namespace offcenter::internal
