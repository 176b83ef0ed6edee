// Counts the numbers of a Runs that are above each lane's key, with no branch or address that depends on it.
// Internal; compiled once for each Highway target.
#if defined(OFFCENTER_SECRET_RUNS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_SECRET_RUNS_INL_H_
#undef OFFCENTER_SECRET_RUNS_INL_H_
#else
#define OFFCENTER_SECRET_RUNS_INL_H_
#endif

#include <utility>

#include "offcenter/sampler/secret/runs.h"
#include "offcenter/sampler/secret/word_picker-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

// Adds to `above`, for keys below 2^63. Only the first run whose end is not above a key is in doubt. Several
// vectors go side by side, since each is one long chain. The result is negative in the lanes where a key
// equals a number.
template <size_t... kWay>
HWY_INLINE Vector CountAbove(std::index_sequence<kWay...> /*ways*/, const Runs& runs, const Vector* keys,
                             Vector* above) {
  Vector passed[] = {Tally(Splat(0), keys[kWay], Splat(runs.ends[0]))...};
  HWY_UNROLL(6)
  for (size_t run = 1; run + 1 < runs.ends.size(); ++run)
    ((passed[kWay] = Tally(passed[kWay], keys[kWay], Splat(runs.ends[run]))), ...);
  const WordPicker pick[] = {WordPicker(passed[kWay])...};
  ((above[kWay] = above[kWay] + Product(passed[kWay], Splat(runs.rows.size()))), ...);
  // Only a difference of 0 turns negative when 1 is taken from it.
  Vector ties = Splat(0);
  for (const WordRow& row : runs.rows) {
    const Vector differences[] = {Opaque(keys[kWay] - pick[kWay](row))...};
    ((above[kWay] = above[kWay] + hn::ShiftRight<63>(differences[kWay])), ...);
    ties = ties | (hn::AndNot(differences[kWay], differences[kWay] - Splat(1)) | ...);
  }
  return ties;
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
