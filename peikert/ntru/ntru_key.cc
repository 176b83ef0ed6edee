#include "offcenter/peikert/ntru/ntru_key.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/peikert/trapdoor/verify.h"
#include "offcenter/ring/inverse.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter {
namespace {

using SecretPolynomial = internal::WipedNumbers<Integer>;

void RequireRing(size_t degree, int64_t q) {
  if (degree > kMaxNtruDegree) {
    throw OutOfRange("an NTRU key's degree N is at most " + std::to_string(kMaxNtruDegree) + ", got " +
                     std::to_string(degree));
  }
  RequireDegree(degree);
  if (q < 2 || q > int64_t{1} << kMaxNtruModulusBits) {
    throw OutOfRange("q must be from 2 to 2^" + std::to_string(kMaxNtruModulusBits) + ", got " +
                     std::to_string(q));
  }
}

void RequirePolynomial(const std::string& name, const Polynomial& polynomial, size_t degree) {
  internal::RequireCoefficients(name, polynomial.size(), degree);
  for (const Integer& coefficient : polynomial) {
    if (internal::BitLength(coefficient) > kMaxNtruCoefficientBits) {
      throw OutOfRange(name + " has a coefficient of more than " + std::to_string(kMaxNtruCoefficientBits) +
                       " bits");
    }
  }
}

Polynomial Negated(Polynomial polynomial) {
  for (Integer& coefficient : polynomial) coefficient = -coefficient;
  return polynomial;
}

PreimageParameters Checked(const PreimageParameters& parameters) {
  if (parameters.bottom_width) throw InvalidArgument("an NTRU key has no bottom width");
  return parameters;
}

Polynomial Reduced(Polynomial polynomial, int64_t q) {
  for (Integer& coefficient : polynomial) mpz_fdiv_r_ui(coefficient.get_mpz_t(), coefficient.get_mpz_t(), q);
  return polynomial;
}

// [1 | h].
PolyMatrix MatrixOf(const Polynomial& h) {
  PolyMatrix matrix(1, 2, h.size());
  matrix.at(0, 0)[0] = 1;
  IntegerVector(h).CopyTo(matrix.at(0, 1));
  return matrix;
}

}  // namespace

struct NtruPublicKey::Data {
  Data(int64_t q, Polynomial given, const PreimageParameters& own)
      : ring(given.size(), q),
        h(Reduced(std::move(given), q)),
        parameters(Checked(own)),
        product(MatrixOf(h), ring),
        digest(internal::Hasher()
                   .Text("ntru")
                   .Bytes(internal::DigestOfResidues(MatrixOf(h).Columns(1, 1), q))
                   .Text(parameters.ToString())
                   .Finish()) {}

  using Workspace = internal::ModularProduct::Workspace;

  ModularRing ring;
  Polynomial h;
  PreimageParameters parameters;
  internal::ModularProduct product;
  Digest digest;
  mutable internal::Pool<Workspace> workspaces;
};

NtruPublicKey::NtruPublicKey(int64_t q, Polynomial h, const PreimageParameters& parameters) {
  RequireRing(h.size(), q);
  data_ = std::make_shared<const Data>(q, std::move(h), parameters);
}

const ModularRing& NtruPublicKey::ring() const { return data_->ring; }
const Polynomial& NtruPublicKey::h() const { return data_->h; }
const PreimageParameters& NtruPublicKey::parameters() const { return data_->parameters; }

size_t NtruPublicKey::preimage_size(const GadgetVariant& variant) const {
  if (variant.tag || variant.extension) throw InvalidArgument("a tag or an extension needs a gadget key");
  return 2 * degree();
}

std::vector<int64_t> NtruPublicKey::Target(std::string_view message, const GadgetVariant& variant) const {
  preimage_size(variant);
  return internal::HashToTarget(ring(), 1, data_->digest, variant, message);
}

Polynomial NtruPublicKey::Image(std::span<const Integer> preimage) const {
  const std::vector<int64_t> image = Image(IntegerVector(preimage));
  return {image.begin(), image.end()};
}

