#include "offcenter/peikert/gadget/gadget_key.h"

#include <algorithm>
#include <string>

#include "offcenter/peikert/gadget/coset/gadget.h"
#include "offcenter/ring/polynomial.h"

#include "offcenter/peikert/gadget/trapdoor_gram.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/peikert/trapdoor/verify.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter {
namespace {

using internal::Gadget;
using internal::ModularProduct;
using internal::Modulus;
using internal::RequireCoefficients;
using std::to_string;

std::string Shape(size_t rows, size_t columns) { return to_string(rows) + " by " + to_string(columns); }

void RequireSameRing(const char* what, const ModularRing& given, const ModularRing& own) {
  if (given == own) return;
  throw InvalidArgument(
      std::string(what) + " is for N = " + to_string(given.degree()) + " and q = " + to_string(given.q()) +
      ", but the key has N = " + to_string(own.degree()) + " and q = " + to_string(own.q()));
}

// Adds `factor` times G to the last dk columns. A 1×1 factor stands for that multiple of I.
void AddGadget(const PolyMatrix& factor, const Gadget& gadget, size_t first, PolyMatrix& a) {
  const Modulus modulus(gadget.q);
  for (size_t i = 0; i < a.rows(); ++i) {
    for (size_t j = 0; j < a.rows(); ++j) {
      if (factor.rows() == 1 && i != j) continue;
      const std::span<const int64_t> entry = factor.rows() == 1 ? factor.at(0, 0) : factor.at(i, j);
      int64_t power = 1;
      for (size_t digit = 0; digit < gadget.digits; ++digit, power = modulus.Multiply(power, gadget.base)) {
        const std::span<int64_t> sum = a.at(i, first + j * gadget.digits + digit);
        for (size_t m = 0; m < sum.size(); ++m)
          sum[m] = modulus.Add(sum[m], modulus.Multiply(entry[m], power));
      }
    }
  }
}

void RequireTrapdoor(const PolyMatrix& r, size_t rows, size_t columns, size_t degree) {
  RequireCoefficients("each entry of R", r.degree(), degree);
  if (r.rows() != rows || r.columns() != columns) {
    throw InvalidArgument("R must be " + Shape(rows, columns) + " for this A, q and base, got " +
                          Shape(r.rows(), r.columns()));
  }
  constexpr int64_t kLimit = int64_t{1} << kMaxTrapdoorBits;
  if (std::ranges::all_of(r.coefficients(), [](int64_t c) { return c > -kLimit && c < kLimit; })) return;
  throw OutOfRange("R has a coefficient of more than " + to_string(kMaxTrapdoorBits) +
                   " bits; it must be small integers, and not their residues mod q");
}

// [Ā | G - Ā·R].
PolyMatrix Completed(const ModularRing& ring, const Gadget& gadget, const PolyMatrix& a_bar,
                     const PolyMatrix& r) {
  const Modulus modulus(gadget.q);
  const size_t degree = ring.degree();
  const PolyMatrix product = ring.Multiply(a_bar, r);
  PolyMatrix a(a_bar.rows(), a_bar.columns() + r.columns(), degree);
  for (size_t i = 0; i < a.rows(); ++i) {
    int64_t* next = std::copy_n(a_bar.at(i, 0).data(), a_bar.columns() * degree, a.at(i, 0).data());
    for (const int64_t c : std::span(product.at(i, 0).data(), r.columns() * degree))
      *next++ = modulus.Subtract(0, c);
  }
  PolyMatrix one(1, 1, degree);
  one.coefficients()[0] = 1;
  AddGadget(one, gadget, a_bar.columns(), a);
  return a;
}

GadgetPublicKey PublicKeyFor(const Gadget& gadget, const PolyMatrix& a_hat, const PolyMatrix& r,
                             std::optional<int64_t> singular_bound) {
  const size_t rank = a_hat.rows();
  const size_t top = rank + a_hat.columns();
  internal::RequireGadgetShape(a_hat.degree(), rank, top, gadget.digits);
  RequireTrapdoor(r, top, rank * gadget.digits, a_hat.degree());
  PolyMatrix a_bar(rank, top, a_hat.degree());
  for (size_t i = 0; i < rank; ++i) {
    a_bar.at(i, i)[0] = 1;
    std::copy_n(a_hat.at(i, 0).data(), a_hat.columns() * a_hat.degree(), a_bar.at(i, rank).data());
  }
  return {gadget.q, gadget.base, Completed(ModularRing(a_hat.degree(), gadget.q), gadget, a_bar, r),
          singular_bound};
}

}  // namespace

