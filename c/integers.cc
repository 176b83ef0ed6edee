// The C interface to the Gaussian over Z: its law and its samplers.
#include <algorithm>
#include <array>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/dynamic/dynamic.h"

using namespace offcenter;
using namespace offcenter::internal::c;
using catalogue::IntegerSampler;

struct offcenter_dynamic {
  Dynamic value;
};

namespace {

offcenter_status Evaluate(double (GaussianLaw::*function)(const Integer&) const, const offcenter_law* law,
                          const offcenter_number& v, double* out) {
  return Guard([&] { Need(out, "out") = (Need(law, "law").value.*function)(ReadInteger(v)); });
}

template <typename Out>
offcenter_status Evaluate(Rational (GaussianLaw::*function)(const Integer&, int) const,
                          const offcenter_law* law, const offcenter_number& v, int bits, Out out) {
  return NewNumber(out, [&] { return (Need(law, "law").value.*function)(ReadInteger(v), bits); });
}

Integer QuantileOf(const offcenter_sampler* sampler, const offcenter_number& center, const char* p) {
  const Rational c = ReadNumber(center);
  const Probability probability = Probability::FromHex(&Need(p, "p"));
  return Need(sampler, "sampler").value.Quantile({&c, 1}, {&probability, 1})[0];
}

// Up to this many, single draws are quicker than a batch.
constexpr size_t kMostSingleDraws = 8;

template <bool kIsS>
int64_t DrawOne(const Dynamic& sampler, double width, double center, Rng& rng) {
  return kIsS ? sampler.SampleSGuarded(width, center, rng) : sampler.SampleSigmaGuarded(width, center, rng);
}

template <bool kIsS>
[[gnu::noinline]] void DrawSeveral(const Dynamic& sampler, std::span<const double> widths,
                                   std::span<const double> centers, Rng& rng, std::span<int64_t> out) {
  if (out.size() > kMostSingleDraws) {
    const MemoryGuard memory;
    return kIsS ? sampler.SampleS(widths, centers, rng, out) : sampler.SampleSigma(widths, centers, rng, out);
  }
  // `out` may overlap the arguments.
  std::array<int64_t, kMostSingleDraws> draws;
  size_t done = 0;
  try {
    for (; done < out.size(); ++done) draws[done] = DrawOne<kIsS>(sampler, widths[done], centers[done], rng);
  } catch (InvalidArgument& error) {
    error.SetElement(done);
    throw;
  }
  std::copy_n(draws.begin(), done, out.begin());
}

template <bool kIsS>
offcenter_status DrawAtWidths(const offcenter_dynamic* handle, const double* widths, const double* centers,
                              offcenter_rng* rng, int64_t* out, size_t count) {
  return Catch([&] {
    const Dynamic& sampler = Need(handle, "sampler").value;
    const std::span<const double> each_width = Need(widths, count, kIsS ? "widths" : "sigmas");
    const std::span<const double> each_center = Need(centers, count, "centers");
    Rng& source = Need(rng, "rng").value;
    const std::span<int64_t> draws = Need(out, count, "out");
    if (count != 1) return DrawSeveral<kIsS>(sampler, each_width, each_center, source, draws);
    draws[0] = DrawOne<kIsS>(sampler, each_width[0], each_center[0], source);
  });
}

}  // namespace

offcenter_status offcenter_law_new(offcenter_law** law, offcenter_width width, offcenter_number center) {
  return New(law, [&] { return GaussianLaw(ReadWidth(width), ReadNumber(center)); });
}

void offcenter_law_free(offcenter_law* law) { delete law; }

offcenter_status offcenter_law_pmf(const offcenter_law* law, offcenter_number v, double* out) {
  return Evaluate(&GaussianLaw::Pmf, law, v, out);
}

offcenter_status offcenter_law_cdf(const offcenter_law* law, offcenter_number v, double* out) {
  return Evaluate(&GaussianLaw::Cdf, law, v, out);
}

offcenter_status offcenter_law_tail(const offcenter_law* law, offcenter_number v, double* out) {
  return Evaluate(&GaussianLaw::Tail, law, v, out);
}

offcenter_status offcenter_law_pmf_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out) {
  return Evaluate(&GaussianLaw::Pmf, law, v, bits, out);
}

offcenter_status offcenter_law_cdf_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out) {
  return Evaluate(&GaussianLaw::Cdf, law, v, bits, out);
}

offcenter_status offcenter_law_tail_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out) {
  return Evaluate(&GaussianLaw::Tail, law, v, bits, out);
}

offcenter_status offcenter_law_pmf_text(char** text, const offcenter_law* law, offcenter_number v, int bits) {
  return Evaluate(&GaussianLaw::Pmf, law, v, bits, text);
}

offcenter_status offcenter_law_cdf_text(char** text, const offcenter_law* law, offcenter_number v, int bits) {
  return Evaluate(&GaussianLaw::Cdf, law, v, bits, text);
}

offcenter_status offcenter_law_tail_text(char** text, const offcenter_law* law, offcenter_number v,
                                         int bits) {
  return Evaluate(&GaussianLaw::Tail, law, v, bits, text);
}

