// What the constant-time methods share: how they read a center, and the bound on their fallback. Internal.
#pragma once

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter::internal {

// Throws InvalidArgument unless the processor can run them.
void RequireFitProcessor();

class SecretMethod : public LatticeMethod {
 public:
  explicit SecretMethod(const LatticeParameters& parameters)
      : dimension_(parameters.basis.dimension()),
        center_bits_(parameters.options.center_bits),
        always_falls_back_(parameters.options.extra_radius > 0) {}

  void RequireCenter(const Center& center) const final;
  Digest DigestOf(const Center& center) const final;
  void DigestEach(std::span<const Center> centers, Digest* out) const final;
  double fallback_log2() const final;
  std::unique_ptr<DrawnAhead> DrawAhead(const Key& /*key*/) const final { return nullptr; }
  void SaveTables(Tables& /*tables*/) const final {}

 protected:
  // Of a vector. Throws if it is above 2^-40.
  void SetFallback(double chance);
  bool always_falls_back() const { return always_falls_back_; }

 private:
  template <typename Use>
  auto WithPoint(const Center& center, const Use& use) const;

  size_t dimension_;
  int center_bits_;
  bool always_falls_back_;
  double fallback_ = 1;
  mutable Pool<IntegerVector> scratch_;
};

}  // namespace offcenter::internal
