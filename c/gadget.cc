// The C interface to gadget keys and to the gadget's samplers.
#include "offcenter/c/gadget.h"

#include <algorithm>
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/gadget/keygen.h"

using namespace offcenter;
using namespace offcenter::internal::c;

struct offcenter_gadget_coset {
  GadgetCosetSampler value;
};

namespace {

const GadgetMatrix& PublicOf(const offcenter_gadget_key* key) {
  return Need(key, "key").value.As<GadgetMatrix>();
}

Gadget GadgetOf(const offcenter_gadget_form* given) {
  const offcenter_gadget_form& form = Need(given, "form");
  if (form.rank > kMaxGadgetRank)
    throw OutOfRange("the module rank must be from 1 to " + std::to_string(kMaxGadgetRank));
  return {ReadModuli(form.moduli, form.modulus_count), form.base, form.drop,
          form.digits_first != 0 ? GadgetOrder::kDigits : GadgetOrder::kRows};
}

GadgetTerms TermsOf(const offcenter_gadget_form& form, int64_t singular_bound) {
  return {singular_bound == 0 ? std::nullopt : std::optional(singular_bound),
          form.tag_bound == nullptr ? kDefaultTagBound : ReadNumber(*form.tag_bound)};
}

std::optional<GadgetExtension> ExtensionAlone(const offcenter_gadget_variant* given) {
  const GadgetVariant& variant = ReadVariant(given);
  if (variant.tag) throw InvalidArgument("delegation takes no tag; put its columns into the extension");
  return variant.extension;
}

catalogue::Options WithBottom(const offcenter_width* bottom, const offcenter_setting* settings,
                              size_t count) {
  catalogue::Options options = ReadSettings(settings, count);
  if (bottom == nullptr) return options;
  if (options.Find("bottom_sigma") != nullptr || options.Find("bottom_s") != nullptr)
    throw InvalidArgument("the bottom width is set more than once");
  const Width width = ReadWidth(*bottom);
  return options.Set("bottom_" + width.name(), width.value());
}

}  // namespace

offcenter_status offcenter_gadget_key_generate(offcenter_gadget_key** key, size_t degree, int64_t q,
                                               size_t rank, int64_t base,
                                               const offcenter_width* trapdoor_width, offcenter_rng* rng) {
  return New(key, [&] {
    GadgetParameters parameters = {degree, q, rank, base};
    if (trapdoor_width != nullptr) parameters.trapdoor_width = ReadWidth(*trapdoor_width);
    return GenerateGadgetKey(parameters, Need(rng, "rng").value);
  });
}

offcenter_status offcenter_gadget_key_new(offcenter_gadget_key** key, size_t degree, int64_t q, size_t rank,
                                          int64_t base, const int64_t* a_hat, const int64_t* r,
                                          size_t r_count) {
  return New(key, [&] {
    const PolyMatrix hat = ReadMatrix(rank, rank, degree, a_hat, "a_hat");
    const size_t columns = rank * GadgetDigits(q, base);
    return GadgetKey(q, base, hat, PolyMatrix(2 * rank, columns, degree, Need(r, r_count, "r")));
  });
}

offcenter_status offcenter_gadget_key_generate_form(offcenter_gadget_key** key,
                                                    const offcenter_gadget_form* form,
                                                    const offcenter_width* trapdoor_width,
                                                    const offcenter_width* width,
                                                    const offcenter_setting* settings, offcenter_rng* rng) {
  return New(key, [&] {
    const Gadget gadget = GadgetOf(form);
    GadgetParameters parameters = {form->degree, gadget.moduli(), form->rank, gadget.base()};
    if (trapdoor_width != nullptr) parameters.trapdoor_width = ReadWidth(*trapdoor_width);
    parameters.drop = gadget.drop();
    parameters.tag_bound = TermsOf(*form, 0).tag_bound;
    parameters.order = gadget.order();
    parameters.preimages = GadgetParametersOf(
        width == nullptr ? std::nullopt : std::optional(ReadWidth(*width)), ReadSettings(settings));
    return GenerateGadgetKey(parameters, Need(rng, "rng").value);
  });
}