// The top block is drawn by Peikert's sampler, and has its limits.
void internal::RequireGadgetShape(size_t degree, size_t rank, size_t top_columns, size_t digits) {
  if (degree > kMaxGadgetDegree) {
    throw OutOfRange("a gadget key's degree N is at most " + to_string(kMaxGadgetDegree) + ", got " +
                     to_string(degree));
  }
  RequireDegree(degree);
  if (rank < 1 || rank > kMaxGadgetRank)
    throw OutOfRange("the module rank must be from 1 to " + to_string(kMaxGadgetRank) + ", got " +
                     to_string(rank));
  const size_t top = std::max(top_columns, rank);
  if (top <= kMaxDenseDimension && (top + rank * digits) * rank * degree <= PolyMatrix::kMaxCoefficients &&
      top * rank * digits * degree <= PolyMatrix::kMaxCoefficients &&
      (top * degree <= kMaxDenseDimension ||
       (top * top * degree <= size_t{1} << 22 && top * top * top * degree <= kMaxArbWork))) {
    return;
  }
  throw OutOfRange("a gadget key with N = " + to_string(degree) + ", rank d = " + to_string(rank) +
                   ", k = " + to_string(digits) + " digits and t = " + to_string(top_columns) +
                   " rows in R is too large: A and R have at most 2^27 coefficients each, and t N <= 4096 "
                   "unless t^2 N <= 2^22 and t^3 N <= 2^27");
}

void internal::RequireGadgetParameters(const PreimageParameters& parameters) {
  if (parameters.algorithm != PreimageParameters().algorithm || parameters.r || parameters.constant_time)
    throw InvalidArgument("a gadget key has no choice of algorithm, no r and no constant-time form");
}

size_t GadgetDigits(int64_t q, int64_t base) { return Gadget(q, base).digits; }

struct GadgetPublicKey::Data {
  Gadget gadget;
  ModularRing ring;
  PolyMatrix a;
  std::optional<int64_t> singular_bound;
  PreimageParameters parameters;
  internal::Lazy<ModularProduct> product = {};
  internal::Lazy<Digest> digest = {};
  mutable internal::Pool<ModularProduct::Workspace> workspaces = {};
};

GadgetPublicKey::GadgetPublicKey(int64_t q, int64_t base, PolyMatrix a, std::optional<int64_t> singular_bound,
                                 const PreimageParameters& parameters) {
  internal::RequireGadgetParameters(parameters);
  const Gadget gadget(q, base);
  const size_t bottom = a.rows() * gadget.digits;
  if (a.columns() <= bottom) {
    throw InvalidArgument("A must have more than d k = " + to_string(bottom) +
                          " columns for this q and base, got " + to_string(a.columns()));
  }
  internal::RequireGadgetShape(a.degree(), a.rows(), a.columns() - bottom, gadget.digits);
  if (singular_bound && *singular_bound < 1)
    throw OutOfRange("singular_bound must be positive, got " + to_string(*singular_bound));
  const ModularRing ring(a.degree(), q);
  data_.reset(new Data{gadget, ring, ring.Reduce(std::move(a)), singular_bound, parameters});
}

const ModularRing& GadgetPublicKey::ring() const { return data_->ring; }
int64_t GadgetPublicKey::base() const { return data_->gadget.base; }
size_t GadgetPublicKey::digits() const { return data_->gadget.digits; }
const PolyMatrix& GadgetPublicKey::a() const { return data_->a; }
std::optional<int64_t> GadgetPublicKey::singular_bound() const { return data_->singular_bound; }

const PreimageParameters& GadgetPublicKey::parameters() const { return data_->parameters; }

size_t GadgetPublicKey::preimage_size(const GadgetVariant& variant) const {
  const auto require_rows = [&](const std::string& what, size_t rows) {
    if (rows == rank()) return;
    throw InvalidArgument(what + " has " + to_string(rows) + (rows == 1 ? " row" : " rows") +
                          ", but the key's rank is " + to_string(rank()));
  };
  if (variant.tag) {
    RequireSameRing("the tag", variant.tag->ring(), ring());
    if (variant.tag->given_rank() > 0) require_rows("the tag", variant.tag->given_rank());
  }
  if (!variant.extension) return columns() * degree();
  RequireSameRing("the extension", variant.extension->ring(), ring());
  require_rows("the extension", variant.extension->matrix().rows());
  return (columns() + variant.extension->matrix().columns()) * degree();
}

// The bound is hashed too, since the published width follows from it.
std::vector<int64_t> GadgetPublicKey::Target(std::string_view message, const GadgetVariant& variant) const {
  preimage_size(variant);
  const Digest& digest = data_->digest.Get([&] {
    internal::Hasher hasher;
    hasher.Text("gadget").Word(base()).Word(singular_bound().value_or(0));
    return hasher.Bytes(internal::DigestOfResidues(a(), q())).Text(parameters().ToString()).Finish();
  });
  return internal::HashToTarget(ring(), rank(), digest, variant, message);
}

