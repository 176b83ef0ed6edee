// A modulus q = q_1·…·q_l in residue form. Its words are coprime, and need not be prime.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "offcenter/sampler/core/rational.h"

namespace offcenter {

namespace internal {
class Hasher;
class Modulus;
}  // namespace internal

// Numbers mod q are all their residues mod q_1, then all mod q_2, and so on. So a matrix is l matrices, one
// below another. With one word, that is the usual form.
class Moduli {
 public:
  static constexpr size_t kMaxCount = 128;

  // All throw OutOfRange unless there are from 1 to 128, each from 2 to 2^62, and InvalidArgument if two
  // share a factor.
  Moduli(int64_t q) : Moduli(std::vector<int64_t>{q}) {}
  Moduli(std::initializer_list<int64_t> words) : Moduli(std::vector<int64_t>(words)) {}
  Moduli(std::vector<int64_t> words);
  // A move is a copy, so that none is ever empty.
  Moduli(const Moduli&) = default;
  Moduli& operator=(const Moduli&) = default;

  std::span<const int64_t> words() const;
  size_t size() const { return words().size(); }
  int64_t operator[](size_t index) const { return words()[index]; }
  // The only one. Throws InvalidArgument if there are several.
  int64_t word() const;
  Integer Product() const;
  // With commas between them.
  std::string ToString() const;

  friend bool operator==(const Moduli& a, const Moduli& b);

  // For the library.
  const std::vector<internal::Modulus>& arithmetic() const;
  void Hash(internal::Hasher& hasher) const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

}  // namespace offcenter
