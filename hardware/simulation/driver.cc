#include "offcenter/hardware/simulation/driver.h"

#include <algorithm>
#include <cstring>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace offcenter::simulation {
namespace {

// Longer than any core works, or any stall lasts, without a transfer.
constexpr int64_t kQuietCycles = 2000;

using Bytes = std::vector<uint8_t>;

// One side that offers items to the core.
struct Source {
  const Stream& stream;
  Bytes items = {};
  size_t next = 0;
  int stall = 0;

  size_t item_bytes() const { return (stream.bits + 7) / 8; }
};

class Bench {
 public:
  explicit Bench(const Core& core) : core_(core), random_{core.random}, center_{core.center} {}

  void Follow(const std::string& command) {
    if (command == "stalls") {
      uint64_t seed = 0;
      std::cin >> random_.stall >> center_.stall >> sample_stall_ >> seed;
      engine_.seed(seed);
    } else if (command == "words" || command == "centers") {
      Load(command == "words" ? random_ : center_);
    } else if (command == "run" || command == "draw") {
      int64_t count = 0;
      std::cin >> count;
      Reset();
      command == "run" ? Run(count) : Draw(count);
    } else {
      throw std::runtime_error("no command " + command);
    }
  }

 private:
  static void Load(Source& source) {
    size_t count = 0;
    std::cin >> count;
    std::cin.get();
    source.items.resize(count * source.item_bytes());
    std::cin.read(reinterpret_cast<char*>(source.items.data()), std::ssize(source.items));
  }

  bool Stalls(int percent) { return percent > 0 && static_cast<int>(engine_() % 100) < percent; }

  void Scramble(const Stream& stream) {
    for (size_t i = 0; i < stream.data.size(); i += sizeof(uint64_t)) {
      const int kept = std::clamp(stream.bits - static_cast<int>(8 * i), 0, 64);
      const uint64_t word = kept == 0 ? 0 : engine_() >> (64 - kept);
      std::memcpy(&stream.data[i], &word, std::min(sizeof(word), stream.data.size() - i));
    }
  }

  static void Put(const Source& source) {
    std::ranges::fill(source.stream.data, 0);
    std::memcpy(source.stream.data.data(), &source.items[source.next], source.item_bytes());
  }

  // An offer may be withdrawn, which is more than a core has to put up with. Idle wires carry noise.
  void Offer(const Source& source) {
    if (source.stream.bits == 0) return;
    *source.stream.valid = source.next < source.items.size() && !Stalls(source.stall);
    *source.stream.valid != 0 ? Put(source) : Scramble(source.stream);
  }

  static bool Moves(const Stream& stream) {
    return stream.bits > 0 && *stream.valid != 0 && *stream.ready != 0;
  }

  static bool Advance(Source& source) {
    if (!Moves(source.stream)) return false;
    source.next += source.item_bytes();
    return true;
  }

  void Clock(uint8_t level) {
    *core_.clock = level;
    core_.evaluate();
  }

  // For one cycle, whatever the other wires carry.
  void Reset() {
    *core_.reset = 1;
    *core_.sample.ready = engine_() % 2;
    for (Source* source : {&random_, &center_}) {
      source->next = 0;
      if (source->stream.bits == 0) continue;
      *source->stream.valid = engine_() % 2;
      Scramble(source->stream);
    }
    Clock(0);
    if (Moves(core_.random) || Moves(core_.center))
      throw std::runtime_error("an input was taken during a reset");
    Clock(1);
    *core_.reset = 0;
  }

  // Prints the cycle and the bytes of each sample that is taken.
  void Run(int64_t cycles) {
    Bytes waiting;
    for (int64_t cycle = 0, quiet = 0; cycle != cycles && quiet < kQuietCycles; ++cycle, ++quiet) {
      Offer(random_);
      Offer(center_);
      // As a receiver may, a stalling one sometimes waits to see a sample before it is ready.
      *core_.sample.ready = !Stalls(sample_stall_) && (sample_stall_ % 2 == 0 || *core_.sample.valid != 0);
      Clock(0);
      if (!waiting.empty() && (*core_.sample.valid == 0 || !std::ranges::equal(waiting, core_.sample.data)))
        throw std::runtime_error("a sample changed before it was taken");
      waiting.clear();
      if (Moves(core_.sample)) {
        std::cout << cycle << ' ';
        for (const uint8_t byte : core_.sample.data)
          std::cout << "0123456789abcdef"[byte / 16] << "0123456789abcdef"[byte % 16];
        std::cout << '\n';
      } else if (*core_.sample.valid != 0) {
        waiting.assign(core_.sample.data.begin(), core_.sample.data.end());
      }
      const bool took_word = Advance(random_);
      if (Advance(center_) || took_word) quiet = 0;
      Clock(1);
    }
    std::cout << "end\n";
  }

  // Prints samples of seeded words and of the centers in turn, with no stalls, and then the cycles.
  void Draw(int64_t count) {
    const int bits = core_.sample.bits / core_.samples;
    *core_.random.valid = *core_.sample.ready = 1;
    if (core_.center.bits > 0) *core_.center.valid = 1;
    Scramble(core_.random);
    int64_t cycles = 0;
    for (int64_t quiet = 0; count > 0; ++cycles) {
      if (++quiet > kQuietCycles) throw std::runtime_error("no sample comes");
      if (core_.center.bits > 0) Put(center_);
      Clock(0);
      if (Moves(core_.sample)) {
        uint64_t word = 0;
        std::memcpy(&word, core_.sample.data.data(), std::min(sizeof(word), core_.sample.data.size()));
        for (int i = 1; i <= core_.samples; ++i, --count)
          std::cout << (static_cast<int64_t>(word << (64 - i * bits)) >> (64 - bits)) << '\n';
        quiet = 0;
      }
      if (Advance(center_)) center_.next %= center_.items.size();
      const bool took_word = Moves(core_.random);
      Clock(1);
      if (took_word) Scramble(core_.random);
    }
    std::cout << cycles << '\n';
  }

  const Core& core_;
  Source random_, center_;
  int sample_stall_ = 0;
  std::mt19937_64 engine_;
};

}  // namespace

int Drive(const Core& core) {
  std::ios::sync_with_stdio(false);
  try {
    Bench bench(core);
    for (std::string command; std::cin >> command;) bench.Follow(command);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}

}  // namespace offcenter::simulation
