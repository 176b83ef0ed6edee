// Samplers under a key of any kind, with the catalogue's options. The key's own parameters serve for the
// width and for each option that is not given, unless the option "scheme" names one of schemes.h. All throw
// InvalidArgument for an option that does not apply, or that the scheme fixes otherwise.
#pragma once

#include <optional>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/catalogue/trapdoor_key.h"

namespace offcenter::catalogue {

// It holds a TrapdoorSampler.
Sampler SamplerUnder(const TrapdoorKey& key, const std::optional<Width>& width = std::nullopt,
                     const Options& options = {});

// Throws InvalidArgument for a sampler that has none.
TrapdoorKey KeyOf(const Sampler& sampler);

// The least σ, which is a function of the secret, and one that can be published.
Rational LeastSigma(const TrapdoorKey& key, const Options& options = {});
Rational PublishedSigma(const TrapdoorKey& key, const Options& options = {});

// The key with these as its own parameters. Throws OutOfRange if it could not answer under them.
TrapdoorKey WithParameters(const TrapdoorKey& key, const std::optional<Width>& width, const Options& options);

// What a new gadget key is to record, for GadgetParameters::preimages.
PreimageParameters GadgetParametersOf(const std::optional<Width>& width, const Options& options);

// The child of a gadget key: secret or public, as that is.
TrapdoorKey Delegate(const TrapdoorKey& parent, std::string_view identity,
                     const std::optional<GadgetExtension>& extension = std::nullopt);

}  // namespace offcenter::catalogue