PolyMatrix GadgetPublicKey::Matrix(const GadgetVariant& variant) const {
  PolyMatrix matrix(rank(), preimage_size(variant) / degree(), degree());
  for (size_t i = 0; i < rank(); ++i) {
    int64_t* next = std::copy_n(a().at(i, 0).data(), columns() * degree(), matrix.at(i, 0).data());
    if (!variant.extension) continue;
    const PolyMatrix& extension = variant.extension->matrix();
    std::copy_n(extension.at(i, 0).data(), extension.columns() * degree(), next);
  }
  if (variant.tag) {
    PolyMatrix less_one = variant.tag->matrix();
    for (size_t i = 0; i < less_one.rows(); ++i) --less_one.at(i, i)[0];
    AddGadget(less_one, data_->gadget, top_columns(), matrix);
  }
  return matrix;
}

// A·x + (H - I)·G·x₂ + B·x₃.
std::vector<int64_t> GadgetPublicKey::Image(std::span<const int64_t> x, const GadgetVariant& variant) const {
  RequireCoefficients("a preimage", x.size(), preimage_size(variant));
  const Modulus modulus(q());
  const size_t n = degree();
  std::vector<int64_t> image(target_size());
  std::vector<int64_t> term(target_size());
  const auto add = [&](std::span<const int64_t> residues) {
    for (size_t c = 0; c < image.size(); ++c) image[c] = modulus.Add(image[c], residues[c]);
  };
  const auto loan = data_->workspaces.Borrow([] { return ModularProduct::Workspace(); });
  ModularProduct::Workspace& workspace = *loan;
  data_->product.Get([&] { return ModularProduct(a(), ring()); })
      .Apply(x.first(columns() * n), image, workspace);
  if (variant.tag) {
    for (size_t c = 0; c < term.size(); ++c) {
      const int64_t* lowest = &x[(top_columns() + c / n * digits()) * n + c % n];
      for (size_t i = digits(); i-- > 0;)
        term[c] = modulus.Reduce(internal::Int128{term[c]} * base() + lowest[i * n]);
      image[c] = modulus.Subtract(image[c], term[c]);
    }
    const PolyMatrix& h = variant.tag->matrix();
    add(h.rows() == 1 ? ring().Multiply(h.coefficients(), term) : ring().Multiply(h, term));
  }
  if (variant.extension) {
    variant.extension->product().Apply(x.subspan(columns() * n), term, workspace);
    add(term);
  }
  return image;
}

std::vector<int64_t> GadgetPublicKey::Image(const IntegerVector& x, const GadgetVariant& variant) const {
  return Image(internal::Congruent(x, q()).words(), variant);
}

bool GadgetPublicKey::Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                             const Rational& max_norm, const GadgetVariant& variant) const {
  return internal::IsPreimage(*this, target, preimage, max_norm, variant);
}

bool operator==(const GadgetPublicKey& a, const GadgetPublicKey& b) {
  return a.q() == b.q() && a.base() == b.base() && a.singular_bound() == b.singular_bound() &&
         a.parameters() == b.parameters() && a.a() == b.a();
}

struct GadgetKey::Data {
  GadgetPublicKey public_key;
  PolyMatrix r;
  internal::Lazy<internal::TrapdoorGram> gram = {};
};

GadgetKey::GadgetKey(const GadgetPublicKey& public_key, PolyMatrix r) {
  const size_t top = public_key.top_columns();
  RequireTrapdoor(r, top, public_key.columns() - top, public_key.degree());
  const Gadget gadget(public_key.q(), public_key.base());
  if (Completed(public_key.ring(), gadget, public_key.a().Columns(0, top), r) != public_key.a())
    throw InvalidArgument("R is no trapdoor for A: A [R; I] must be the gadget matrix G mod q");
  data_.reset(new Data{public_key, std::move(r)});
}

GadgetKey::GadgetKey(int64_t q, int64_t base, const PolyMatrix& a_hat, PolyMatrix r,
                     std::optional<int64_t> singular_bound)
    : data_(new Data{PublicKeyFor(Gadget(q, base), a_hat, r, singular_bound), std::move(r)}) {}

GadgetKey GadgetKey::WithParameters(const PreimageParameters& parameters) const {
  const GadgetPublicKey& open = public_key();
  GadgetKey other = *this;
  other.data_.reset(new Data{{open.q(), open.base(), open.a(), open.singular_bound(), parameters}, r()});
  return other;
}

const GadgetPublicKey& GadgetKey::public_key() const { return data_->public_key; }
const PolyMatrix& GadgetKey::r() const { return data_->r; }
std::shared_ptr<const PolyMatrix> GadgetKey::shared_r() const { return {data_, &data_->r}; }

const internal::TrapdoorGram& GadgetKey::gram() const {
  return data_->gram.Get([&] { return internal::TrapdoorGram(r(), public_key().ring()); });
}

Digest GadgetKey::ComputeDigest() const {
  const GadgetPublicKey& key = public_key();
  internal::Hasher hasher;
  hasher.Word(key.degree()).Word(key.q()).Word(key.base());
  hasher.Bytes(internal::DigestOfResidues(key.a().Columns(0, key.top_columns()), key.q()));
  const std::span<const int64_t> words = r().coefficients();
  return hasher.Bytes({reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()}).Finish();
}

}  // namespace offcenter
