#include "offcenter/sampler/quantile/uniform.h"

namespace offcenter::internal::quantile {

static_assert(Uniforms::kRestBytes <= Uniform::kSideBytes);

uint64_t Uniform::Following() const {
  std::array<uint8_t, 8> bytes;
  ReadRest(kSideBytes, bytes);
  return ReadFollowing(bytes.data());
}

void Uniform::ReadRest(size_t side_bytes, std::span<uint8_t> out) const {
  std::ranges::fill(out, 0);
  if (given_ == nullptr) {
    SideStream(*key_, position_).Fill(out.first(std::min(out.size(), side_bytes)));
    if (side_bytes < out.size()) out[side_bytes] = 0x80;
  } else if (given_->bytes().size() > kLeadingBytes) {
    const std::span<const uint8_t> rest = given_->bytes().subspan(kLeadingBytes);
    std::copy_n(rest.begin(), std::min(rest.size(), out.size()), out.begin());
  }
}

Probability Uniform::All(size_t side_bytes) const {
  if (given_ != nullptr) return *given_;
  std::array<uint8_t, Probability::kMaxBytes> bytes;
  for (size_t i = 0; i < kLeadingBytes; ++i) bytes[i] = static_cast<uint8_t>(leading_ >> (24 - 8 * i));
  ReadRest(side_bytes, std::span(bytes).subspan(kLeadingBytes));
  return Probability::FromBytes(bytes);
}

Uniforms::Uniforms(std::span<const Probability> given) : taken_(), given_(given.data()) {
  taken_ = {reinterpret_cast<const uint8_t*>(given_leading_.data()), std::min(given.size(), kMaxSize), 0};
  for (size_t i = 0; i < size(); ++i) given_leading_[i] = Uniform(given[i]).Leading();
}

void Uniforms::ReadRests(std::span<const uint32_t> draws, uint8_t* out) const {
  if (rng_ == nullptr) {
    for (size_t k = 0; k < draws.size(); ++k)
      (*this)[draws[k]].ReadRest(0, {out + k * kRestBytes, kRestBytes});
    return;
  }
  std::array<uint64_t, kMaxSize> nonces;
  for (size_t k = 0; k < draws.size(); ++k)
    nonces[k] = taken_.position + draws[k] * Uniform::kLeadingBytes + 1;
  Salsa20FirstBlocks(rng_->key(), std::span(nonces).first(draws.size()), out);
}

void Uniforms::GiveBack(size_t i) const {
  if (rng_ != nullptr) rng_->Seek(taken_.position + i * Uniform::kLeadingBytes);
}

}  // namespace offcenter::internal::quantile
