// A number that prints each operation in place of doing it. proofs/recording.py reads what it prints.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace offcenter::proofs {

// A constant, or a NaN whose payload names an earlier result. So it survives a stay in an array of doubles.
class Recorded {
 public:
  Recorded(double value = 0) : stored_(value) {}
  static Recorded Of(const char* operation, std::initializer_list<Recorded> operands);

  double stored() const { return stored_; }

  friend Recorded operator+(Recorded a, Recorded b) { return Of("add", {a, b}); }
  friend Recorded operator-(Recorded a, Recorded b) { return Of("sub", {a, b}); }
  friend Recorded operator*(Recorded a, Recorded b) { return Of("mul", {a, b}); }
  friend Recorded operator/(Recorded a, Recorded b) { return Of("div", {a, b}); }
  friend Recorded abs(Recorded a) { return Of("abs", {a}); }
  friend Recorded max(Recorded a, Recorded b) { return Of("max", {a, b}); }
  Recorded operator+=(Recorded b) { return *this = *this + b; }
  Recorded operator-=(Recorded b) { return *this = *this - b; }
  Recorded operator*=(Recorded b) { return *this = *this * b; }

 private:
  double stored_;
};

// The integer part of a number that is not negative.
class RecordedWhole {
 public:
  explicit RecordedWhole(Recorded number) : number_(number) {}
  explicit operator Recorded() const { return Recorded::Of("floor", {number_}); }
  // ⌊⌊x⌋/k⌋ = ⌊x/k⌋.
  RecordedWhole operator/(double k) const { return RecordedWhole(Recorded::Of("ratio", {number_, k})); }
  friend Recorded HalfToThe(RecordedWhole power) { return Recorded::Of("half_to_the", {Recorded(power)}); }

 private:
  Recorded number_;
};

using Results = std::vector<Recorded>;

// Runs `function` on so many unknown doubles.
void Record(const std::string& name, size_t inputs, const std::function<Results(const double*)>& function);

// Runs `branches` with these outcomes for its comparisons. Returns the smaller and the larger side of each
// one that held.
Results Follow(std::vector<bool> outcomes, const std::function<void()>& branches);
bool operator<(Recorded a, Recorded b);
inline bool operator>(Recorded a, Recorded b) { return b < a; }

// A row of a table of plain numbers: constants, or a function's arguments and results.
void Row(const std::string& table, std::initializer_list<std::pair<const char*, long double>> columns);

// Each of the other files.
void RecordBounds();
void RecordEstimates();
void RecordKernels();

}  // namespace offcenter::proofs
