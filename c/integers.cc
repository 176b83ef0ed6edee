// The C interface to the Gaussian over Z: its law and its samplers.
#include <vector>

#include "offcenter/c/boundary.h"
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

offcenter_status Evaluate(Rational (GaussianLaw::*function)(const Integer&, int) const,
                          const offcenter_law* law, const offcenter_number& v, int bits, mpq_ptr out) {
  return NewNumber(out, [&] { return (Need(law, "law").value.*function)(ReadInteger(v), bits); });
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
  return offcenter_sample_each(sampler, &center, rng, out, 1);
}

offcenter_status offcenter_sample_each(const offcenter_sampler* sampler, const double* centers,
                                       offcenter_rng* rng, int64_t* out, size_t count) {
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
  return Guard([&] {
    const Rational c = ReadNumber(center);
    const Probability probability = Probability::FromHex(&Need(p, "p"));
    const std::vector<Integer> v = Need(sampler, "sampler").value.Quantile({&c, 1}, {&probability, 1});
    mpz_set(&Need(out, "out"), v[0].get_mpz_t());
  });
}

offcenter_status offcenter_dynamic_new(offcenter_dynamic** sampler) {
  return New(sampler, [] { return Dynamic(); });
}

void offcenter_dynamic_free(offcenter_dynamic* sampler) { delete sampler; }

offcenter_status offcenter_dynamic_sample_sigma(const offcenter_dynamic* sampler, const double* sigmas,
                                                const double* centers, offcenter_rng* rng, int64_t* out,
                                                size_t count) {
  return Guard([&] {
    Need(sampler, "sampler")
        .value.SampleSigma(Need(sigmas, count, "sigmas"), Need(centers, count, "centers"),
                           Need(rng, "rng").value, Need(out, count, "out"));
  });
}

offcenter_status offcenter_dynamic_sample_s(const offcenter_dynamic* sampler, const double* widths,
                                            const double* centers, offcenter_rng* rng, int64_t* out,
                                            size_t count) {
  return Guard([&] {
    Need(sampler, "sampler")
        .value.SampleS(Need(widths, count, "widths"), Need(centers, count, "centers"), Need(rng, "rng").value,
                       Need(out, count, "out"));
  });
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
