// Reads the known answers in tests/vectors/, which mpmath computed.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter::testing {

struct KnownQuantile {
  Rational sigma;
  Rational center;
  Probability p;
  Integer value;
};

// `name` is "narrow" or "wide".
inline std::vector<KnownQuantile> ReadKnownQuantiles(const std::string& name) {
  std::ifstream file("tests/vectors/quantile_" + name + ".tsv");
  std::vector<KnownQuantile> rows;
  for (std::string sigma, center, p, value; file >> sigma >> center >> p >> value;) {
    rows.push_back(
        {Rational::Parse(sigma), Rational::Parse(center), Probability::FromHex(p), Integer(value)});
  }
  return rows;
}

}  // namespace offcenter::testing
