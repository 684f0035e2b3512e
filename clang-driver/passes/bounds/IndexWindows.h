//===- IndexWindows.h - Tests that the host solves at launch ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// See Window.h. Within one block, all accesses with the same index share a
// window. Like every test of known bounds, it may be too strict but never too
// lax.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H
#define OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H

#include "omptarget-asan/Window.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include <map>

namespace omptarget_asan {

/// Bytes that lie at a kernel argument plus at most one scaled index.
struct IndexedBytes {
  static std::optional<IndexedBytes> match(llvm::Value *Pointer, uint64_t Size);

  /// Null if there is none.
  llvm::Value *Index;
  abi::WindowTerm Term;
};

class IndexWindows {
public:
  /// Names what accesses that share a window test.
  using TestID = size_t;

  explicit IndexWindows(llvm::Function &F) : F(F) {}

  /// Adds \p Size bytes at \p Pointer to a test for \p Place, if a window can
  /// stand for them. Add all before creating any.
  std::optional<TestID> add(llvm::Instruction &Place, llvm::Value *Pointer,
                            llvm::Value *Size);

  /// The queries of a block decide one branch. Has those without an index go
  /// along with one that has, whose window is then empty if they fail.
  void joinQueries();

  /// Emits whether the test's index lies outside its window. Code that \p
  /// IsRare fetches the window itself, which spares registers elsewhere.
  /// Returns null if a launch has no room for it.
  llvm::Value *createIsOutside(llvm::IRBuilderBase &B, TestID ID, bool IsRare);

  /// Emits whether any of the kernel's tests without an index fails, if this is
  /// one of several; else returns null. That takes one register for them all.
  llvm::Value *createMayBeOutside(llvm::IRBuilderBase &B, TestID ID);

  /// Tells the plugin what to solve.
  void finish();

private:
  /// For each argument and stride, where the bytes of index 0 begin and end.
  using Terms =
      std::map<std::pair<uint32_t, uint32_t>, std::pair<int32_t, int32_t>>;
  using Shape = std::pair<abi::IndexType, Terms>;

  struct Test {
    llvm::WeakTrackingVH Index;
    Shape Window;
    /// The block of its queries; null for a test of accesses.
    llvm::BasicBlock *Guard = nullptr;
    /// The test that stands for this one too.
    std::optional<TestID> Joined = std::nullopt;
  };

  static void extend(Terms &All, const abi::WindowTerm &Term);
  /// Whether a launch has room for \p Window.
  bool allocate(const Shape &Window);
  llvm::Value *createTest(llvm::IRBuilderBase &B, const Test &T, bool IsRare);

  llvm::Function &F;
  llvm::SmallVector<Test, 0> Tests;
  llvm::DenseMap<std::tuple<llvm::BasicBlock *, llvm::Value *, unsigned>,
                 TestID>
      TestOfIndex;
  /// Stands for all tests of accesses that have no index.
  Test AllFixed = {nullptr, {abi::IndexType::UInt32, {}}};

  /// Each window's offset among those of a launch.
  std::map<Shape, uint32_t> Offsets;
  uint32_t NumBytes = 0;
  /// The abi::WindowTable.
  llvm::SmallVector<uint32_t, 0> Table = {0};
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H
