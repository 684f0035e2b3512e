//===- IndexWindows.h - Tests that the host solves at launch ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// See Window.h. Within one block, all accesses with the same index share a
// window, and so do all queries, whose window is narrow. Like every test of
// known bounds, it may be too strict but never too lax.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H
#define OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H

#include "Fields.h"
#include "Versioning.h"
#include "omptarget-asan/Window.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/ValueHandle.h"
#include <map>

namespace omptarget_asan {

class IndexWindows {
public:
  /// Names what accesses that share a window test.
  using TestID = size_t;

  IndexWindows(llvm::Function &F, Fields &Loaded) : F(F), Loaded(Loaded) {}

  /// Adds \p Bytes to a test for \p Place, if a window can stand for them. Add
  /// all before creating any.
  std::optional<TestID> add(llvm::Instruction &Place,
                            const IndexedBytes &Bytes);
  /// Adds each WindowQuery of the function. Returns their number.
  size_t addQueries();
  /// Replaces those with their tests. Call it before any check is placed.
  void answerQueries();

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
  struct Shape {
    auto tie() const { return std::tie(Type, IsNarrow, Parts); }
    bool operator<(const Shape &Other) const { return tie() < Other.tie(); }

    abi::IndexType Type;
    bool IsNarrow;
    Terms Parts;
  };

  struct Test {
    Test(llvm::Value *Index, llvm::BasicBlock *Guard,
         const llvm::DataLayout &DL);
    llvm::Value *createIndex(llvm::IRBuilderBase &B, llvm::Type *Ty) const;

    llvm::WeakTrackingVH Index;
    Shape Window;
    /// The block of its queries; null for a test of accesses.
    llvm::BasicBlock *Guard;
    /// The test that stands for this one too.
    std::optional<TestID> Joined;
    /// Whether the index is a sum of two 32-bit ones, and is tested as their
    /// saturated sum.
    bool Saturates;
  };

  static void extend(Terms &All, const abi::WindowTerm &Term);
  void joinQueries();
  /// Whether a launch has room for \p Window.
  bool allocate(const Shape &Window);
  bool needsManyRegisters() const;
  llvm::Value *load(llvm::IRBuilderBase &B, llvm::Type *Ty, uint64_t Offset,
                    bool IsRare);
  llvm::Value *emptyUnlessGuessed(llvm::IRBuilderBase &B, llvm::Value *Count,
                                  llvm::BasicBlock *Guard);
  llvm::Value *createTest(llvm::IRBuilderBase &B, const Test &T, bool IsRare);

  llvm::Function &F;
  Fields &Loaded;
  llvm::SmallVector<Test, 0> Tests;
  llvm::SmallVector<std::pair<WindowQuery, std::optional<TestID>>, 0> Queries;
  llvm::DenseMap<std::tuple<llvm::BasicBlock *, llvm::Value *, unsigned>,
                 TestID>
      TestOfIndex;
  /// For each block of queries: the pointers that must be what the host has
  /// guessed, and their fields. The block's first test sees to that.
  llvm::DenseMap<llvm::BasicBlock *,
                 llvm::SmallMapVector<llvm::Value *, unsigned, 4>>
      Guessed;
  /// Stands for all tests of accesses that have no index.
  Test AllFixed = {nullptr, nullptr, F.getDataLayout()};

  /// Whether each test loads what it needs. LLVM would load it all at once, in
  /// groups of 16 registers, and restore a whole spilled group for each test.
  bool IsCrowded = false;
  llvm::DenseMap<uint64_t, llvm::LoadInst *> LastLoads;

  /// Each window's offset among those of a launch.
  std::map<Shape, uint32_t> Offsets;
  uint32_t NumBytes = 0;
  /// The abi::WindowTable.
  llvm::SmallVector<uint32_t, 0> Table = {0};
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_INDEXWINDOWS_H
