// PROTOTYPE, not for production: no constant time, no defence against chosen ciphertexts, no analysis of its
// parameters.
//
// Identity-based encryption after Ducas, Lyubashevsky and Prest. An identity's key is a short preimage of its
// hash. Usage: ibe [SEED]
#include <cstdio>
#include <string>
#include <vector>

#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"

namespace {

using namespace offcenter;

constexpr size_t kDegree = 2048;
// The noise in decryption has deviation σ·√(4N/3), and q/4 is 15 times that.
constexpr int64_t kModulus = (1 << 26) - 5;
constexpr size_t kMessageBytes = kDegree / 8;

struct Ciphertext {
  Polynomial u, v;
};

// s₂, where s₁ + s₂·h = H(identity). The authority keeps nothing but its key, and builds the sampler anew
// here to show that.
Polynomial Extract(const NtruKey& master, const std::string& identity) {
  const std::vector<Integer> s = PreimageSampler(master).Extract(identity).ToIntegers();
  return {s.begin() + kDegree, s.end()};
}

// -1, 0 or 1.
int Noise(Rng& rng) { return static_cast<int>(rng() % 3) - 1; }

Integer Residue(const Integer& value) { return (value % kModulus + kModulus) % kModulus; }

// u = r·h + e₁ and v = r·H(identity) + e₂ + ⌊q/2⌋·m, with one bit of the message in each coefficient of m.
Ciphertext Encrypt(const NtruPublicKey& key, const std::string& identity, const std::string& message,
                   Rng& rng) {
  Polynomial r(kDegree);
  for (Integer& coefficient : r) coefficient = Noise(rng);
  const std::vector<int64_t> target = key.Target(identity);
  Ciphertext c{Multiply(r, key.h()), Multiply(r, Polynomial(target.begin(), target.end()))};
  for (size_t i = 0; i < kDegree; ++i) {
    const int bit = (message.at(i / 8) >> (i % 8)) & 1;
    c.u[i] = Residue(c.u[i] + Noise(rng));
    c.v[i] = Residue(c.v[i] + Noise(rng) + kModulus / 2 * bit);
  }
  return c;
}

// v - u·s₂ = ⌊q/2⌋·m + (r·s₁ + e₂ - e₁·s₂), and the part in brackets is small.
std::string Decrypt(const Polynomial& s2, const Ciphertext& c) {
  const Polynomial mask = Multiply(c.u, s2);
  std::string message(kMessageBytes, '\0');
  for (size_t i = 0; i < kDegree; ++i) {
    const int bit = Residue(c.v[i] - mask[i] + kModulus / 4) >= kModulus / 2;
    message[i / 8] = static_cast<char>(message[i / 8] | bit << (i % 8));
  }
  return message;
}

bool Expect(const char* claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  return holds;
}

}  // namespace

int main(int argc, char** argv) try {
  Rng rng = argc > 1 ? Rng::FromHex(argv[1]) : Rng::FromSystem();
  const NtruKey master = GenerateNtruKey(kDegree, kModulus, rng);

  std::string message = "written before the key existed";
  message.resize(kMessageBytes, ' ');
  const Ciphertext ciphertext = Encrypt(master.PublicKey(), "sales@example.org", message, rng);

  const Polynomial key = Extract(master, "sales@example.org");
  bool ok = Expect("the key is of 120 bits or more, roughly",
                   PreimageSampler(master).EstimateHardness().bits() >= 120);
  ok &= Expect("the identity's key decrypts", Decrypt(key, ciphertext) == message);
  ok &= Expect("another's does not", Decrypt(Extract(master, "press@example.org"), ciphertext) != message);
  ok &= Expect("asking again gives the same key", Extract(master, "sales@example.org") == key);
  return ok ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