offcenter_status offcenter_gadget_key_new_secret(offcenter_gadget_key** key,
                                                 const offcenter_gadget_form* form, size_t top_columns,
                                                 const int64_t* a_bar, const int64_t* r, size_t r_count,
                                                 int64_t singular_bound) {
  return New(key, [&] {
    const Gadget gadget = GadgetOf(form);
    PolyMatrix left = ReadMatrix(form->modulus_count * form->rank, top_columns, form->degree, a_bar, "a_bar");
    PolyMatrix trapdoor(top_columns, form->rank * gadget.kept(), form->degree, Need(r, r_count, "r"));
    return GadgetKey(gadget, std::move(left), std::move(trapdoor), TermsOf(*form, singular_bound));
  });
}

offcenter_status offcenter_gadget_key_new_public(offcenter_gadget_key** key,
                                                 const offcenter_gadget_form* form, size_t columns,
                                                 const int64_t* a, int64_t singular_bound) {
  return New(key, [&] {
    const Gadget gadget = GadgetOf(form);
    return GadgetPublicKey(gadget,
                           ReadMatrix(form->modulus_count * form->rank, columns, form->degree, a, "a"),
                           TermsOf(*form, singular_bound));
  });
}

offcenter_status offcenter_gadget_key_delegate(offcenter_gadget_key** child,
                                               const offcenter_gadget_key* parent,
                                               const offcenter_gadget_variant* variant, const void* identity,
                                               size_t identity_size) {
  return New(child, [&] {
    return catalogue::Delegate(Need(parent, "parent").value, ReadBytes(identity, identity_size, "identity"),
                               ExtensionAlone(variant));
  });
}

offcenter_status offcenter_gadget_key_public(offcenter_gadget_key** key, const offcenter_gadget_key* from) {
  return offcenter_trapdoor_key_public(key, from);
}

offcenter_status offcenter_gadget_key_parse(offcenter_gadget_key** key, const char* text, size_t size) {
  return New(key, [&] { return ReadKey(ReadBytes(text, size, "text")).Expect("gadget"); });
}

offcenter_status offcenter_gadget_key_load(offcenter_gadget_key** key, const char* path) {
  return New(key, [&] { return LoadKey(path).Expect("gadget"); });
}

offcenter_status offcenter_gadget_key_save(const offcenter_gadget_key* key, const char* path) {
  return offcenter_trapdoor_key_save(key, path, 0);
}

void offcenter_gadget_key_free(offcenter_gadget_key* key) { delete key; }

offcenter_status offcenter_gadget_key_shape(const offcenter_gadget_key* key, offcenter_gadget_shape* out) {
  return Guard([&] {
    const GadgetMatrix& open = PublicOf(key);
    Need(out, "out") = {open.degree(),
                        open.rank(),
                        open.digits(),
                        open.columns(),
                        open.moduli().size() == 1 ? open.q() : 0,
                        open.base(),
                        key->value.is_secret() ? 1 : 0};
  });
}

offcenter_status offcenter_gadget_key_moduli(const offcenter_gadget_key* key, offcenter_integers* out) {
  return Guard([&] { Need(out, "out").value.Assign(PublicOf(key).moduli().words()); });
}

offcenter_status offcenter_gadget_key_trapdoor(const offcenter_gadget_key* key, offcenter_integers* out) {
  return Guard(
      [&] { Need(out, "out").value.Assign(Need(key, "key").value.As<GadgetKey>().r().coefficients()); });
}

