// The fast transform in three limbs or more. Internal.
#pragma once

#include <memory>

#include "offcenter/ring/fourier/transform.h"

namespace offcenter::internal {

// The layout must outlive the transform.
std::unique_ptr<FastTransform> MakeLimbTransform(const SlotLayout& layout, Precision precision);

}  // namespace offcenter::internal
