//===- Memory.h - Memory access for both sides ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lets one source run on the GPU and, in the unit tests, on the CPU.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_MEMORY_H
#define OMPTARGET_ASAN_ABI_MEMORY_H

#include <stdint.h>

namespace omptarget_asan::abi {

/// The object at a global (not LDS or private) address.
template <typename T> T *objectAt(uint64_t Address) {
#ifdef __AMDGPU__
  return (T *)reinterpret_cast<T __attribute__((address_space(1))) *>(Address);
#else
  return reinterpret_cast<T *>(Address);
#endif
}

/// \p Value, with all that the optimizer knew of it forgotten. LLVM would carry
/// a comparison out of a loop or a branch, which on a GPU takes far more code
/// than to compare again.
template <typename T> T afresh(T Value) {
#ifdef __AMDGPU__
  asm("" : "+v"(Value));
#endif
  return Value;
}

/// The same, but each call gives a new value. What is derived from it is then
/// computed again, and takes up no register in between.
template <typename T> T anew(T Value) {
#ifdef __AMDGPU__
  asm volatile("" : "+v"(Value));
#endif
  return Value;
}

/// \p Part, which lies in the first 4 GiB of \p Whole. If all lanes share that,
/// the part's address then takes one register and not two.
template <typename WholeT, typename T> T &partOf(WholeT &Whole, T &Part) {
  auto *Base = reinterpret_cast<char *>(&Whole);
  uint32_t Offset = reinterpret_cast<char *>(&Part) - Base;
  return *reinterpret_cast<T *>(Base + anew(Offset));
}

/// \p Value, which no one changes while a kernel runs. A GPU can then keep it
/// in scalar registers, which takes less code.
template <typename T> T loadInvariant(const T &Value) {
#ifdef __AMDGPU__
  T Copy;
  __builtin_memcpy(&Copy, (const T __attribute__((address_space(4))) *)&Value,
                   sizeof(T));
  return Copy;
#else
  return Value;
#endif
}

/// Who observes an atomic operation: one GPU's threads, or the host too.
enum class Scope { Device, System };

/// An integer that is only accessed atomically. A GPU may ignore
/// read-modify-write operations on host memory, so System offers none.
template <typename T, Scope S = Scope::Device> class Atomic {
public:
#ifdef __AMDGPU__
  static constexpr int Reach =
      S == Scope::Device ? __MEMORY_SCOPE_DEVICE : __MEMORY_SCOPE_SYSTEM;

  template <int Order = __ATOMIC_RELAXED> T load() const {
    return __scoped_atomic_load_n(&Value, Order, Reach);
  }
  template <int Order = __ATOMIC_RELAXED> void store(T New) {
    __scoped_atomic_store_n(&Value, New, Order, Reach);
  }
  /// On failure, \p Expected receives the current value.
  template <int Order = __ATOMIC_RELAXED> bool replace(T &Expected, T New) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_compare_exchange_n(
        &Value, &Expected, New, false, Order, failureOrder(Order), Reach);
  }
  template <int Order = __ATOMIC_RELAXED> T exchange(T New) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_exchange_n(&Value, New, Order, Reach);
  }
  template <int Order = __ATOMIC_RELAXED> T fetchAdd(T Amount) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_fetch_add(&Value, Amount, Order, Reach);
  }
  T fetchMax(T Least) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_fetch_max(&Value, Least, __ATOMIC_RELAXED, Reach);
  }
  T fetchOr(T Bits) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_fetch_or(&Value, Bits, __ATOMIC_RELAXED, Reach);
  }
  T fetchAnd(T Bits) {
    static_assert(S == Scope::Device);
    return __scoped_atomic_fetch_and(&Value, Bits, __ATOMIC_RELAXED, Reach);
  }
#else
  template <int Order = __ATOMIC_RELAXED> T load() const {
    return __atomic_load_n(&Value, Order);
  }
  template <int Order = __ATOMIC_RELAXED> void store(T New) {
    __atomic_store_n(&Value, New, Order);
  }
  template <int Order = __ATOMIC_RELAXED> bool replace(T &Expected, T New) {
    return __atomic_compare_exchange_n(&Value, &Expected, New, false, Order,
                                       failureOrder(Order));
  }
  template <int Order = __ATOMIC_RELAXED> T exchange(T New) {
    return __atomic_exchange_n(&Value, New, Order);
  }
  template <int Order = __ATOMIC_RELAXED> T fetchAdd(T Amount) {
    return __atomic_fetch_add(&Value, Amount, Order);
  }
  T fetchMax(T Least) {
    T Before = load();
    while (Before < Least && !replace(Before, Least)) {
    }
    return Before;
  }
  T fetchOr(T Bits) {
    return __atomic_fetch_or(&Value, Bits, __ATOMIC_RELAXED);
  }
  T fetchAnd(T Bits) {
    return __atomic_fetch_and(&Value, Bits, __ATOMIC_RELAXED);
  }
#endif

  /// As replace(), but returns the value that it found.
  T replaceIf(T Expected, T New) {
    replace(Expected, New);
    return Expected;
  }

private:
  static constexpr int failureOrder(int Order) {
    return Order == __ATOMIC_ACQ_REL ? __ATOMIC_ACQUIRE : Order;
  }

  T Value;
};

/// The bytes from Begin up to, and without, End.
struct Range {
  uint64_t Begin;
  uint64_t End;

  uint64_t size() const { return End - Begin; }
  bool contains(uint64_t Address) const {
    return Address >= Begin && Address < End;
  }
  bool contains(uint64_t Address, uint64_t Size) const {
    return Address >= Begin && Address <= End && Size <= End - Address;
  }
  /// The number of bytes between this range and an access that leaves it.
  uint64_t distanceTo(uint64_t Address, uint64_t Size) const {
    if (Address >= End)
      return Address - End;
    return Address < Begin && Begin - Address > Size ? Begin - Address - Size
                                                     : 0;
  }
};

/// Whether any of \p Size bytes at \p Address, which are not none, lies beyond
/// the leading ones that may be used of its aligned eight. \p Usable gives
/// their number. It ends after 2 GiB, which no thread gets through.
template <typename UsableFn>
bool exceedsUsable(uint64_t Address, uint64_t Size, UsableFn Usable) {
  int32_t Last = (Size < INT32_MAX ? Size : INT32_MAX) - 1;
  do {
    int32_t Count = Usable(Address + uint32_t(Last));
    int32_t Place = (uint32_t(Address) + anew(Last)) % 8;
    Last = afresh(Place < Count ? Last - Place - 1 : INT32_MIN);
  } while (Last >= 0);
  return afresh(Last) == INT32_MIN;
}

/// Bounds that every access passes, and bounds that none does. An inlined check
/// subtracts the access's size from End, so neither ends near zero.
constexpr Range AllMemory = {0, UINT64_MAX};
constexpr Range NoMemory = {UINT64_MAX, UINT64_MAX};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_MEMORY_H
