//===- Accesses.cpp - Finds what must be checked --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "AMDGPU.h"
#include "Variables.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static cl::opt<bool> OptimizeChecks(
    "omptarget-asan-optimize", cl::init(true),
    cl::desc("Remove, merge and hoist checks where no verdict changes"));

bool omptarget_asan::hasChecks(const Function &F) {
  return !F.isDeclaration() && F.hasFnAttribute(Attribute::SanitizeAddress) &&
         !F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

bool omptarget_asan::optimizesChecksOf(const Function &F) {
  return OptimizeChecks && hasChecks(F) && !F.hasOptNone();
}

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

static bool isPlainlyInBounds(const Access &A, const DataLayout &DL) {
  Value *Pointer = A.Pointer->get();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = Pointer->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  std::optional<uint64_t> ObjectSize = sizeOfVariable(*Base),
                          Size = A.fixedSize();
  return Size && (!*Size ||
                  (isJudgedBySize(*Base) && abi::Range{0, *ObjectSize}.contains(
                                                Offset.getSExtValue(), *Size)));
}

/// Whether \p Root is the OpenMP runtime's record of a team or a thread. These
/// point only to each other, and nearly every runtime call reads them.
static bool isRuntimeState(const Value *Root, unsigned Depth = 3) {
  const auto *Load = dyn_cast<LoadInst>(Root);
  if (!Load || !Depth)
    return isa<GlobalVariable>(Root) &&
           Root->getName().starts_with("_ZN4ompx5state");
  SmallVector<const Value *, 2> Holders;
  getUnderlyingObjects(Load->getPointerOperand(), Holders, nullptr,
                       /*MaxLookup=*/0);
  return all_of(Holders, [&](const Value *Holder) {
    return isRuntimeState(Holder, Depth - 1);
  });
}

static bool isExempt(const Value *Root) {
  const auto *Global = dyn_cast<GlobalVariable>(Root);
  return amdgpu::isDispatchPointer(Root) || isRuntimeState(Root) ||
         (Global && Global->hasSanitizerMetadata() &&
          Global->getSanitizerMetadata().NoAddress);
}

SmallVector<Access> omptarget_asan::findAccesses(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  IntegerType *SizeType = Type::getInt64Ty(F.getContext());
  SmallVector<Access> Found;

  auto Add = [&](Use &Pointer, abi::AccessInfo::Type Type, Value *Size,
                 uint32_t ElementSize, Align Alignment) {
    if (!is_contained({amdgpu::Flat, amdgpu::Global, amdgpu::Constant,
                       amdgpu::LDS, amdgpu::Private},
                      Pointer->getType()->getPointerAddressSpace()))
      return;
    SmallVector<const Value *, 2> Roots;
    getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
    Access A = {&Pointer, Type, Size, ElementSize, Alignment};
    if (Type == abi::AccessInfo::Call ||
        (!all_of(Roots, isExempt) && !isPlainlyInBounds(A, DL)))
      Found.push_back(A);
  };
  auto AddTyped = [&](Use &Pointer, abi::AccessInfo::Type Type, llvm::Type *Ty,
                      Align Alignment) {
    Add(Pointer, Type, ConstantInt::get(SizeType, DL.getTypeStoreSize(Ty)),
        Ty->isAggregateType()
            ? 0
            : DL.getTypeStoreSize(Ty->getScalarType()).getFixedValue(),
        Alignment);
  };

  constexpr auto Read = abi::AccessInfo::Read, Write = abi::AccessInfo::Write;
  // Unreachable code may hold pointers that are derived from themselves.
  SmallPtrSet<BasicBlock *, 32> Reachable(df_begin(&F), df_end(&F));
  for (Instruction &I : instructions(F)) {
    if (I.hasMetadata(LLVMContext::MD_nosanitize) ||
        !Reachable.contains(I.getParent()))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      AddTyped(I.getOperandUse(0), Read, I.getType(), Load->getAlign());
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      AddTyped(I.getOperandUse(1), Write, Store->getValueOperand()->getType(),
               Store->getAlign());
    } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
      AddTyped(I.getOperandUse(0), Write, I.getType(), Update->getAlign());
    } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
      AddTyped(I.getOperandUse(0), Write,
               Exchange->getCompareOperand()->getType(), Exchange->getAlign());
    } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
        Add(Copy->getRawSourceUse(), Read, Copy->getLength(), 0,
            Copy->getSourceAlign().valueOrOne());
      Add(Bulk->getRawDestUse(), Write, Bulk->getLength(), 0,
          Bulk->getDestAlign().valueOrOne());
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (amdgpu::isAtomicIntrinsic(*Call))
        AddTyped(I.getOperandUse(0), Write, I.getType(),
                 DL.getABITypeAlign(I.getType()));
      else if (Call->isIndirectCall())
        Add(Call->getCalledOperandUse(), abi::AccessInfo::Call,
            ConstantInt::get(SizeType, 4), 0, Align(4));
    }
  }
  return Found;
}

bool omptarget_asan::hasIndirectCall(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall();
    });
  });
}
