#include "offcenter/peikert/ntru/multiplier.h"

#include <utility>
#include <vector>

#include "offcenter/peikert/pool.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/routes/product.h"

namespace offcenter::internal {
namespace {

class FastMultiplier final : public Multiplier {
 public:
  FastMultiplier(int64_t q, Polynomial h) : q_(q), h_(std::move(h)) {}

  void Multiply(std::span<const int64_t> a,
                const std::function<void(std::span<const int64_t>)>& use) const override {
    const NearestRounding nearest;
    const Prepared& prepared = prepared_.Get([this] { return Prepared(h_); });
    const auto loan = workspaces_.Borrow([] { return Workspace(); });
    Workspace& work = *loan;
    work.row.Assign({reinterpret_cast<const uint64_t*>(a.data()), 1}, *prepared.transforms);
    prepared.product.Multiply({&work.row, 1}, nullptr, work.product, work.exact);
    work.residues.resize(a.size());
    work.exact.Residues(q_, work.residues);
    use(work.residues);
  }

 private:
  struct Prepared {
    explicit Prepared(const Polynomial& h)
        : transforms(std::make_shared<const Transforms>(h.size())),
          product({1, 1, [&h](size_t, size_t) -> const Polynomial& { return h; }}, transforms) {}

    std::shared_ptr<const Transforms> transforms;
    Product product;
  };

  struct Workspace {
    IntegerRow row;
    Product::Workspace product;
    IntegerVector exact;
    SecretArray<int64_t> residues;
  };

  uint64_t q_;
  Polynomial h_;
  Lazy<Prepared> prepared_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace

std::shared_ptr<const Multiplier> Multiplier::For(int64_t q, Polynomial h) {
  return std::make_shared<const FastMultiplier>(q, std::move(h));
}

}  // namespace offcenter::internal
