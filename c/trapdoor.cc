// The C interface to keys and preimages of either kind.
#include "offcenter/c/trapdoor.h"

#include <algorithm>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/catalogue/schemes.h"
#include "offcenter/formats/output_file.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

const TrapdoorSampler& Inside(const offcenter_trapdoor* sampler) {
  return *Need(sampler, "sampler").value.As<TrapdoorSampler>();
}

std::optional<Width> OptionalWidth(const offcenter_width* width) {
  return width == nullptr ? std::nullopt : std::optional(ReadWidth(*width));
}

// draw(sampler, preimages, variants) fills them. The inputs may be the words of `out`, so that is written
// last.
template <typename Draw>
offcenter_status DrawPreimages(const offcenter_trapdoor* handle, const offcenter_gadget_variant* given,
                               size_t count, offcenter_integers* out, const Draw& draw) {
  return Guard([&] {
    const TrapdoorSampler& sampler = Inside(handle);
    const std::span variants(&ReadVariant(given), 1);
    RequireCount(count, sampler.preimage_size(variants[0]));
    IntegerVector& all = Need(out, "out").value;
    if (count == 1) return draw(sampler, std::span(&all, 1), variants);
    std::vector<IntegerVector> preimages(count);
    draw(sampler, std::span(preimages), variants);
    Join(preimages, out);
  });
}

std::span<const int64_t> ReadTargets(const TrapdoorSampler& sampler, const int64_t* targets, size_t count) {
  return Need(targets, count * sampler.target_size(), "targets");
}

}  // namespace

offcenter_status offcenter_trapdoor_key_generate(offcenter_trapdoor_key** key, const char* scheme,
                                                 offcenter_rng* rng) {
  return New(key, [&] {
    const catalogue::Scheme& named = catalogue::SchemeNamed(&Need(scheme, "scheme"));
    return GenerateKey(named, Need(rng, "rng").value);
  });
}

offcenter_status offcenter_trapdoor_key_parse(offcenter_trapdoor_key** key, const void* bytes, size_t size) {
  return New(key, [&] { return ReadKey(ReadBytes(bytes, size, "bytes")); });
}

offcenter_status offcenter_trapdoor_key_load(offcenter_trapdoor_key** key, const char* path) {
  return New(key, [&] { return LoadKey(path); });
}

offcenter_status offcenter_trapdoor_key_public(offcenter_trapdoor_key** key,
                                               const offcenter_trapdoor_key* from) {
  return New(key, [&] { return Need(from, "from").value.Public(); });
}

offcenter_status offcenter_trapdoor_key_with_parameters(offcenter_trapdoor_key** key,
                                                        const offcenter_trapdoor_key* from,
                                                        const offcenter_width* width,
                                                        const offcenter_setting* settings) {
  return New(key, [&] {
    return WithParameters(Need(from, "from").value, OptionalWidth(width), ReadSettings(settings));
  });
}

offcenter_status offcenter_trapdoor_key_json(char** text, const offcenter_trapdoor_key* key) {
  return NewString(text, [&] { return ToJson(Need(key, "key").value); });
}

offcenter_status offcenter_trapdoor_key_save(const offcenter_trapdoor_key* key, const char* path,
                                             int overwrite) {
  return Guard([&] {
    const TrapdoorKey& any = Need(key, "key").value;
    SaveKey(any, &Need(path, "path"), overwrite != 0);
  });
}

void offcenter_trapdoor_key_free(offcenter_trapdoor_key* key) { delete key; }

offcenter_status offcenter_trapdoor_key_shape(const offcenter_trapdoor_key* key,
                                              const offcenter_gadget_variant* variant,
                                              offcenter_trapdoor_shape* out) {
  return Guard([&] {
    const TrapdoorKey& any = Need(key, "key").value;
    Need(out, "out") = {any.degree(),
                        any.target_size(),
                        any.preimage_size(ReadVariant(variant)),
                        any.moduli().size() == 1 ? any.q() : 0,
                        any.is_secret() ? 1 : 0,
                        any.kind() == "gadget" ? 1 : 0};
  });
}

