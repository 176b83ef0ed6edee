// The parameters of a saved sampler, from which any release can build it. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/store/container.h"

namespace offcenter::internal {

// Lines of "name: value". Every option is spelled out, so that no default of a later release matters.
std::string ParametersOf(const catalogue::Sampler& sampler);
// The coefficients, row by row, in two's complement and all of one length.
WipedBytes BasisBytes(const Basis& basis);
// The coefficients, row by row, each as a fraction on a line of its own.
WipedBytes CovarianceText(const Covariance& covariance);
// Its JSON.
WipedBytes KeyText(const TrapdoorKey& key);

// The sections that define a sampler. Those that it does not have are empty.
struct Definition {
  std::string_view parameters;
  std::span<const uint8_t> basis;
  std::string_view covariance;
  std::string_view key;
};

// Computes whatever `saved` lacks.
catalogue::Sampler BuildSampler(const Definition& definition, const Tables& saved);

}  // namespace offcenter::internal
