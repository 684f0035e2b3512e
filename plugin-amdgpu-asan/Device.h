//===- Device.h - All that the sanitizer asks of a GPU ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_DEVICE_H
#define OMPTARGET_ASAN_PLUGIN_DEVICE_H

#include "omptarget-asan/Memory.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>

namespace omptarget_asan {

using abi::Range;

/// Whether \p Address is null, or a small offset from it.
inline bool isNearNull(uint64_t Address) {
  constexpr uint64_t Reach = 1 << 20;
  return Address + Reach < 2 * Reach;
}

/// The entry of \p Index whose \p Extent holds \p Address, or null. The extents
/// do not overlap, and each one's key is its beginning.
template <typename T, typename MemberT>
T *findContaining(std::map<uint64_t, T> &Index, MemberT Extent,
                  uint64_t Address) {
  auto It = Index.upper_bound(Address);
  if (It == Index.begin())
    return nullptr;
  T &Below = std::prev(It)->second;
  return (Below.*Extent).contains(Address) ? &Below : nullptr;
}

/// Pinned and Shared memory is the host's, and every device can reach it.
enum class MemoryKind { Device, Pinned, Shared };

/// With XNACK a GPU retries an access to a page that it was not given, once the
/// driver has mapped it. Kernels then reach all of the host's memory.
enum class Xnack { Unsupported, Off, On };

class Device {
public:
  struct Patch {
    uint64_t Address;
    llvm::ArrayRef<char> Bytes;
  };

  virtual ~Device() = default;

  /// Its OpenMP device number.
  virtual int number() const = 0;
  virtual Xnack xnack() const { return Xnack::Unsupported; }

  virtual llvm::Expected<uint64_t> allocate(uint64_t Size, MemoryKind Kind) = 0;
  virtual llvm::Error release(uint64_t Address, MemoryKind Kind) = 0;

  /// A device makes its copies in order, and one may be waiting for a kernel
  /// that never ends. So these two must not be called under a lock that a
  /// report needs.
  virtual llvm::Error write(llvm::ArrayRef<Patch> Patches) = 0;
  virtual llvm::Error read(uint64_t Address,
                           llvm::MutableArrayRef<char> Bytes) = 0;

  /// Writes zeros, and waits as write() does.
  virtual llvm::Error clear(Range Bytes);

  /// A read that a report can do without. It fails at once if a launch is in
  /// flight, and after a short wait if the copy does not end.
  virtual bool tryRead(uint64_t Address, llvm::MutableArrayRef<char> Bytes) = 0;

  /// The memory around \p Address that another library has made reachable.
  virtual std::optional<Range> findReachableMemory(uint64_t Address) = 0;

  template <typename T> std::optional<T> tryReadObject(uint64_t Address) {
    T Object;
    if (!tryRead(Address, {reinterpret_cast<char *>(&Object), sizeof(T)}))
      return std::nullopt;
    return Object;
  }

  /// Allocates device memory that begins with \p Header, and is zero from there
  /// up to \p ZeroedSize.
  llvm::Expected<uint64_t>
  allocateInitialized(uint64_t Size, uint64_t ZeroedSize,
                      llvm::ArrayRef<uint64_t> Header = {});
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_DEVICE_H
