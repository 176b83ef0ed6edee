// Scratch objects that threads borrow from a shared, otherwise immutable owner. Internal.
#pragma once

#include <algorithm>
#include <list>
#include <thread>

#include "offcenter/sampler/core/fork.h"

namespace offcenter::internal {

// Holds as many objects as were ever on loan at once. Lending one again allocates nothing.
template <typename T>
class Pool {
  struct Item {
    T object;
    std::thread::id last_user;
  };

 public:
  class Loan {
   public:
    Loan(Pool& pool, std::list<Item> held) : pool_(pool), held_(std::move(held)) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      pool_.idle_.With([&](std::list<Item>& idle) { idle.splice(idle.begin(), held_); });
    }

    T& operator*() const { return held_.front().object; }

   private:
    Pool& pool_;
    mutable std::list<Item> held_;
  };

  template <typename Make>
  Loan Borrow(Make make) {
    const std::thread::id user = std::this_thread::get_id();
    std::list<Item> held;
    idle_.With([&](std::list<Item>& idle) {
      // The one that this thread had last is still in its core's cache.
      const auto own = std::ranges::find(idle, user, &Item::last_user);
      if (!idle.empty()) held.splice(held.begin(), idle, own == idle.end() ? idle.begin() : own);
    });
    if (held.empty()) held.push_back({make(), user});
    held.front().last_user = user;
    return {*this, std::move(held)};
  }

 private:
  Guarded<std::list<Item>> idle_;
};

}  // namespace offcenter::internal