offcenter_status offcenter_trapdoor_key_target(const offcenter_trapdoor_key* key,
                                               const offcenter_gadget_variant* variant, const void* message,
                                               size_t message_size, int64_t* out, size_t target_size) {
  return Guard([&] {
    const TrapdoorKey& any = Need(key, "key").value;
    RequireLength(target_size, any.target_size(), "target_size");
    std::ranges::copy(any.Target(ReadBytes(message, message_size, "message"), ReadVariant(variant)),
                      &Need(out, "out"));
  });
}

offcenter_status offcenter_trapdoor_key_image(const offcenter_trapdoor_key* key,
                                              const offcenter_gadget_variant* variant,
                                              const offcenter_integers* x, offcenter_integers* out) {
  return Guard([&] {
    Need(out, "out").value.Assign(Need(key, "key").value.Image(Need(x, "x").value, ReadVariant(variant)));
  });
}

offcenter_status offcenter_trapdoor_key_verify(const offcenter_trapdoor_key* key,
                                               const offcenter_gadget_variant* variant, const int64_t* target,
                                               const offcenter_integers* x, offcenter_number max_norm,
                                               int* valid) {
  bool holds = false;
  const offcenter_status status = Guard([&] {
    Need(valid, "valid");
    const TrapdoorKey& any = Need(key, "key").value;
    holds = any.Verify(Need(target, any.target_size(), "target"), Need(x, "x").value, ReadNumber(max_norm),
                       ReadVariant(variant));
  });
  if (valid != nullptr) *valid = holds ? 1 : 0;
  return status;
}

offcenter_status offcenter_trapdoor_published_sigma(const offcenter_trapdoor_key* key,
                                                    const offcenter_setting* settings, mpq_ptr out) {
  return NewNumber(out, [&] { return PublishedSigma(Need(key, "key").value, ReadSettings(settings)); });
}

offcenter_status offcenter_trapdoor_least_sigma(const offcenter_trapdoor_key* key,
                                                const offcenter_setting* settings, mpq_ptr out) {
  return NewNumber(out, [&] { return LeastSigma(Need(key, "key").value, ReadSettings(settings)); });
}

offcenter_status offcenter_trapdoor_published_sigma_text(char** text, const offcenter_trapdoor_key* key,
                                                         const offcenter_setting* settings) {
  return NewNumber(text, [&] { return PublishedSigma(Need(key, "key").value, ReadSettings(settings)); });
}

offcenter_status offcenter_trapdoor_least_sigma_text(char** text, const offcenter_trapdoor_key* key,
                                                     const offcenter_setting* settings) {
  return NewNumber(text, [&] { return LeastSigma(Need(key, "key").value, ReadSettings(settings)); });
}

offcenter_status offcenter_trapdoor_new(offcenter_trapdoor** sampler, const offcenter_trapdoor_key* key,
                                        const offcenter_width* width, const offcenter_setting* settings) {
  return New(sampler, [&] {
    return SamplerUnder(Need(key, "key").value, OptionalWidth(width), ReadSettings(settings));
  });
}

void offcenter_trapdoor_free(offcenter_trapdoor* sampler) { delete sampler; }

offcenter_status offcenter_trapdoor_extract(const offcenter_trapdoor* sampler,
                                            const offcenter_gadget_variant* variant,
                                            const char* const* messages, const size_t* message_sizes,
                                            size_t count, offcenter_integers* out, int threads) {
  return DrawPreimages(sampler, variant, count, out, [&](const auto& inside, auto preimages, auto variants) {
    Need(messages, count, "messages");
    Need(message_sizes, count, "message_sizes");
    std::vector<std::string_view> read(count);
    for (size_t i = 0; i < count; ++i) read[i] = ReadBytes(messages[i], message_sizes[i], "a message");
    inside.ExtractEach(read, preimages, variants, threads);
  });
}