offcenter_status offcenter_gadget_variant_new(offcenter_gadget_variant** variant,
                                              const offcenter_gadget_key* key, const int64_t* tag,
                                              size_t tag_size, const int64_t* extension,
                                              size_t extension_columns) {
  return New(variant, [&] {
    const GadgetMatrix& open = PublicOf(key);
    if (tag_size > 1) RequireLength(tag_size, open.rank(), "a matrix's tag_size");
    const size_t count = open.moduli().size();
    GadgetVariant made;
    if (tag_size == 1) made.tag.emplace(open.ring(), Need(tag, count * open.degree(), "tag"));
    if (tag_size > 1)
      made.tag.emplace(open.ring(), ReadMatrix(count * tag_size, tag_size, open.degree(), tag, "tag"));
    if (extension_columns > 0)
      made.extension.emplace(open.ring(), ReadMatrix(count * open.rank(), extension_columns, open.degree(),
                                                     extension, "extension"));
    return made;
  });
}

void offcenter_gadget_variant_free(offcenter_gadget_variant* variant) { delete variant; }

offcenter_status offcenter_gadget_key_matrix(const offcenter_gadget_key* key,
                                             const offcenter_gadget_variant* variant,
                                             offcenter_integers* out) {
  return Guard([&] {
    const PolyMatrix matrix = PublicOf(key).Matrix(ReadVariant(variant));
    Need(out, "out").value.Assign(matrix.coefficients());
  });
}

offcenter_status offcenter_gadget_key_image(const offcenter_gadget_key* key,
                                            const offcenter_gadget_variant* variant,
                                            const offcenter_integers* x, offcenter_integers* out) {
  return offcenter_trapdoor_key_image(key, variant, x, out);
}

offcenter_status offcenter_gadget_key_verify(const offcenter_gadget_key* key,
                                             const offcenter_gadget_variant* variant, const int64_t* target,
                                             const offcenter_integers* x, offcenter_number max_norm,
                                             int* valid) {
  return offcenter_trapdoor_key_verify(key, variant, target, x, max_norm, valid);
}

offcenter_status offcenter_gadget_key_restore(const offcenter_gadget_key* key,
                                              const offcenter_gadget_variant* variant, const int64_t* target,
                                              const offcenter_integers* approximate,
                                              offcenter_integers* out) {
  return Guard([&] {
    const GadgetMatrix& open = PublicOf(key);
    Need(out, "out").value = open.Restore(Need(target, open.target_size(), "target"),
                                          Need(approximate, "approximate").value, ReadVariant(variant));
  });
}

offcenter_status offcenter_gadget_published_sigma(const offcenter_gadget_key* key,
                                                  const offcenter_width* bottom,
                                                  const offcenter_setting* settings, size_t setting_count,
                                                  mpq_ptr out) {
  return NewNumber(out, [&] {
    return PublishedSigma(Need(key, "key").value, WithBottom(bottom, settings, setting_count));
  });
}

offcenter_status offcenter_gadget_least_sigma(const offcenter_gadget_key* key, const offcenter_width* bottom,
                                              const offcenter_setting* settings, size_t setting_count,
                                              mpq_ptr out) {
  return NewNumber(
      out, [&] { return LeastSigma(Need(key, "key").value, WithBottom(bottom, settings, setting_count)); });
}

offcenter_status offcenter_gadget_new(offcenter_gadget** sampler, const offcenter_gadget_key* key,
                                      offcenter_width width, const offcenter_width* bottom,
                                      const offcenter_setting* settings, size_t setting_count) {
  return New(sampler, [&] {
    return SamplerUnder(Need(key, "key").value.As<GadgetKey>(), ReadWidth(width),
                        WithBottom(bottom, settings, setting_count));
  });
}

void offcenter_gadget_free(offcenter_gadget* sampler) { delete sampler; }

offcenter_status offcenter_gadget_distance_log2(const offcenter_gadget* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_gadget_ratio_log2(const offcenter_gadget* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.guarantee().ratio_log2; });
}

offcenter_status offcenter_gadget_sample(const offcenter_gadget* sampler,
                                         const offcenter_gadget_variant* variant, const int64_t* targets,
                                         size_t count, offcenter_rng* rng, offcenter_integers* out,
                                         int threads) {
  return offcenter_trapdoor_sample(sampler, variant, targets, count, rng, out, threads);
}