offcenter_status offcenter_sampler_new(offcenter_sampler** sampler, const char* algorithm,
                                       offcenter_width width, const offcenter_setting* settings) {
  return New(sampler, [&] {
    return IntegerSampler(ReadAlgorithm(algorithm, catalogue::Domain::kIntegers), ReadWidth(width),
                          ReadSettings(settings));
  });
}

void offcenter_sampler_free(offcenter_sampler* sampler) { delete sampler; }

offcenter_status offcenter_sampler_save(const offcenter_sampler* sampler, const char* path) {
  return Guard([&] { SavedFile(Need(sampler, "sampler").value).Write(&Need(path, "path")); });
}

offcenter_status offcenter_sampler_load(offcenter_sampler** sampler, const char* path, int verify) {
  return New(sampler, [&] { return IntegerSampler(ReadSaved(path, verify, catalogue::Domain::kIntegers)); });
}

offcenter_status offcenter_sampler_distance_log2(const offcenter_sampler* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.distance_log2(); });
}

offcenter_status offcenter_sample(const offcenter_sampler* sampler, double center, offcenter_rng* rng,
                                  int64_t* out) {
  return Catch([&] {
    int64_t& draw = Need(out, "out");
    draw = Need(sampler, "sampler").value.DrawGuarded(center, Need(rng, "rng").value);
  });
}

offcenter_status offcenter_sample_each(const offcenter_sampler* sampler, const double* centers,
                                       offcenter_rng* rng, int64_t* out, size_t count) {
  if (count == 1 && centers != nullptr) return offcenter_sample(sampler, *centers, rng, out);
  return Guard([&] {
    Need(sampler, "sampler")
        .value.DrawEach(Need(centers, count, "centers"), Need(rng, "rng").value, Need(out, count, "out"));
  });
}

offcenter_status offcenter_sample_around(const offcenter_sampler* sampler, offcenter_number center,
                                         offcenter_rng* rng, int64_t* out, size_t count) {
  return Guard([&] {
    Need(sampler, "sampler")
        .value.DrawAround(ReadNumber(center), Need(rng, "rng").value, Need(out, count, "out"));
  });
}

offcenter_status offcenter_sample_mpz(const offcenter_sampler* sampler, offcenter_number center,
                                      offcenter_rng* rng, mpz_ptr out) {
  return Guard([&] {
    Need(out, "out");
    mpz_set(out, Need(sampler, "sampler").value.Draw(ReadNumber(center), Need(rng, "rng").value).get_mpz_t());
  });
}

offcenter_status offcenter_sample_integers(const offcenter_sampler* sampler, offcenter_number center,
                                           offcenter_rng* rng, offcenter_integers* out, size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    Need(sampler, "sampler")
        .value.DrawAround(ReadNumber(center), Need(rng, "rng").value, count, Need(out, "out").value);
  });
}

offcenter_status offcenter_sampler_quantile(const offcenter_sampler* sampler, offcenter_number center,
                                            const char* p, mpz_ptr out) {
  return Guard([&] { mpz_set(&Need(out, "out"), QuantileOf(sampler, center, p).get_mpz_t()); });
}

offcenter_status offcenter_sampler_quantile_text(char** text, const offcenter_sampler* sampler,
                                                 offcenter_number center, const char* p) {
  return NewString(text, [&] { return QuantileOf(sampler, center, p).get_str(); });
}

offcenter_status offcenter_dynamic_new(offcenter_dynamic** sampler) {
  return New(sampler, [] { return Dynamic(); });
}

void offcenter_dynamic_free(offcenter_dynamic* sampler) { delete sampler; }

offcenter_status offcenter_dynamic_sample_sigma(const offcenter_dynamic* sampler, const double* sigmas,
                                                const double* centers, offcenter_rng* rng, int64_t* out,
                                                size_t count) {
  return DrawAtWidths<false>(sampler, sigmas, centers, rng, out, count);
}

offcenter_status offcenter_dynamic_sample_s(const offcenter_dynamic* sampler, const double* widths,
                                            const double* centers, offcenter_rng* rng, int64_t* out,
                                            size_t count) {
  return DrawAtWidths<true>(sampler, widths, centers, rng, out, count);
}

offcenter_status offcenter_dynamic_sample_mpz(const offcenter_dynamic* sampler, offcenter_width width,
                                              offcenter_number center, offcenter_rng* rng, mpz_ptr out) {
  return Guard([&] {
    Need(out, "out");
    const Integer draw =
        Need(sampler, "sampler").value.Sample(ReadWidth(width), ReadNumber(center), Need(rng, "rng").value);
    mpz_set(out, draw.get_mpz_t());
  });
}

offcenter_status offcenter_dynamic_sample_integers(const offcenter_dynamic* sampler, offcenter_width width,
                                                   offcenter_number center, offcenter_rng* rng,
                                                   offcenter_integers* out, size_t count) {
  return Guard([&] {
    RequireCount(count, 1);
    Need(sampler, "sampler")
        .value.SampleEach(ReadWidth(width), ReadNumber(center), Need(rng, "rng").value, count,
                          Need(out, "out").value);
  });
}
