// What every function of the C interface does on the way in and out. Internal.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "offcenter/c/handles.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/store/saved_file.h"

namespace offcenter::internal::c {

// Thrown when the callback of offcenter_observe asks for it.
struct Interrupted {};

// The status of the exception being handled. Its message is kept for offcenter_message.
offcenter_status CurrentStatus() noexcept;

// For a body that sees to a MemoryGuard by itself.
template <typename Body>
offcenter_status Catch(Body body) noexcept {
  try {
    body();
    return OFFCENTER_OK;
  } catch (...) {
    return CurrentStatus();
  }
}

template <typename Body>
offcenter_status Guard(Body body) noexcept {
  return Catch([&] {
    const MemoryGuard memory;
    body();
  });
}

[[noreturn]] void RefuseNull(const char* name);

template <typename T>
T& Need(T* pointer, const char* name) {
  if (pointer == nullptr) RefuseNull(name);
  return *pointer;
}

template <typename T>
std::span<T> Need(T* pointer, size_t count, const char* name) {
  if (pointer == nullptr && count > 0) RefuseNull(name);
  return {pointer, count};
}

// Sets `handle` to a new one around what `make` returns, or to null.
template <typename Handle, typename Make>
offcenter_status New(Handle** handle, Make make) {
  // It is written last, since its place may be that of an input.
  Handle* made = nullptr;
  const offcenter_status status = Guard([&] {
    Need(handle, "the place for the new handle");
    made = new Handle{make()};
  });
  if (handle != nullptr) *handle = made;
  return status;
}

// A copy for offcenter_string_free. The original is wiped.
char* HandOver(std::string text);

// As New, for the string that `make` returns.
template <typename Make>
offcenter_status NewString(char** text, Make make) {
  char* made = nullptr;
  const offcenter_status status = Guard([&] {
    Need(text, "the place for the new string");
    made = HandOver(make());
  });
  if (text != nullptr) *text = made;
  return status;
}

void RequireLength(size_t given, size_t wanted, const char* name);
// Refuses more than an array holds, so that a wild size is not followed.
void RequireCount(size_t count, size_t length);
// The same for a basis.
void RequireShape(size_t rank, size_t columns, size_t degree);

Rational ReadNumber(const offcenter_number& number);
Integer ReadInteger(const offcenter_number& number);
Width ReadWidth(const offcenter_width& width);
Covariance ReadCovariance(size_t size, size_t degree, const offcenter_number* covariance);
PolyMatrix ReadMatrix(size_t rows, size_t columns, size_t degree, const int64_t* coefficients,
                      const char* name);
Moduli ReadModuli(const int64_t* moduli, size_t count);
Key ReadSeed(const uint8_t* key);
std::string_view ReadBytes(const void* bytes, size_t size, const char* name);
// Null is the key's own matrix.
const GadgetVariant& ReadVariant(const offcenter_gadget_variant* variant);
// Null is the origin.
const Center& CenterOr0(const offcenter_center* center);
// The same in the form that the sampler draws around. A constant-time sampler gets it hidden, if it can be.
const Center& CenterFor(const LatticeSampler& sampler, const offcenter_center* center);
const catalogue::Entry& ReadAlgorithm(const char* algorithm, catalogue::Domain domain);
// The first ends at a null name, and the second after `count`.
catalogue::Options ReadSettings(const offcenter_setting* settings);
catalogue::Options ReadSettings(const offcenter_setting* settings, size_t count);
catalogue::Sampler ReadSaved(const char* path, int verify, catalogue::Domain domain);
TrapdoorKey LoadKey(const char* path);

void Write(std::span<const int64_t> values, int64_t* out);

// Sets `out` to what `make` returns.
template <typename Make>
offcenter_status NewNumber(mpq_ptr out, Make make) {
  return Guard([&] {
    Need(out, "out");
    const Rational value = make();
    mpq_set(out, value.mpq().get_mpq_t());
  });
}

// The same as exact text.
template <typename Make>
offcenter_status NewNumber(char** text, Make make) {
  return NewString(text, [&] { return make().ToString(); });
}

// Writes vectors one after another, in as many words as the widest has.
class Joiner {
 public:
  // For `size` integers in all. `out` may be null, and is first touched by Append.
  Joiner(offcenter_integers* out, size_t size);

  void Append(const IntegerVector& part);

 private:
  IntegerVector* out_;
  size_t size_;
  std::span<uint64_t> words_;
  size_t done_ = 0;
};

void Join(const std::vector<IntegerVector>& parts, offcenter_integers* out);

}  // namespace offcenter::internal::c
