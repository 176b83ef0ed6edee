// PROTOTYPE, not for production: no constant time, no encoding, no analysis of its parameters.
//
// The hash-and-sign signature of Gentry, Peikert and Vaikuntanathan. A signature is a short preimage of the
// message's hash. Usage: gpv_signature [SEED]
#include <cstdio>
#include <string>
#include <vector>

#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"

namespace {

using namespace offcenter;

// Anyone can find the preimage (u, 0), so a signature must be short. The bound is a tenth above the usual
// norm.
struct Verifier {
  bool Accepts(const std::string& message, const IntegerVector& signature) const {
    return key.Verify(key.Target(message), signature, max_norm);
  }

  NtruPublicKey key;
  double max_norm;
};

bool Expect(const char* claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  return holds;
}

}  // namespace

int main(int argc, char** argv) try {
  Rng rng = argc > 1 ? Rng::FromHex(argv[1]) : Rng::FromSystem();
  const PreimageSampler signer(GenerateNtruKey(rng));
  const Verifier verifier = {signer.public_key(), 1.1 * signer.expected_norm()};

  const IntegerVector signature = signer.Extract("pay 10");
  std::vector<int64_t> trivial = verifier.key.Target("pay 99");
  trivial.resize(signer.preimage_size());
  IntegerVector forgery;
  forgery.Assign(trivial);

  bool ok = Expect("the key is of 120 bits or more, roughly", signer.EstimateHardness().bits() >= 120);
  ok &= Expect("the signature verifies", verifier.Accepts("pay 10", signature));
  ok &= Expect("it fails for another message", !verifier.Accepts("pay 99", signature));
  ok &= Expect("a long preimage fails", !verifier.Accepts("pay 99", forgery));
  return ok ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
