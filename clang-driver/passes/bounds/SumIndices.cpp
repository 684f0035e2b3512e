//===- SumIndices.cpp - Give an address a single index --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A window stands for one index, and `A[I][J]` or `Row[J]` has two. This makes
// one of them, `I * N + J`. Each partial sum is taken as early as it can be, so
// it stays out of inner loops, and arrays of one shape share it. The terms that
// most addresses have come first, so that few partial sums wait in registers.
//
//===----------------------------------------------------------------------===//

#include "Clusters.h"
#include "LinearAddress.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-sum-indices"

ALWAYS_ENABLED_STATISTIC(NumSummed, "Addresses given a single index");

namespace {
class IndexAdder {
public:
  IndexAdder(Function &F, const DominatorTree &DT) : F(F), DT(DT) {}

  /// Call it for all addresses before creating any.
  void count(const LinearAddress &Address) {
    for (Value *Index : make_first_range(Address.Indices))
      ++NumUses[Index];
  }
  /// Emits \p Address, which has several indices, before \p Place.
  Value *createAddress(const LinearAddress &Address, Instruction &Place);

private:
  Value *add(Value *Sum, Value *Index, int64_t Factor);

  Function &F;
  const DominatorTree &DT;
  DenseMap<Value *, unsigned> NumUses;
  std::map<std::tuple<Value *, Value *, int64_t>, Value *> Sums;
};
} // namespace

/// \p Sum is null, or known wherever \p Index is.
Value *IndexAdder::add(Value *Sum, Value *Index, int64_t Factor) {
  Value *&Result = Sums[{Sum, Index, Factor}];
  if (Result)
    return Result;
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (auto *I = dyn_cast<Instruction>(Index))
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
  if (auto *I = dyn_cast_or_null<Instruction>(Sum);
      I && !DT.dominates(I, &*B.GetInsertPoint()))
    B.SetInsertPoint(I->getNextNode());
  // A sum of signed terms has the cheaper test.
  PatternMatch::match(Index,
                      PatternMatch::m_NNegZExt(PatternMatch::m_Value(Index)));
  Result = B.CreateSExtOrTrunc(Index, B.getInt64Ty());
  if (Factor != 1)
    Result = B.CreateMul(Result, B.getInt64(Factor));
  return Result = Sum ? B.CreateAdd(Sum, Result) : Result;
}

Value *IndexAdder::createAddress(const LinearAddress &Address,
                                 Instruction &Place) {
  SmallVector<std::pair<Value *, APInt>> Terms(Address.Indices.begin(),
                                               Address.Indices.end());
  sort(Terms, [&](const auto &X, const auto &Y) {
    if (NumUses.lookup(X.first) != NumUses.lookup(Y.first))
      return NumUses.lookup(X.first) > NumUses.lookup(Y.first);
    auto *Later = dyn_cast<Instruction>(Y.first);
    auto *Earlier = dyn_cast<Instruction>(X.first);
    if (!Earlier || !Later)
      return !Earlier && Later;
    return Earlier->getParent() == Later->getParent()
               ? Earlier->comesBefore(Later)
               : DT.dominates(Earlier, Later);
  });
  APInt Stride(64, 0);
  for (const APInt &Scale : make_second_range(Terms))
    Stride = APIntOps::GreatestCommonDivisor(Stride, Scale.abs());
  Value *Sum = nullptr;
  for (const auto &[Index, Scale] : Terms)
    Sum = add(Sum, Index, Scale.sdiv(Stride).getSExtValue());

  IRBuilder<> B(&Place);
  Type *Element = ArrayType::get(B.getInt8Ty(), Stride.getZExtValue());
  return B.CreatePtrAdd(B.CreateGEP(Element, Address.Base, Sum),
                        B.getInt(Address.Offset));
}

PreservedAnalyses SumIndicesPass::run(Function &F,
                                      FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  IndexAdder Adder(F, AM.getResult<DominatorTreeAnalysis>(F));
  SmallVector<std::pair<Access, LinearAddress>, 0> Found;
  for (const Access &A : findUnprovenAccesses(F)) {
    LinearAddress Address(A.Pointer->get(), F.getDataLayout());
    if (Address.Indices.size() < 2 || !canCluster(A) ||
        !IndexedBytes::match(Address.Base, 0, 0) ||
        any_of(make_second_range(Address.Indices), [](const APInt &Scale) {
          return Scale.isZero() || !Scale.isSignedIntN(32);
        }))
      continue;
    Adder.count(Address);
    Found.emplace_back(A, Address);
  }
  SmallVector<WeakTrackingVH> Replaced;
  for (const auto &[A, Address] : Found) {
    Replaced.push_back(A.Pointer->get());
    A.Pointer->set(Adder.createAddress(Address, A.instruction()));
    ++NumSummed;
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return PreservedAnalyses::none();
}
