// The C interface to the random source and its keys.
#include <algorithm>
#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/sampler/core/error.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

void WriteKey(const Key& key, uint8_t* out) { std::ranges::copy(key.bytes(), &Need(out, "out")); }

}  // namespace

offcenter_status offcenter_rng_from_system(offcenter_rng** rng) { return New(rng, Rng::FromSystem); }

offcenter_status offcenter_rng_from_seed(offcenter_rng** rng, uint64_t seed) {
  return New(rng, [&] { return Rng::FromSeed(seed); });
}

offcenter_status offcenter_rng_from_hex(offcenter_rng** rng, const char* seed) {
  return New(rng, [&] { return Rng::FromHex(&Need(seed, "seed")); });
}

offcenter_status offcenter_rng_from_key(offcenter_rng** rng, const uint8_t key[32]) {
  return New(rng, [&] { return Rng(ReadSeed(key)); });
}

offcenter_status offcenter_rng_from_generator(offcenter_rng** rng, offcenter_generator generator,
                                              void* context) {
  return New(rng, [&] {
    Digest bytes{};
    const int status = Need(generator, "generator")(context, bytes.data(), bytes.size());
    const Key key(bytes);
    internal::Wipe(bytes.data(), bytes.size());
    if (status != 0) throw SystemError("the caller's generator failed with " + std::to_string(status));
    return Rng::FromGenerator(key);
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

offcenter_status offcenter_key_from_system(uint8_t out[32]) {
  return Guard([&] { WriteKey(Key::FromSystem(), out); });
}

offcenter_status offcenter_key_from_hex(const char* seed, uint8_t out[32]) {
  return Guard([&] { WriteKey(Key::FromHex(&Need(seed, "seed")), out); });
}

offcenter_status offcenter_key_derive(const uint8_t key[32], const char* purpose, const void* context,
                                      size_t context_size, uint64_t index, uint8_t out[32]) {
  return Guard([&] {
    const auto bytes = Need(static_cast<const uint8_t*>(context), context_size, "context");
    WriteKey(ReadSeed(key).Derive(&Need(purpose, "purpose"), bytes, index), out);
  });
}