offcenter_status offcenter_gadget_derandomized(const offcenter_gadget* sampler,
                                               const offcenter_gadget_variant* variant,
                                               const int64_t* targets, size_t count, const uint8_t seed[32],
                                               offcenter_integers* out, int threads) {
  return offcenter_trapdoor_derandomized(sampler, variant, targets, count, seed, out, threads);
}

offcenter_status offcenter_gadget_delegate(offcenter_gadget_key** child, const offcenter_gadget* sampler,
                                           const offcenter_gadget_variant* variant, const void* identity,
                                           size_t identity_size, int threads) {
  return New(child, [&] {
    const catalogue::Sampler& listed = Need(sampler, "sampler").value;
    KeyOf(listed).As<GadgetKey>();  // refuses another kind
    return listed.As<GadgetPreimageSampler>()->Delegate(ReadBytes(identity, identity_size, "identity"),
                                                        ExtensionAlone(variant), threads);
  });
}

offcenter_status offcenter_gadget_perturb(offcenter_gadget_perturbation** perturbation,
                                          const offcenter_gadget* sampler, offcenter_rng* rng) {
  return offcenter_trapdoor_perturb(perturbation, sampler, rng);
}

offcenter_status offcenter_gadget_complete(const offcenter_gadget* sampler,
                                           const offcenter_gadget_variant* variant, const int64_t* target,
                                           offcenter_gadget_perturbation* perturbation,
                                           offcenter_integers* out) {
  return offcenter_trapdoor_complete(sampler, variant, target, perturbation, out);
}

void offcenter_gadget_perturbation_free(offcenter_gadget_perturbation* perturbation) { delete perturbation; }

offcenter_status offcenter_gadget_coset_least_sigma(int64_t q, int64_t base,
                                                    const offcenter_setting* settings, size_t setting_count,
                                                    mpq_ptr out) {
  return NewNumber(out, [&] {
    return GadgetCosetSampler::LeastSigma(q, base, CosetOptionsOf(ReadSettings(settings, setting_count)));
  });
}

offcenter_status offcenter_gadget_coset_least_sigma_text(char** text, int64_t q, int64_t base,
                                                         const offcenter_setting* settings) {
  return NewNumber(
      text, [&] { return GadgetCosetSampler::LeastSigma(q, base, CosetOptionsOf(ReadSettings(settings))); });
}

offcenter_status offcenter_gadget_coset_new(offcenter_gadget_coset** sampler, int64_t q, int64_t base,
                                            offcenter_width width, const offcenter_setting* settings,
                                            size_t setting_count) {
  return New(sampler, [&] {
    return GadgetCosetSampler(q, base, ReadWidth(width),
                              CosetOptionsOf(ReadSettings(settings, setting_count)));
  });
}

offcenter_status offcenter_gadget_coset_new_moduli(offcenter_gadget_coset** sampler, const int64_t* moduli,
                                                   size_t modulus_count, int64_t base, offcenter_width width,
                                                   const offcenter_setting* settings) {
  return New(sampler, [&] {
    return GadgetCosetSampler(ReadModuli(moduli, modulus_count), base, ReadWidth(width),
                              CosetOptionsOf(ReadSettings(settings)));
  });
}

void offcenter_gadget_coset_free(offcenter_gadget_coset* sampler) { delete sampler; }

offcenter_status offcenter_gadget_coset_distance_log2(const offcenter_gadget_coset* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_gadget_coset_describe(char** text, const offcenter_gadget_coset* sampler) {
  return NewString(text, [&] { return catalogue::Sampler(Need(sampler, "sampler").value).Describe(); });
}

offcenter_status offcenter_gadget_coset_sample(const offcenter_gadget_coset* sampler, const int64_t* values,
                                               size_t count, offcenter_rng* rng, offcenter_integers* out) {
  return Guard([&] {
    RequireCount(count, Need(sampler, "sampler").value.digits());
    sampler->value.Sample(Need(values, count, "values"), Need(rng, "rng").value, Need(out, "out").value);
  });
}