std::vector<int64_t> NtruPublicKey::Image(const IntegerVector& preimage, const GadgetVariant& variant) const {
  internal::RequireCoefficients("a preimage", preimage.size(), preimage_size(variant));
  std::vector<int64_t> image(degree());
  data_->product.Apply(internal::Congruent(preimage, q()).words(), image,
                       *data_->workspaces.Borrow([] { return Data::Workspace(); }));
  return image;
}

bool NtruPublicKey::Verify(std::span<const int64_t> target, const IntegerVector& preimage,
                           const Rational& max_norm, const GadgetVariant& variant) const {
  return internal::IsPreimage(*this, target, preimage, max_norm, variant);
}

bool NtruPublicKey::Verify(std::span<const Integer> target, std::span<const Integer> preimage,
                           const Rational& max_norm) const {
  return Verify(internal::Congruent(IntegerVector(target), q()).words(), IntegerVector(preimage), max_norm);
}

bool NtruPublicKey::Verify(std::span<const int64_t> target, std::span<const int64_t> preimage,
                           const Rational& max_norm) const {
  IntegerVector vector;
  vector.Assign(preimage);
  return Verify(target, vector, max_norm);
}

struct NtruKey::Data {
  int64_t q;
  SecretPolynomial f, g, big_f, big_g;
  PreimageParameters parameters = {};
  internal::Lazy<NtruPublicKey> public_key = {};
};

NtruKey::NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g)
    : data_(new Data{q, SecretPolynomial(std::move(f)), SecretPolynomial(std::move(g)),
                     SecretPolynomial(std::move(big_f)), SecretPolynomial(std::move(big_g))}) {
  RequireRing(degree(), q);
  RequirePolynomial("f", data_->f, degree());
  RequirePolynomial("g", data_->g, degree());
  RequirePolynomial("F", data_->big_f, degree());
  RequirePolynomial("G", data_->big_g, degree());
  const SecretPolynomial left(Multiply(data_->f, data_->big_g));
  SecretPolynomial right(Multiply(data_->g, data_->big_f));
  right[0] += q;
  if (left == right) return;
  right[0] -= 2 * Integer(q);
  throw InvalidArgument(left == right ? "the key has fG - gF = -q; negate F and G"
                                      : "the key does not satisfy fG - gF = q in Z[x]/(x^N+1)");
}

int64_t NtruKey::q() const { return data_->q; }
const Polynomial& NtruKey::f() const { return data_->f; }
const Polynomial& NtruKey::g() const { return data_->g; }
const Polynomial& NtruKey::big_f() const { return data_->big_f; }
const Polynomial& NtruKey::big_g() const { return data_->big_g; }
const PreimageParameters& NtruKey::parameters() const { return data_->parameters; }

NtruKey NtruKey::WithParameters(const PreimageParameters& parameters) const {
  NtruKey other = *this;
  if (parameters != data_->parameters)
    other.data_.reset(new Data{q(), SecretPolynomial(f()), SecretPolynomial(g()), SecretPolynomial(big_f()),
                               SecretPolynomial(big_g()), Checked(parameters)});
  return other;
}

bool operator==(const NtruKey& a, const NtruKey& b) {
  return a.q() == b.q() && a.f() == b.f() && a.g() == b.g() && a.big_f() == b.big_f() &&
         a.big_g() == b.big_g() && a.parameters() == b.parameters();
}

// A braced list would leave copies behind.
Basis NtruKey::ToBasis() const {
  std::vector<std::vector<Polynomial>> rows(2, std::vector<Polynomial>(2));
  rows[0][0] = g();
  rows[0][1] = Negated(f());
  rows[1][0] = big_g();
  rows[1][1] = Negated(big_f());
  return Basis(std::move(rows));
}

const NtruPublicKey& NtruKey::public_key() const {
  return data_->public_key.Get([&] {
    std::optional<Polynomial> h = internal::QuotientMod(g(), f(), q());
    if (!h) throw InvalidArgument("the key's f has no inverse mod q, so there is no public key h = g/f");
    return NtruPublicKey(q(), *std::move(h), parameters());
  });
}

}  // namespace offcenter
