//===- HostHints.cpp - Hints for pointers to host memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostHints.h"
#include "llvm/Support/MathExtras.h"
#include <atomic>

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::unified;

extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*Allocated)(const volatile void *, size_t),
    void (*Freeing)(const volatile void *));

/// Smaller blocks come and go too fast, and each change costs a copy.
static constexpr size_t MinBlockSize = 1024;

//   | rank | unused | is new | pointer |
//   63     56       49       48        0
//
// The highest rank wins. It also hides the pointer from LeakSanitizer.
static constexpr uint64_t IsNew = uint64_t(1) << 48, PointerMask = IsNew - 1;
static constexpr unsigned RankShift = 56, RankOfVariables = 64;
static constexpr auto Relaxed = std::memory_order_relaxed;

static std::atomic<uint64_t> Candidates[1 << abi::shadow::HintBits];

static std::atomic<uint64_t> &candidateFor(uint64_t Pointer) {
  using namespace abi::shadow;
  return Candidates[(hintOffset(Pointer) - HintsOffset) / sizeof(Range)];
}

static void offer(uint64_t Pointer, uint64_t Rank) {
  std::atomic<uint64_t> &Word = candidateFor(Pointer);
  if (Word.load(Relaxed) >> RankShift < Rank)
    Word.store(Rank << RankShift | IsNew | Pointer, Relaxed);
}

static void allocated(const volatile void *Block, size_t Size) {
  if (Size >= MinBlockSize)
    offer(reinterpret_cast<uint64_t>(Block), Log2_64(Size));
}

static void freeing(const volatile void *Block) {
  auto Pointer = reinterpret_cast<uint64_t>(Block);
  std::atomic<uint64_t> &Word = candidateFor(Pointer);
  if ((Word.load(Relaxed) & PointerMask) == Pointer)
    Word.store(0, Relaxed);
}

void unified::watchHostHeap() {
  [[maybe_unused]] static bool Once =
      __sanitizer_install_malloc_and_free_hooks &&
      __sanitizer_install_malloc_and_free_hooks(allocated, freeing);
}

void unified::offerHostVariable(uint64_t Address) {
  offer(Address, RankOfVariables);
}

void HostHints::withdraw(Hint &H) {
  if (H.Safe.size())
    Table.withdrawHint(H.Pointer, H.Safe);
  H = {};
}

void HostHints::listLargest() {
  std::vector<Range> Blocks;
  for (const Hint &H : Published)
    if (H.Safe.size())
      Blocks.push_back(H.Safe);
  if (Blocks.size() > abi::shadow::NumHostBlocks) {
    std::nth_element(Blocks.begin(),
                     Blocks.begin() + abi::shadow::NumHostBlocks, Blocks.end(),
                     [](Range A, Range B) { return A.size() > B.size(); });
    Blocks.resize(abi::shadow::NumHostBlocks);
  }
  sort(Blocks, [](Range A, Range B) { return A.Begin < B.Begin; });
  Table.setHostBlocks(Blocks);
}

void HostHints::publish(abi::HostShadow Shadow,
                        function_ref<std::optional<Range>(uint64_t)> FindSafe) {
  Published.resize(std::size(Candidates));
  bool HasChanged = false;
  for (auto [Word, H] : zip_equal(Candidates, Published)) {
    uint64_t Seen = Word.load(Relaxed), Pointer = Seen & PointerMask;
    // A container that shrinks poisons its last byte.
    bool HasShrunk = H.Safe.size() && Shadow.isPoisoned(H.Safe.End - 1);
    if (Pointer == H.Pointer && !(Seen & IsNew) && !HasShrunk)
      continue;
    withdraw(H);
    HasChanged = true;
    if (!Pointer || !Word.compare_exchange_strong(Seen, Seen & ~IsNew, Relaxed))
      continue;
    H = {Pointer, FindSafe(Pointer).value_or(Range{})};
    if (H.Safe.size())
      Table.addHint(Pointer, H.Safe);
  }
  if (HasChanged)
    listLargest();
}

void HostHints::forget(Range Bytes) {
  bool HasChanged = false;
  for (Hint &H : Published)
    if (H.Safe.Begin < Bytes.End && Bytes.Begin < H.Safe.End) {
      withdraw(H);
      HasChanged = true;
    }
  if (HasChanged)
    listLargest();
}
