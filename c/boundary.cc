#include "offcenter/c/boundary.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "offcenter/sampler/core/error.h"

#include "offcenter/peikert/convert.h"

namespace offcenter::internal::c {
namespace {

// Zero is left out, so that a number that was never set is refused.
enum Kind { kDouble = 1, kText, kMpz, kMpq, kMpfr };

// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> latest_message{};

offcenter_status Keep(offcenter_status status, const char* text) {
  std::snprintf(latest_message.data(), latest_message.size(), "%s", text);
  return status;
}

template <typename T>
const T* Pointer(const offcenter_number& number) {
  return &Need(static_cast<const T*>(number.pointer), "a number's pointer");
}

// From integers of `from` words each to those of `to`, which is no less.
void Extend(std::span<const uint64_t> values, size_t from, uint64_t* out, size_t to) {
  const size_t step = from == to ? values.size() : from;
  for (size_t i = 0; i < values.size(); i += step) {
    out = std::copy_n(&values[i], step, out);
    out = std::fill_n(out, to - from, 0 - (values[i + step - 1] >> 63));
  }
}

}  // namespace

offcenter_status CurrentStatus() noexcept {
  try {
    throw;
  } catch (const OutOfRange& error) {
    return Keep(OFFCENTER_OUT_OF_RANGE, error.what());
  } catch (const ParseError& error) {
    return Keep(OFFCENTER_PARSE_ERROR, error.what());
  } catch (const InvalidArgument& error) {
    return Keep(OFFCENTER_INVALID_ARGUMENT, error.what());
  } catch (const PrecisionExhausted& error) {
    return Keep(OFFCENTER_PRECISION_EXHAUSTED, error.what());
  } catch (const SystemError& error) {
    return Keep(OFFCENTER_SYSTEM_ERROR, error.what());
  } catch (const Interrupted&) {
    return Keep(OFFCENTER_INTERRUPTED, "the progress callback interrupted the call");
  } catch (const std::bad_alloc&) {
    return Keep(OFFCENTER_NO_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return Keep(OFFCENTER_INTERNAL_ERROR, error.what());
  } catch (...) {
    return Keep(OFFCENTER_INTERNAL_ERROR, "an exception of unknown type");
  }
}

void RefuseNull(const char* name) { throw InvalidArgument(std::string(name) + " is NULL"); }

char* HandOver(std::string text) {
  char* copy = new char[text.size() + 1];
  std::memcpy(copy, text.c_str(), text.size() + 1);
  Wipe(text.data(), text.size());
  return copy;
}

void RequireLength(size_t given, size_t wanted, const char* name) {
  if (given == wanted) return;
  throw InvalidArgument(std::string(name) + " must be " + std::to_string(wanted) + ", got " +
                        std::to_string(given));
}

void RequireCount(size_t count, size_t length) {
  if (count > (size_t{1} << 32) / std::max<size_t>(length, 1))
    throw OutOfRange("an array holds at most 2^32 integers");
}

void RequireShape(size_t rank, size_t columns, size_t degree) {
  RequireDegree(degree);
  Basis::RequireSize(rank, columns, degree);
}

// The shape is checked before the pointer is followed.
PolyMatrix ReadMatrix(size_t rows, size_t columns, size_t degree, const int64_t* coefficients,
                      const char* name) {
  PolyMatrix matrix(rows, columns, degree);
  std::ranges::copy(Need(coefficients, matrix.coefficients().size(), name), matrix.coefficients().begin());
  return matrix;
}

void Write(std::span<const int64_t> values, int64_t* out) {
  std::ranges::copy(values, Need(out, values.size(), "out").begin());
}

Moduli ReadModuli(const int64_t* moduli, size_t count) {
  if (count > Moduli::kMaxCount)
    throw OutOfRange("q must have from 1 to 128 moduli, got " + std::to_string(count));
  const std::span<const int64_t> words = Need(moduli, count, "moduli");
  return std::vector(words.begin(), words.end());
}

Rational ReadNumber(const offcenter_number& number) {
  switch (number.kind) {
    case kDouble:
      return number.value;
    case kText:
      return Rational::Parse(Pointer<char>(number));
    case kMpz:
      return FromMpz(Pointer<__mpz_struct>(number));
    case kMpq:
      return FromMpq(Pointer<__mpq_struct>(number));
    case kMpfr:
      return FromMpfr(Pointer<__mpfr_struct>(number));
    default:
      throw InvalidArgument("a number must come from offcenter_double, _text, _mpz, _mpq or _mpfr");
  }
}

Integer ReadInteger(const offcenter_number& number) {
  const Rational value = ReadNumber(number);
  if (!value.IsInteger()) throw InvalidArgument("expected an integer, got " + value.ToDecimal(17));
  return value.numerator();
}

Width ReadWidth(const offcenter_width& width) {
  const Rational value = ReadNumber(width.number);
  return width.is_s != 0 ? Width::S(value) : Width::Sigma(value);
}

Covariance ReadCovariance(size_t size, size_t degree, const offcenter_number* covariance) {
  RequireDegree(degree);
  Covariance::RequireSize(size, degree);
  const std::span<const offcenter_number> all = Need(covariance, size * size * degree, "covariance");
  std::vector<std::vector<Covariance::Entry>> rows(size, std::vector<Covariance::Entry>(size));
  for (size_t i = 0; i < all.size(); ++i)
    rows[i / degree / size][i / degree % size].push_back(ReadNumber(all[i]));
  return Covariance(std::move(rows));
}

Key ReadSeed(const uint8_t* key) { return Key(Need(key, 32, "key").first<32>()); }

std::string_view ReadBytes(const void* bytes, size_t size, const char* name) {
  return {Need(static_cast<const char*>(bytes), size, name).data(), size};
}

const GadgetVariant& ReadVariant(const offcenter_gadget_variant* variant) {
  static constinit const GadgetVariant none;
  return variant == nullptr ? none : variant->value;
}

const Center& CenterOr0(const offcenter_center* center) {
  static const Center origin;
  return center != nullptr ? center->value.Open() : origin;
}

const Center& CenterFor(const LatticeSampler& sampler, const offcenter_center* center) {
  return center != nullptr && sampler.options().constant_time ? center->value.Hidden() : CenterOr0(center);
}

const catalogue::Entry& ReadAlgorithm(const char* algorithm, catalogue::Domain domain) {
  return EntryNamed(&Need(algorithm, "algorithm"), domain);
}

catalogue::Options ReadSettings(const offcenter_setting* settings) {
  size_t count = 0;
  while (settings != nullptr && settings[count].name != nullptr) ++count;
  return ReadSettings(settings, count);
}

catalogue::Options ReadSettings(const offcenter_setting* settings, size_t count) {
  catalogue::Options read;
  for (const offcenter_setting& setting : Need(settings, count, "settings")) {
    const std::string name = &Need(setting.name, "a setting's name");
    if (read.Find(name) != nullptr) throw InvalidArgument(name + " is set more than once");
    if (setting.value.kind == kText) {
      read.SetText(name, Pointer<char>(setting.value));
    } else {
      read.Set(name, ReadNumber(setting.value));
    }
  }
  return read;
}

Joiner::Joiner(offcenter_integers* out, size_t size)
    : out_(out == nullptr ? nullptr : &out->value), size_(size) {
  if (out_ != nullptr && size == 0) out_->Reset(0, 1);
}

void Joiner::Append(const IntegerVector& part) {
  if (out_ == nullptr) return;
  if (const size_t before = out_->words(); done_ == 0 || part.words() > before) {
    const SecretArray<uint64_t> earlier(words_.data(), words_.data() + done_ * before);
    words_ = out_->Reset(size_, part.words());
    Extend(earlier, before, words_.data(), part.words());
  }
  Extend(part.data(), part.words(), words_.data() + done_ * out_->words(), out_->words());
  done_ += part.size();
}

void Join(const std::vector<IntegerVector>& parts, offcenter_integers* out) {
  size_t size = 0;
  for (const IntegerVector& part : parts) size += part.size();
  Joiner joiner(out, size);
  for (const IntegerVector& part : parts) joiner.Append(part);
}

catalogue::Sampler ReadSaved(const char* path, int verify, catalogue::Domain domain) {
  const SavedFile file = SavedFile::Open(&Need(path, "path"));
  if (verify != 0) file.Verify();
  return file.Load().Expect(domain);
}

TrapdoorKey LoadKey(const char* path) { return ReadKey(OpenFile(&Need(path, "path"))); }

}  // namespace offcenter::internal::c

using namespace offcenter::internal::c;

const char* offcenter_message() { return latest_message.data(); }

void offcenter_string_free(char* text) {
  if (text != nullptr) offcenter::internal::Wipe(text, std::strlen(text));
  delete[] text;
}

offcenter_number offcenter_double(double value) { return {kDouble, value, nullptr}; }
offcenter_number offcenter_text(const char* text) { return {kText, 0, text}; }
offcenter_number offcenter_mpz(mpz_srcptr value) { return {kMpz, 0, value}; }
offcenter_number offcenter_mpq(mpq_srcptr value) { return {kMpq, 0, value}; }
offcenter_number offcenter_mpfr(mpfr_srcptr value) { return {kMpfr, 0, value}; }

offcenter_status offcenter_to_double(offcenter_number number, double* out) {
  return Guard([&] { Need(out, "out") = ReadNumber(number).ToDouble(); });
}

offcenter_width offcenter_sigma(offcenter_number sigma) { return {0, sigma}; }
offcenter_width offcenter_s(offcenter_number s) { return {1, s}; }
