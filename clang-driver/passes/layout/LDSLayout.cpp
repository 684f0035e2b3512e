//===- LDSLayout.cpp - Addresses for LDS variables ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LDSLayout.h"
#include "AMDGPU.h"
#include "Calls.h"
#include "Redzones.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace omptarget_asan;

static void expandConstantUsers(Module &M, ArrayRef<Constant *> Variables) {
  if (!convertUsersOfConstantsToInstructions(Variables))
    return;
  // It gives each mention of a predecessor a copy of its own, which a phi that
  // names one twice must not have.
  for (Function &F : M)
    for (BasicBlock &Block : F)
      for (PHINode &Phi : Block.phis())
        for (Use &Incoming : Phi.incoming_values())
          Incoming.set(
              Phi.getIncomingValueForBlock(Phi.getIncomingBlock(Incoming)));
}

LDSLayout::LDSLayout(Module &M) : M(M) {
  for (Function &F : M)
    if (amdgpu::isKernel(F))
      Kernels.push_back(&F);

  SmallVector<Constant *> All;
  for (GlobalVariable &Global : M.globals()) {
    if (Global.getAddressSpace() != amdgpu::LDS)
      continue;
    uint64_t Size = M.getDataLayout().getTypeAllocSize(Global.getValueType());
    (Size ? Static : Dynamic)
        .push_back({&Global, Size, BitVector(Kernels.size())});
    All.push_back(&Global);
  }
  expandConstantUsers(M, All);
  findKernelsOfVariables();

  // What many kernels share goes lowest, where it leaves them no gaps.
  sort(Static, [](const LDSVariable &A, const LDSVariable &B) {
    return std::tuple(B.Kernels.count(), A.Size, A.Global->getName()) <
           std::tuple(A.Kernels.count(), B.Size, B.Global->getName());
  });
}

void LDSLayout::findKernelsOfVariables() {
  CallGraph Graph(M);
  DenseMap<const Function *, BitVector> KernelsOf;
  for (auto [Index, Kernel] : enumerate(Kernels))
    for (const Function *F : findReachableFunctions(Graph, *Kernel))
      KernelsOf.try_emplace(F, Kernels.size()).first->second.set(Index);

  for (LDSVariable &Variable : concat<LDSVariable>(Static, Dynamic))
    for (User *U : Variable.Global->users())
      if (auto *I = dyn_cast<Instruction>(U))
        Variable.Kernels |= KernelsOf.lookup(I->getFunction());
}

/// The code generator raises alignments to this, and insists on them.
static Align alignmentOf(const LDSVariable &Variable) {
  const GlobalVariable &Global = *Variable.Global;
  return std::max(
      Global.getDataLayout().getValueOrABITypeAlignment(Global.getAlign(),
                                                        Global.getValueType()),
      Align(Variable.Size ? std::min<uint64_t>(PowerOf2Ceil(Variable.Size), 16)
                          : 16));
}

uint64_t LDSLayout::firstFit(const LDSVariable &Variable,
                             ArrayRef<LDSVariable> Placed) const {
  SmallVector<const LDSVariable *> Rivals;
  for (const LDSVariable &Other : Placed)
    if (Other.Kernels.anyCommon(Variable.Kernels))
      Rivals.push_back(&Other);
  sort(Rivals, [](const LDSVariable *A, const LDSVariable *B) {
    return A->Offset < B->Offset;
  });

  uint64_t Offset = alignTo(Variable.Redzone, alignmentOf(Variable));
  for (const LDSVariable *Other : Rivals) {
    uint64_t Gap = std::max(Variable.Redzone, Other->Redzone);
    if (Offset + Variable.Size + Gap > Other->Offset)
      Offset = std::max(Offset, alignTo(Other->Offset + Other->Size + Gap,
                                        alignmentOf(Variable)));
  }
  return Offset;
}

bool LDSLayout::place(bool WithRedzones) {
  Sizes.assign(Kernels.size(), 0);
  for (auto [Index, Variable] : enumerate(Static)) {
    Variable.Redzone = WithRedzones ? narrowRedzoneFor(Variable.Size) : 0;
    Variable.Offset = firstFit(Variable, ArrayRef(Static).take_front(Index));
    for (unsigned Kernel : Variable.Kernels.set_bits())
      Sizes[Kernel] = std::max(Sizes[Kernel], Variable.end());
  }

  // A function must find dynamic LDS at one address, whichever kernel calls it.
  DynamicUsers.resize(Kernels.size());
  Align Alignment;
  for (const LDSVariable &Variable : Dynamic) {
    DynamicUsers |= Variable.Kernels;
    Alignment = std::max(Alignment, alignmentOf(Variable));
  }
  uint64_t Begin = 0;
  for (unsigned Kernel : DynamicUsers.set_bits())
    Begin = std::max(Begin, alignTo(Sizes[Kernel], Alignment));
  for (unsigned Kernel : DynamicUsers.set_bits())
    Sizes[Kernel] = Begin;
  for (LDSVariable &Variable : Dynamic)
    Variable.Offset = Begin;

  return all_of(Sizes,
                [](uint64_t Size) { return Size <= amdgpu::MaxLDSSize; });
}

static void replaceWithOffset(const LDSVariable &Variable) {
  GlobalVariable *Global = Variable.Global;
  Constant *Offset =
      ConstantInt::get(Type::getInt32Ty(Global->getContext()), Variable.Offset);
  // An instruction, because a constant 0 would be folded to the null pointer.
  DenseMap<Function *, Value *> Addresses;
  for (Use &U : make_early_inc_range(Global->uses())) {
    if (auto *I = dyn_cast<Instruction>(U.getUser())) {
      Value *&Address = Addresses[I->getFunction()];
      if (!Address)
        Address = new IntToPtrInst(
            Offset, Global->getType(), "",
            I->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      U.set(Address);
    }
  }
  Global->replaceAllUsesWith(PoisonValue::get(Global->getType()));
  Global->eraseFromParent();
}

SmallVector<PlacedVariable> LDSLayout::variablesOf(size_t Kernel) const {
  SmallVector<PlacedVariable> Slots;
  for (const LDSVariable &Variable : Static)
    if (Variable.Kernels.test(Kernel))
      Slots.push_back({Variable.Global, Variable.Offset, Variable.Size});
  return Slots;
}

void LDSLayout::fixAddresses() const {
  assert(Sizes.size() == Kernels.size() && "nothing is placed yet");
  for (const LDSVariable &Variable : Static)
    amdgpu::setLDSAddress(*Variable.Global, Variable.Offset);
  for_each(Dynamic, replaceWithOffset);
  for (auto [Index, Kernel] : enumerate(Kernels))
    amdgpu::setLDSSize(*Kernel, Sizes[Index],
                       /*MayGrow=*/!DynamicUsers.test(Index));
}

void LDSLayout::replaceWithOffsets() const {
  for_each(concat<const LDSVariable>(Static, Dynamic), replaceWithOffset);
}
