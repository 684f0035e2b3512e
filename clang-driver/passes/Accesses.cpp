//===- Accesses.cpp - The collector of memory accesses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

Value *omptarget_asan::findRoot(Value *Pointer) {
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
  return Roots.size() == 1 ? const_cast<Value *>(Roots[0]) : nullptr;
}

std::optional<uint64_t> Access::fixedSize() const {
  if (auto *Fixed = dyn_cast<ConstantInt>(Size))
    return Fixed->getZExtValue();
  return std::nullopt;
}

DebugLoc Access::location() const {
  // Hoisting a load drops its location, and its nearest user is of the same
  // statement. Merging two accesses leaves line 0, and what computes their
  // operands is of one of the two, or of the condition between them.
  constexpr size_t MaxSearch = 32;
  Instruction &Start = instruction();
  bool LooksBack =
      Start.use_empty() ||
      (Start.getDebugLoc() && isa<Instruction>(Pointer->get()) &&
       cast<Instruction>(Pointer->get())->getParent() == Start.getParent());
  SmallSetVector<Instruction *, 8> Related;
  Related.insert(&Start);
  for (size_t Next = 0; Next < std::min(Related.size(), MaxSearch); ++Next) {
    Instruction *I = Related[Next];
    // Loop passes make these, and give them the line of the loop.
    bool IsPlumbing =
        isa<InsertElementInst, ShuffleVectorInst, PHINode, FreezeInst>(I);
    if (!IsPlumbing && I->getDebugLoc() && I->getDebugLoc().getLine())
      return I->getDebugLoc();
    auto Add = [&](Value *V) {
      if (auto *Neighbour = dyn_cast<Instruction>(V))
        Related.insert(Neighbour);
    };
    if (LooksBack)
      for_each(I->operand_values(), Add);
    else
      for_each(I->users(), Add);
  }
  if (DISubprogram *Scope = Start.getFunction()->getSubprogram();
      Scope && !Start.getDebugLoc())
    return DILocation::get(Start.getContext(), 0, 0, Scope);
  return Start.getDebugLoc();
}

abi::AccessInfo::Type Access::type() const {
  if (Kind == Call)
    return abi::AccessInfo::Call;
  return writes() ? abi::AccessInfo::Write : abi::AccessInfo::Read;
}

bool Access::isExempt() const {
  if (instruction().hasMetadata(LLVMContext::MD_nosanitize))
    return true;
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(Pointer->get(), Roots, nullptr, /*MaxLookup=*/0);
  // A team's workers call the region that its main thread has put there.
  if (Kind == Call)
    return all_of(Roots,
                  [](const Value *Root) { return isRuntimeState(Root); });
  return all_of(Roots, [](const Value *Root) {
    const auto *Global = dyn_cast<GlobalVariable>(Root);
    return amdgpu::isDispatchPointer(Root) || isRuntimeState(Root) ||
           (Global && Global->hasSanitizerMetadata() &&
            Global->getSanitizerMetadata().NoAddress);
  });
}

std::optional<LoopRange> Access::rangeIn(const Loop &L, ScalarEvolution &SE,
                                         const DominatorTree &DT) const {
  BasicBlock *Block = instruction().getParent();
  assert(L.contains(Block) && "the access is not in the loop");
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) || !L.isLoopInvariant(Size))
    return std::nullopt;

  const SCEV *Address = SE.getSCEV(Pointer->get());
  Type *IndexType = SE.getEffectiveSCEVType(Address->getType());
  LoopRange Range = {Address, SE.getZero(IndexType), Count};
  if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Address);
      Recurrence && Recurrence->getLoop() == &L && Recurrence->isAffine())
    Range = {Recurrence->getStart(), Recurrence->getStepRecurrence(SE), Count};
  else if (!SE.isLoopInvariant(Address, &L))
    return std::nullopt;

  const auto *Stride = dyn_cast<SCEVConstant>(Range.Stride);
  Range.IsDense =
      Stride && Stride->getAPInt().abs().ule(fixedSize().value_or(0));
  SmallVector<BasicBlock *> Ends;
  L.getLoopLatches(Ends);
  L.getExitingBlocks(Ends);
  Range.IsUnconditional =
      all_of(Ends, [&](BasicBlock *End) { return DT.dominates(Block, End); });
  return Range;
}

SmallVector<Access, 2> omptarget_asan::accessesOf(Instruction &I) {
  const DataLayout &DL = I.getDataLayout();
  IntegerType *SizeType = Type::getInt64Ty(I.getContext());
  SmallVector<Access, 2> Found;

  auto Add = [&](Use &Pointer, Access::Direction Kind, Value *Size,
                 Align Alignment, uint32_t ElementSize = 0,
                 AtomicOrdering Ordering = AtomicOrdering::NotAtomic) {
    if (is_contained({amdgpu::Flat, amdgpu::Global, amdgpu::Constant,
                      amdgpu::LDS, amdgpu::Private},
                     Pointer->getType()->getPointerAddressSpace()))
      Found.push_back({&Pointer, Kind, Ordering, Size, ElementSize, Alignment});
  };
  auto AddTyped = [&](unsigned Operand, Access::Direction Kind, Type *Ty,
                      Align Alignment, AtomicOrdering Ordering) {
    Add(I.getOperandUse(Operand), Kind,
        ConstantInt::get(SizeType, DL.getTypeStoreSize(Ty)), Alignment,
        Ty->isAggregateType()
            ? 0
            : DL.getTypeStoreSize(Ty->getScalarType()).getFixedValue(),
        Ordering);
  };

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    AddTyped(0, Access::Read, I.getType(), Load->getAlign(),
             Load->getOrdering());
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    AddTyped(1, Access::Write, Store->getValueOperand()->getType(),
             Store->getAlign(), Store->getOrdering());
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    AddTyped(0, Access::ReadWrite, I.getType(), Update->getAlign(),
             Update->getOrdering());
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    AddTyped(0, Access::ReadWrite, Exchange->getCompareOperand()->getType(),
             Exchange->getAlign(), Exchange->getMergedOrdering());
  } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
      Add(Copy->getRawSourceUse(), Access::Read, Copy->getLength(),
          Copy->getSourceAlign().valueOrOne());
    Add(Bulk->getRawDestUse(), Access::Write, Bulk->getLength(),
        Bulk->getDestAlign().valueOrOne());
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (amdgpu::isAtomicIntrinsic(*Call))
      AddTyped(0, Access::ReadWrite, I.getType(),
               DL.getABITypeAlign(I.getType()), AtomicOrdering::Monotonic);
    else if (Call->isIndirectCall())
      Add(Call->getCalledOperandUse(), Access::Call,
          ConstantInt::get(SizeType, 4), Align(4));
  }
  return Found;
}

SmallVector<Access> omptarget_asan::collectAccesses(Function &F) {
  SmallVector<Access> Found;
  if (F.isDeclaration())
    return Found;
  // Unreachable code may hold pointers that are derived from themselves.
  SmallPtrSet<BasicBlock *, 32> Reachable(df_begin(&F), df_end(&F));
  for (Instruction &I : instructions(F))
    if (Reachable.contains(I.getParent()))
      append_range(Found, accessesOf(I));
  return Found;
}
