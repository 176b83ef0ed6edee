// Clocks exported modules under Verilator. verilated.py writes the main function, which lists them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace offcenter::simulation {

// Verilator keeps a port of any width as little-endian bytes, with zeros above its last bit.
struct Stream {
  uint8_t* valid = nullptr;
  uint8_t* ready = nullptr;
  std::span<uint8_t> data = {};
  int bits = 0;
};

template <typename Port>
Stream StreamOf(uint8_t& valid, uint8_t& ready, Port& data, int bits) {
  return {&valid, &ready, {reinterpret_cast<uint8_t*>(&data), sizeof(data)}, bits};
}

struct Core {
  uint8_t* clock = nullptr;
  uint8_t* reset = nullptr;
  Stream random, center, sample;
  int samples = 1;  // in one transfer
  std::function<void()> evaluate;
};

// Follows the commands on standard input, which verilated.py describes. Returns the exit status.
int Drive(const Core& core);

template <typename Model>
int Drive(int random_bits, int center_bits, int sample_bits, int samples) {
  Model model;
  Core core = {.clock = &model.clock,
               .reset = &model.reset,
               .random = StreamOf(model.random_valid, model.random_ready, model.random, random_bits),
               .center = {},
               .sample = StreamOf(model.sample_valid, model.sample_ready, model.sample, sample_bits),
               .samples = samples,
               .evaluate = [&] { model.eval(); }};
  if constexpr (requires { model.center; }) {
    core.center = StreamOf(model.center_valid, model.center_ready, model.center, center_bits);
  }
  return Drive(core);
}

}  // namespace offcenter::simulation
