// The C interface to the source and to the samplers over Z.
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/dynamic/dynamic.h"

using namespace offcenter;
using namespace offcenter::internal::c;
using catalogue::IntegerSampler;

struct offcenter_dynamic {
  Dynamic value;
};

offcenter_status offcenter_rng_from_system(offcenter_rng** rng) { return New(rng, Rng::FromSystem); }

offcenter_status offcenter_rng_from_seed(offcenter_rng** rng, uint64_t seed) {
  return New(rng, [&] { return Rng::FromSeed(seed); });
}

offcenter_status offcenter_rng_from_hex(offcenter_rng** rng, const char* seed) {
  return New(rng, [&] { return Rng::FromHex(&Need(seed, "seed")); });
}

offcenter_status offcenter_rng_from_key(offcenter_rng** rng, const uint8_t key[32]) {
  return New(rng, [&] { return Rng(ReadKey(key)); });
}

offcenter_status offcenter_rng_from_generator(offcenter_rng** rng, offcenter_generator generator,
                                              void* context) {
  return New(rng, [&] {
    Digest bytes{};
    const int status = Need(generator, "generator")(context, bytes.data(), bytes.size());
    const Key key(bytes);
    internal::Wipe(bytes.data(), bytes.size());
    if (status != 0) throw SystemError("the caller's generator failed with " + std::to_string(status));
    return Rng(key);
  });
}

void offcenter_rng_free(offcenter_rng* rng) { delete rng; }

offcenter_status offcenter_rng_bytes(offcenter_rng* rng, uint8_t* out, size_t size) {
  return Guard([&] { Need(rng, "rng").value.Fill(Need(out, size, "out")); });
}

offcenter_status offcenter_rng_tell(const offcenter_rng* rng, uint64_t* position, uint64_t* vector_index) {
  return Guard([&] {
    Need(position, "position") = Need(rng, "rng").value.position();
    Need(vector_index, "vector_index") = rng->value.vector_index();
  });
}

offcenter_status offcenter_rng_seek(offcenter_rng* rng, uint64_t position, uint64_t vector_index) {
  return Guard([&] {
    Need(rng, "rng").value.Seek(position);
    rng->value.SeekVector(vector_index);
  });
}

offcenter_status offcenter_sampler_new(offcenter_sampler** sampler, int algorithm, offcenter_width width,
                                       const offcenter_options* options) {
  return New(sampler, [&] {
    const catalogue::Entry& entry = ReadAlgorithm(algorithm, catalogue::Domain::kIntegers);
    catalogue::Options read = ReadOptions(options, entry);
    if (algorithm == OFFCENTER_ZIGGURAT_STRICT) read.Set("strict", 1);
    return IntegerSampler(entry, ReadWidth(width), read);
  });
}

offcenter_status offcenter_sampler_new_named(offcenter_sampler** sampler, const char* algorithm,
                                             offcenter_width width, const offcenter_setting* settings,
                                             size_t setting_count) {
  return New(sampler, [&] {
    return IntegerSampler(EntryNamed(&Need(algorithm, "algorithm"), catalogue::Domain::kIntegers),
                          ReadWidth(width), ReadSettings(settings, setting_count));
  });
}

void offcenter_sampler_free(offcenter_sampler* sampler) { delete sampler; }

offcenter_status offcenter_sampler_save(const offcenter_sampler* sampler, const char* path) {
  return Guard([&] { SavedFile(Need(sampler, "sampler").value).Write(&Need(path, "path")); });
}

offcenter_status offcenter_sampler_load(offcenter_sampler** sampler, const char* path, int verify) {
  return New(sampler, [&] { return IntegerSampler(ReadSaved(path, verify)); });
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
