//===- Handles.h - Objects that the program holds handles to ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_HANDLES_H
#define SIMULATOR_HSA_HANDLES_H

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace amdgpusim {

/// Thread-safe. A stale handle finds nothing, and an object outlives its handle
/// for as long as the simulator is still using it.
template <typename T> class Handles {
public:
  uint64_t add(std::shared_ptr<T> Object) {
    std::lock_guard Lock(Mutex);
    Objects.emplace(++Last, std::move(Object));
    return Last;
  }
  /// For handles whose value the API fixes.
  void add(uint64_t Handle, std::shared_ptr<T> Object) {
    std::lock_guard Lock(Mutex);
    Objects.emplace(Handle, std::move(Object));
  }

  std::shared_ptr<T> find(uint64_t Handle) const {
    std::lock_guard Lock(Mutex);
    auto Found = Objects.find(Handle);
    return Found == Objects.end() ? nullptr : Found->second;
  }

  std::shared_ptr<T> remove(uint64_t Handle) {
    std::lock_guard Lock(Mutex);
    auto Node = Objects.extract(Handle);
    return Node ? std::move(Node.mapped()) : nullptr;
  }

private:
  mutable std::mutex Mutex;
  std::unordered_map<uint64_t, std::shared_ptr<T>> Objects;
  uint64_t Last = 0;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_HANDLES_H
