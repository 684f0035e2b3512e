//===- LayOutLDS.cpp - Redzones for LDS variables -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each variable gets one address for the whole module. Two may overlap only if
// no kernel reaches both, so a kernel pays for little more than its own. A
// kernel's dynamic LDS follows its last variable.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Accesses.h"
#include "LowerLDSToGlobal.h"
#include "Marks.h"
#include "Passes.h"
#include "Variables.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

struct LDSVariable {
  GlobalVariable *Global;
  uint64_t Size;
  /// The kernels that reach it.
  BitVector Kernels;
  uint64_t Offset = 0;
  uint64_t Redzone = 0;

  uint64_t end() const { return Offset + Size + Redzone; }
};

class LDSLayout {
public:
  explicit LDSLayout(Module &M);

  /// Assigns addresses, and returns whether every kernel's LDS fits a GPU.
  bool place(bool WithRedzones);

  void emitKernelInfo(bool UsesTeamMemory) const;
  void fixAddresses() const;
  void replaceWithOffsets() const;

private:
  void findKernelsOfVariables();
  uint64_t firstFit(const LDSVariable &Variable,
                    ArrayRef<LDSVariable> Placed) const;

  Module &M;
  SmallVector<Function *> Kernels;
  SmallVector<LDSVariable> Static;
  /// These have no size, and are all names for the launch's dynamic LDS.
  SmallVector<LDSVariable> Dynamic;
  /// For each kernel, the size of its static LDS.
  SmallVector<uint64_t> Sizes;
};

} // namespace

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
  DenseMap<const Function *, BitVector> KernelsOf;
  for (auto [Index, Kernel] : enumerate(Kernels)) {
    SmallVector<const Function *> Pending = {Kernel};
    bool SawIndirectCall = false;
    while (!Pending.empty()) {
      const Function *F = Pending.pop_back_val();
      BitVector &Reaching =
          KernelsOf.try_emplace(F, Kernels.size()).first->second;
      if (Reaching.test(Index))
        continue;
      Reaching.set(Index);
      for (const Instruction &I : instructions(F)) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (!Call || Call->isInlineAsm())
          continue;
        if (const auto *Callee = dyn_cast<Function>(
                Call->getCalledOperand()->stripPointerCastsAndAliases()))
          Pending.push_back(Callee);
        else if (!std::exchange(SawIndirectCall, true))
          for (const Function &Target : M)
            if (!amdgpu::isKernel(Target) && Target.hasAddressTaken())
              Pending.push_back(&Target);
      }
    }
  }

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
  BitVector Users(Kernels.size());
  Align Alignment;
  for (const LDSVariable &Variable : Dynamic) {
    Users |= Variable.Kernels;
    Alignment = std::max(Alignment, alignmentOf(Variable));
  }
  uint64_t Begin = 0;
  for (unsigned Kernel : Users.set_bits())
    Begin = std::max(Begin, alignTo(Sizes[Kernel], Alignment));
  for (unsigned Kernel : Users.set_bits())
    Sizes[Kernel] = Begin;
  for (LDSVariable &Variable : Dynamic)
    Variable.Offset = Begin;

  return all_of(Sizes,
                [](uint64_t Size) { return Size <= amdgpu::MaxLDSSize; });
}

void LDSLayout::emitKernelInfo(bool UsesTeamMemory) const {
  IRBuilder<> B(M.getContext());
  for (auto [Index, Kernel] : enumerate(Kernels)) {
    SmallVector<PlacedVariable> Slots;
    for (const LDSVariable &Variable : Static)
      if (Variable.Kernels.test(Index))
        Slots.push_back({Variable.Global, Variable.Offset, Variable.Size});
    exportTable(M,
                ConstantStruct::getAnon(
                    {B.getInt32(UsesTeamMemory),
                     B.getInt32(Kernel->getFnAttributeAsParsedInteger(
                         StackReserveAttribute)),
                     getLayout(M, Slots, Sizes[Index])}),
                Kernel->getName() + abi::KernelInfo::Suffix);
  }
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

void LDSLayout::fixAddresses() const {
  for (const LDSVariable &Variable : Static)
    amdgpu::setLDSAddress(*Variable.Global, Variable.Offset);
  for_each(Dynamic, replaceWithOffset);
  for (auto [Kernel, Size] : zip(Kernels, Sizes))
    amdgpu::setLDSSize(*Kernel, Size);
}

void LDSLayout::replaceWithOffsets() const {
  for_each(concat<const LDSVariable>(Static, Dynamic), replaceWithOffset);
}

PreservedAnalyses LayOutLDSPass::run(Module &M, ModuleAnalysisManager &) {
  if (none_of(M, [](const Function &F) {
        return F.hasFnAttribute(Attribute::SanitizeAddress);
      })) {
    // LLVM 19 overlooks the variables behind an indirect call that is not made
    // by a kernel or its callee, and turns their uses into traps.
    if (!hasIndirectCall(M))
      return PreservedAnalyses::all();
    LDSLayout Plain(M);
    Plain.place(/*WithRedzones=*/false);
    Plain.fixAddresses();
    return PreservedAnalyses::none();
  }

  LDSLayout Layout(M);
  LDSMode Mode = ldsModeOf(M);
  bool Fits = Layout.place(/*WithRedzones=*/true);
  bool UsesTeamMemory =
      Mode == LDSMode::Global || (Mode == LDSMode::Auto && !Fits);
  // Accesses that name their variable are checked even without redzones.
  if (!Fits && !UsesTeamMemory)
    Layout.place(/*WithRedzones=*/false);

  Layout.emitKernelInfo(UsesTeamMemory);
  if (UsesTeamMemory) {
    Layout.replaceWithOffsets();
    lowerLDSToGlobal(M);
  } else {
    Layout.fixAddresses();
  }
  return PreservedAnalyses::none();
}
