// PROTOTYPE, not for production: no constant time, no encoding, no analysis of its parameters.
//
// The hash-and-sign signature of Gentry, Peikert and Vaikuntanathan, on a gadget trapdoor. A signature is a
// short preimage of the salted message's hash, and most of its work is done before the message is known.
// Usage: gpv_signature [SEED]
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"

namespace {

using namespace offcenter;

constexpr size_t kSaltBytes = 40;

struct Signature {
  std::string salt;
  IntegerVector x;
};

// The public key alone gives the width, and so the bound on a signature's length.
Width PublishedWidth(const GadgetPublicKey& key) {
  return Width::Sigma(GadgetPreimageSampler::PublishedSigma(key));
}

bool Verify(const GadgetPublicKey& key, const std::string& message, const Signature& signature) {
  const double max_norm = 1.1 * PublishedWidth(key).ApproximateSigma() * std::sqrt(key.preimage_size());
  return signature.salt.size() == kSaltBytes &&
         key.Verify(key.Target(signature.salt + message), signature.x, max_norm);
}

Signature Sign(const GadgetPreimageSampler& signer, Perturbation prepared, const std::string& message,
               Rng& rng) {
  // Without the salt, two signatures of one message would differ by a short vector of the key's lattice.
  Signature signature = {std::string(kSaltBytes, '\0'), {}};
  for (char& byte : signature.salt) byte = static_cast<char>(rng());
  const std::vector<int64_t> target = signer.Target(signature.salt + message);
  signer.Complete(target, std::move(prepared), signature.x);
  return signature;
}

bool Expect(const char* claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  return holds;
}

}  // namespace

int main(int argc, char** argv) try {
  Rng rng = argc > 1 ? Rng::FromHex(argv[1]) : Rng::FromSystem();
  const GadgetKey secret = GenerateGadgetKey({}, rng);
  const GadgetPublicKey& key = secret.public_key();
  const GadgetPreimageSampler signer(secret);

  Perturbation prepared = signer.Perturb(rng);
  const Signature signature = Sign(signer, std::move(prepared), "pay 10", rng);

  // A starts with the identity, so anyone can find the preimage (u, 0). Only its length gives it away.
  std::vector<int64_t> trivial = key.Target(signature.salt + "pay 99");
  trivial.resize(key.preimage_size());
  Signature forgery = {signature.salt, {}};
  forgery.x.Assign(trivial);

  bool ok = Expect("the key is of 120 bits or more, roughly", signer.EstimateHardness().bits() >= 120);
  ok &= Expect("the signature verifies", Verify(key, "pay 10", signature));
  ok &= Expect("it fails for another message", !Verify(key, "pay 99", signature));
  ok &= Expect("a long preimage fails", !Verify(key, "pay 99", forgery));
  return ok ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