offcenter_status offcenter_trapdoor_sample(const offcenter_trapdoor* sampler,
                                           const offcenter_gadget_variant* variant, const int64_t* targets,
                                           size_t count, offcenter_rng* rng, offcenter_integers* out,
                                           int threads) {
  return DrawPreimages(sampler, variant, count, out, [&](const auto& inside, auto preimages, auto variants) {
    inside.SampleEach(ReadTargets(inside, targets, count), Need(rng, "rng").value, preimages, variants,
                      threads);
  });
}

offcenter_status offcenter_trapdoor_derandomized(const offcenter_trapdoor* sampler,
                                                 const offcenter_gadget_variant* variant,
                                                 const int64_t* targets, size_t count, const uint8_t seed[32],
                                                 offcenter_integers* out, int threads) {
  return DrawPreimages(sampler, variant, count, out, [&](const auto& inside, auto preimages, auto variants) {
    inside.SampleEachDerandomized(ReadTargets(inside, targets, count), ReadSeed(seed), preimages, variants,
                                  threads);
  });
}

offcenter_status offcenter_trapdoor_seed(const offcenter_trapdoor* sampler, uint8_t out[32]) {
  return Guard([&] { std::ranges::copy(Inside(sampler).seed().bytes(), &Need(out, "out")); });
}

offcenter_status offcenter_trapdoor_perturb(offcenter_perturbation** perturbation,
                                            const offcenter_trapdoor* sampler, offcenter_rng* rng) {
  return New(perturbation, [&] { return Inside(sampler).Perturb(Need(rng, "rng").value); });
}

offcenter_status offcenter_trapdoor_complete(const offcenter_trapdoor* sampler,
                                             const offcenter_gadget_variant* variant, const int64_t* target,
                                             offcenter_perturbation* perturbation, offcenter_integers* out) {
  return DrawPreimages(sampler, variant, 1, out, [&](const auto& inside, auto preimages, auto variants) {
    const std::span<const int64_t> read = ReadTargets(inside, target, 1);
    inside.Complete(read, std::move(Need(perturbation, "perturbation").value), preimages[0], variants[0]);
  });
}

offcenter_status offcenter_trapdoor_get_figures(const offcenter_trapdoor* sampler,
                                                const offcenter_gadget_variant* variant,
                                                offcenter_trapdoor_figures* out) {
  return Guard([&] {
    const TrapdoorSampler& inside = Inside(sampler);
    const Hardness hardness = inside.EstimateHardness();
    Need(out, "out") = {inside.expected_norm(ReadVariant(variant)),
                        inside.distance_log2(),
                        inside.ratio_log2(),
                        inside.fallback_log2(),
                        hardness.bits(),
                        hardness.forging_is_trivial ? 1 : 0};
  });
}

offcenter_status offcenter_trapdoor_describe(char** text, const offcenter_trapdoor* sampler) {
  return NewString(text, [&] { return Need(sampler, "sampler").value.Describe(); });
}

offcenter_status offcenter_trapdoor_describe_queries(char** text, const offcenter_trapdoor* sampler,
                                                     double queries) {
  return NewString(text, [&] { return Need(sampler, "sampler").value.Describe(queries); });
}

offcenter_status offcenter_trapdoor_save(const offcenter_trapdoor* sampler, const char* path, int overwrite) {
  return Guard([&] { SavedFile(Need(sampler, "sampler").value).Write(&Need(path, "path"), overwrite != 0); });
}

offcenter_status offcenter_trapdoor_load(offcenter_trapdoor** sampler, const char* path, int verify) {
  return New(sampler, [&] { return ReadSaved(path, verify, catalogue::Domain::kTrapdoor); });
}

offcenter_status offcenter_trapdoor_get_key(offcenter_trapdoor_key** key, const offcenter_trapdoor* sampler) {
  return New(key, [&] { return KeyOf(Need(sampler, "sampler").value); });
}
