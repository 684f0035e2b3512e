//===- Atomics.cpp - Atomic read-modify-write operations ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LDS and scratch belong to one workgroup, which one thread runs at a time, so
// they need no host atomics. VRAM uses the host's compare-and-swap. System
// memory lies across the bus, and gets only what the bus can do.
//
//===----------------------------------------------------------------------===//

#include "isa/FloatMath.h"
#include "isa/Lanes.h"
#include "isa/Memory.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <array>
#include <mutex>

using namespace llvm;

namespace amdgpusim {
namespace {

enum class OnPcie : bool { Missing, Carried };

template <typename T> struct Operation {
  /// The new value, from the old one and the instruction's operands.
  T (*Apply)(T Old, T Data, T Expected);
  OnPcie Bus;
};

template <typename T> class Atomic {
public:
  Atomic(Wave &W, const MicroOp &Op, Operation<T> What)
      : W(W), Op(Op), What(What), Address(W, Op) {}

  void run(Space Where) {
    forEachLane(W.exec(), [&](unsigned Lane) {
      if (W.State == WaveState::Faulted)
        return;
      Data = read(Op.Src[2], Lane);
      Expected = read(Op.Src[3], Lane);
      bool IsFlat = Where == Space::Flat;
      U64 Old = runLane(IsFlat ? Address.spaceOf(W, Lane) : Where, IsFlat,
                        Address[Lane]);
      W.row(Op.Dst)[Lane] = Lo_32(Old);
      if constexpr (sizeof(T) == 8)
        W.row(Op.Dst + 1)[Lane] = Hi_32(Old);
    });
  }

private:
  using Raw = Bits<T>;

  T read(const Operand &Source, unsigned Lane) const {
    U32 High = sizeof(T) == 8 ? readLane(W, Source.word(1), Lane) : 0;
    return fromBits<T>(Make_64(High, readLane(W, Source, Lane)));
  }

  Raw updated(Raw Old) const {
    return toBits(What.Apply(fromBits<T>(Old), Data, Expected));
  }

  Raw runLane(Space Where, bool IsFlat, uint64_t At) {
    if (Where == Space::Lds && fitsIn(At, sizeof(T), W.LdsBytes))
      return loadAndStore(W.Lds + alignDown(uint32_t(At), sizeof(T)));
    if (Where == Space::Lds && !IsFlat)
      return 0;
    // Scratch memory has no atomics, and other memory only aligned ones.
    if (Where != Space::Global || At % sizeof(T) != 0) {
      W.fault(FaultKind::Aperture, At);
      return 0;
    }

    Window Range = W.Memory->find(At);
    if (!Range.contains(At) || Range.IsReadOnly) {
      W.pageFault(At);
      return 0;
    }
    if (!Range.IsSystem || W.Arch->IsApu ||
        (W.HasPcieAtomics && What.Bus == OnPcie::Carried))
      return compareAndSwap(Range.at(At));
    if (!isEmulatedOnBus())
      return 0;
    // Atomic among waves, but not against the CPU.
    std::lock_guard Lock(busMutex());
    return loadAndStore(Range.at(At));
  }

  /// LLVM relies on RDNA4 for just the operations that PCIe never carries.
  bool isEmulatedOnBus() const {
    return W.Arch->isCdna3OrLater() ||
           (W.Arch->Kind == Family::Rdna4 && What.Bus == OnPcie::Missing);
  }

  Raw loadAndStore(char *Memory) const {
    auto *Cell = reinterpret_cast<Raw *>(Memory);
    Raw Old = __atomic_load_n(Cell, __ATOMIC_ACQUIRE);
    __atomic_store_n(Cell, updated(Old), __ATOMIC_RELEASE);
    return Old;
  }

  Raw compareAndSwap(char *Memory) const {
    auto *Cell = reinterpret_cast<Raw *>(Memory);
    Raw Old = __atomic_load_n(Cell, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(Cell, &Old, updated(Old), /*weak=*/true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
      ;
    return Old;
  }

  static std::mutex &busMutex() {
    static std::mutex Mutex;
    return Mutex;
  }

  Wave &W;
  const MicroOp &Op;
  const Operation<T> What;
  const Addresses Address;
  T Data = 0;
  T Expected = 0;
};

class AtomicTable {
public:
  AtomicTable() {
    addIntegers<U32>();
    addIntegers<U64>();
    addFloats<F32>();
    addFloats<F64>();
    add<U32>("pk_add_f16", [](U32 Old, U32 Data, U32) {
      auto Sum = [&](unsigned Shift) -> U32 {
        return toBits<F16>(fromBits<F16>(Old >> Shift) +
                           fromBits<F16>(Data >> Shift));
      };
      return Sum(0) | Sum(16) << 16;
    });
    add<U32>("pk_add_bf16", [](U32 Old, U32 Data, U32) {
      auto Sum = [&](unsigned Shift) -> U32 {
        return toBfloat(fromBfloat(Old >> Shift) + fromBfloat(Data >> Shift));
      };
      return Sum(0) | Sum(16) << 16;
    });
    add<U32>("cond_sub_u32", [](U32 Old, U32 Data, U32) {
      return Old < Data ? Old : Old - Data;
    });
    for (StringRef Name : {"csub_u32", "sub_clamp_u32"})
      add<U32>(Name, [](U32 Old, U32 Data, U32) {
        return Old - std::min(Old, Data);
      });
  }

  Handler find(Space Where, StringRef Name) const {
    return Handlers.lookup(Name)[unsigned(Where)];
  }

private:
  template <typename T, typename Fn>
  void add(StringRef Name, Fn Apply, OnPcie Bus = OnPcie::Missing) {
    static const Operation<T> What = {Apply, Bus};
    Handlers[Name] = {
        [](Wave &W, const MicroOp &Op) { run(W, Op, What, Space::Global); },
        [](Wave &W, const MicroOp &Op) { run(W, Op, What, Space::Lds); },
        nullptr,
        [](Wave &W, const MicroOp &Op) { run(W, Op, What, Space::Flat); }};
  }

  template <typename T>
  LLVM_ATTRIBUTE_NOINLINE static void run(Wave &W, const MicroOp &Op,
                                          Operation<T> What, Space Where) {
    Atomic<T>(W, Op, What).run(Where);
  }

  template <typename T> void addIntegers() {
    using S = std::make_signed_t<T>;
    add<T>(
        untyped<T>("swap"), [](T, T Data, T) { return Data; }, OnPcie::Carried);
    add<T>(
        untyped<T>("cmpswap"),
        [](T Old, T Data, T Expected) { return Old == Expected ? Data : Old; },
        OnPcie::Carried);
    add<T>(
        typed<T>("add"), [](T Old, T Data, T) { return Old + Data; },
        OnPcie::Carried);
    add<T>(typed<T>("sub"), [](T Old, T Data, T) { return Old - Data; });
    add<T>(typed<T>("rsub"), [](T Old, T Data, T) { return Data - Old; });
    add<T>(untyped<T>("and"), [](T Old, T Data, T) { return Old & Data; });
    add<T>(untyped<T>("or"), [](T Old, T Data, T) { return Old | Data; });
    add<T>(untyped<T>("xor"), [](T Old, T Data, T) { return Old ^ Data; });
    add<T>(typed<T>("min"), [](T A, T B, T) { return std::min(A, B); });
    add<T>(typed<T>("max"), [](T A, T B, T) { return std::max(A, B); });
    add<S>(typed<S>("min"), [](S A, S B, S) { return std::min(A, B); });
    add<S>(typed<S>("max"), [](S A, S B, S) { return std::max(A, B); });
    add<T>(typed<T>("inc"),
           [](T Old, T Limit, T) -> T { return Old >= Limit ? 0 : Old + 1; });
    add<T>(typed<T>("dec"), [](T Old, T Limit, T) -> T {
      return Old == 0 || Old > Limit ? Limit : Old - 1;
    });
  }

  template <typename T> void addFloats() {
    add<T>(typed<T>("add"), [](T A, T B, T) { return A + B; });
    add<T>(typed<T>("min"), [](T A, T B, T) { return minNumber(A, B); });
    add<T>(typed<T>("max"), [](T A, T B, T) { return maxNumber(A, B); });
    add<T>(typed<T>("min_num"),
           [](T A, T B, T) { return pick<Nans::Ignored, false>(A, B); });
    add<T>(typed<T>("max_num"),
           [](T A, T B, T) { return pick<Nans::Ignored, true>(A, B); });
  }

  /// Indexed by Space.
  StringMap<std::array<Handler, 4>> Handlers;
};

} // namespace

Handler findAtomic(Space Where, StringRef Operation) {
  // Never destroyed: kernels can still be running when the program exits.
  static const auto *Table = new AtomicTable;
  return Table->find(Where, Operation);
}

} // namespace amdgpusim
