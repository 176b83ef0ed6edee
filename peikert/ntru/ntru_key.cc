#include "offcenter/peikert/ntru/ntru_key.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "offcenter/peikert/ntru/falcon_ring.h"
#include "offcenter/peikert/trapdoor/trapdoor.h"
#include "offcenter/peikert/trapdoor/verify.h"
#include "offcenter/ring/inverse.h"
#include "offcenter/ring/modular_product.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/pool.h"
#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/secret/words.h"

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
  if (parameters.first_width) throw InvalidArgument("an NTRU key has no first width");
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

// It takes the polynomials over, and wipes them.
Basis CheckedRows(int64_t q, Polynomial& f, Polynomial& g, Polynomial& big_f, Polynomial& big_g) {
  internal::WipedNumbers<std::vector<Polynomial>> rows(2);
  for (std::vector<Polynomial>& row : rows) row.resize(2);
  rows[0][0] = std::move(g);
  rows[0][1] = Negated(std::move(f));
  rows[1][0] = std::move(big_g);
  rows[1][1] = Negated(std::move(big_f));
  const size_t degree = rows[0][1].size();
  RequireRing(degree, q);
  RequirePolynomial("f", rows[0][1], degree);
  RequirePolynomial("g", rows[0][0], degree);
  RequirePolynomial("F", rows[1][1], degree);
  RequirePolynomial("G", rows[1][0], degree);
  const SecretPolynomial left(Multiply(rows[0][0], rows[1][1]));
  SecretPolynomial right(Multiply(rows[0][1], rows[1][0]));
  right[0] += q;
  if (left == right) return Basis::OfNtruKey(internal::Matrix::OfColumns(rows), q);
  right[0] -= 2 * Integer(q);
  throw InvalidArgument(left == right ? "the key has fG - gF = -q; negate F and G"
                                      : "the key does not satisfy fG - gF = q in Z[x]/(x^N+1)");
}

// h = g/f, in constant time.
Polynomial PublicOfFalcon(const Basis& rows) {
  const size_t degree = rows.degree();
  const std::span<const int64_t> columns = rows.transposed()->values().int64s();
  std::vector<int64_t> h(degree);
  internal::falcon::Quotient(columns.first(degree), {}, columns.subspan(2 * degree, degree), h);
  // Safe: this is the public key.
  for (int64_t& coefficient : h)
    coefficient = -static_cast<int64_t>(internal::secret_word::Declassify(coefficient));
  return {h.begin(), h.end()};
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

struct NtruKey::Polynomials {
  SecretPolynomial f, g, big_f, big_g;
};

// The rows are words, as GMP's integers would show their signs and zeros. Those wait until they are asked
// for.
struct NtruKey::Data {
  Basis rows;
  bool is_falcon = false;
  PreimageParameters parameters = {};
  internal::Lazy<Polynomials> polynomials = {};
  internal::Lazy<NtruPublicKey> public_key = {};
};

NtruKey::NtruKey(int64_t q, Polynomial f, Polynomial g, Polynomial big_f, Polynomial big_g)
    : data_(new Data{CheckedRows(q, f, g, big_f, big_g)}) {}

NtruKey NtruKey::OfFalcon(const Basis& rows) {
  return NtruKey(std::shared_ptr<const Data>(new Data{rows, true}));
}

const NtruKey::Polynomials& NtruKey::polynomials() const {
  return data_->polynomials.Get([&] {
    const internal::Matrix& columns = *data_->rows.transposed();
    return Polynomials{SecretPolynomial(Negated(columns.Entry(1, 0))), SecretPolynomial(columns.Entry(0, 0)),
                       SecretPolynomial(Negated(columns.Entry(1, 1))), SecretPolynomial(columns.Entry(0, 1))};
  });
}

size_t NtruKey::degree() const { return data_->rows.degree(); }
int64_t NtruKey::q() const { return data_->rows.ntru_modulus(); }
const Polynomial& NtruKey::f() const { return polynomials().f; }
const Polynomial& NtruKey::g() const { return polynomials().g; }
const Polynomial& NtruKey::big_f() const { return polynomials().big_f; }
const Polynomial& NtruKey::big_g() const { return polynomials().big_g; }
const PreimageParameters& NtruKey::parameters() const { return data_->parameters; }
Basis NtruKey::ToBasis() const { return data_->rows; }

NtruKey NtruKey::WithParameters(const PreimageParameters& parameters) const {
  NtruKey other = *this;
  if (parameters != data_->parameters)
    other.data_.reset(new Data{data_->rows, data_->is_falcon, Checked(parameters)});
  return other;
}

bool operator==(const NtruKey& a, const NtruKey& b) {
  return *a.data_->rows.transposed() == *b.data_->rows.transposed() && a.parameters() == b.parameters();
}

const NtruPublicKey& NtruKey::public_key() const {
  return data_->public_key.Get([&] {
    std::optional<Polynomial> h =
        data_->is_falcon ? PublicOfFalcon(data_->rows) : internal::QuotientMod(g(), f(), q());
    if (!h) throw InvalidArgument("the key's f has no inverse mod q, so there is no public key h = g/f");
    return NtruPublicKey(q(), *std::move(h), parameters());
  });
}

void NtruKey::RequirePublicKey() const {
  if (!data_->is_falcon) public_key();
}

}  // namespace offcenter
