// Picks a word for each lane, with no address that depends on the index. Internal; compiled once for each
// Highway target.
#if defined(OFFCENTER_SECRET_WORD_PICKER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_SECRET_WORD_PICKER_INL_H_
#undef OFFCENTER_SECRET_WORD_PICKER_INL_H_
#else
#define OFFCENTER_SECRET_WORD_PICKER_INL_H_
#endif

#include "offcenter/sampler/secret/lanes-inl.h"
#include "offcenter/sampler/secret/word_row.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

class WordPicker {
 public:
  // Each is below 8.
  HWY_INLINE explicit WordPicker(Vector indices)
      : picker_(hn::ShiftLeft<1>(indices) | hn::ShiftLeft<33>(indices) | Splat(uint64_t{1} << 32)) {}

  HWY_INLINE Vector operator()(const WordRow& row) const { return picker_(row.halves.data()); }

 private:
  Picker picker_;
};

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
