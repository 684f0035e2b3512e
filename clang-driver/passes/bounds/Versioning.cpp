//===- Versioning.cpp - Run code unchecked where that is safe -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Versioning.h"
#include "AMDGPU.h"
#include "Clusters.h"
#include "UnprovenAccesses.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/IPO/Attributor.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral QueryPrefix = "asan.leaves_";
static constexpr StringLiteral RangePrefix = "asan.leaves_bounds.p";
static constexpr StringLiteral WindowPrefix = "asan.leaves_window.p";

static constexpr StringLiteral FallbackMark = "asan.fallback";
static constexpr StringLiteral LikelyBadMark = "asan.likely_bad";

/// The first of \p Operands is a pointer.
static Value *createQuery(IRBuilderBase &B, StringRef Prefix,
                          ArrayRef<Value *> Operands) {
  SmallVector<Type *> Types(
      map_range(Operands, [](Value *V) { return V->getType(); }));
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          (Prefix + Twine(Types.front()->getPointerAddressSpace())).str(),
          FunctionType::get(B.getInt1Ty(), Types, /*isVarArg=*/false)),
      Operands);
}

template <typename QueryT>
static std::optional<QueryT> matchQuery(Instruction &I, StringRef Prefix) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (Call && Call->getCalledOperand()->getName().starts_with(Prefix))
    return QueryT{Call};
  return std::nullopt;
}

Value *RangeQuery::create(IRBuilderBase &B, Value *Pointer, uint64_t Size,
                          Value *Distance) {
  return createQuery(
      B, RangePrefix,
      {Pointer, B.getInt64(Size), Distance ? Distance : B.getInt64(0)});
}

Value *RangeQuery::distance() const {
  auto *Fixed = dyn_cast<ConstantInt>(Call->getArgOperand(2));
  return Fixed && Fixed->isZero() ? nullptr : Call->getArgOperand(2);
}

std::optional<RangeQuery> RangeQuery::match(Instruction &I) {
  return matchQuery<RangeQuery>(I, RangePrefix);
}

Value *WindowQuery::create(IRBuilderBase &B, const IndexedBytes &Bytes) {
  return createQuery(
      B, WindowPrefix,
      {Bytes.Base,
       Bytes.Index ? B.CreateSExt(Bytes.Index, B.getInt64Ty()) : B.getInt64(0),
       B.getInt32(Bytes.Stride), B.getInt32(Bytes.Begin),
       B.getInt32(Bytes.End)});
}

std::optional<WindowQuery> WindowQuery::match(Instruction &I) {
  return matchQuery<WindowQuery>(I, WindowPrefix);
}

IndexedBytes WindowQuery::bytes() const {
  auto Number = [&](unsigned Operand) {
    return int32_t(
        cast<ConstantInt>(Call->getArgOperand(Operand))->getSExtValue());
  };
  uint32_t Stride = Number(2);
  return {Call->getArgOperand(0), Stride ? Call->getArgOperand(1) : nullptr,
          Stride, Number(3), Number(4)};
}

void omptarget_asan::removeQueryDeclarations(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getName().starts_with(QueryPrefix)) {
      assert(F.use_empty() && "a query was not answered");
      F.eraseFromParent();
    }
  }
}

std::optional<unsigned>
omptarget_asan::findRareSuccessor(const BasicBlock &Block) {
  // Far beyond what __builtin_expect claims.
  constexpr uint64_t Odds = 100000;
  uint64_t IfTrue, IfFalse;
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !extractBranchWeights(*Branch, IfTrue, IfFalse) ||
      std::min(IfTrue, IfFalse) * Odds >= std::max(IfTrue, IfFalse))
    return std::nullopt;
  return IfTrue > IfFalse;
}

bool omptarget_asan::isInFallback(const Instruction &I) {
  return I.hasMetadata(FallbackMark);
}

bool omptarget_asan::joinsVersions(const Value &V) {
  const auto *Phi = dyn_cast<PHINode>(&V);
  auto IsCopy = [](const BasicBlock *Block) {
    return isInFallback(*Block->getTerminator());
  };
  return Phi && any_of(Phi->blocks(), IsCopy) && !IsCopy(Phi->getParent());
}

Value &omptarget_asan::findUncheckedVersion(Value &V) {
  if (auto *Frozen = dyn_cast<FreezeInst>(&V))
    return findUncheckedVersion(*Frozen->getOperand(0));
  if (!joinsVersions(V))
    return V;
  auto &Phi = cast<PHINode>(V);
  for (auto [Version, From] : zip(Phi.incoming_values(), Phi.blocks()))
    if (!isInFallback(*From->getTerminator()))
      return findUncheckedVersion(*Version);
  return V;
}

bool omptarget_asan::isLikelyBad(const Instruction &I) {
  return I.hasMetadata(LikelyBadMark);
}

bool omptarget_asan::mayEndHeapBlocks(const Instruction &I) {
  const Function *Free = I.getModule()->getFunction(abi::hook::Free);
  if (!Free)
    return false;
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    return !Callee || Callee == Free || !Callee->isDeclaration() ||
           amdgpu::isBarrier(I);
  }
  return AANoSync::isNonRelaxedAtomic(&I);
}

bool omptarget_asan::canVersion(const Instruction &I) {
  // The waves of a team may choose differently, yet must meet at one barrier.
  const auto *Call = dyn_cast<CallBase>(&I);
  return !isInFallback(I) && !isa<AllocaInst, IndirectBrInst>(I) &&
         !I.getType()->isTokenTy() && !mayEndHeapBlocks(I) &&
         !(Call && (Call->isConvergent() || Call->cannotDuplicate()));
}

/// Lets the code after \p Region use its values or their \p Copies, whichever
/// were computed.
static void joinCopies(ArrayRef<BasicBlock *> Region,
                       ValueToValueMapTy &Copies) {
  auto IsInside = [&](const BasicBlock *Block) { return Copies.count(Block); };
  auto CopyOf = [&](Value *V) {
    Value *Copy = Copies.lookup(V);
    return Copy ? Copy : V;
  };
  for (BasicBlock *Block : Region)
    for (BasicBlock *Exit : successors(Block))
      if (!IsInside(Exit))
        for (PHINode &Phi : Exit->phis())
          Phi.addIncoming(CopyOf(Phi.getIncomingValueForBlock(Block)),
                          cast<BasicBlock>(CopyOf(Block)));

  for (BasicBlock *Block : Region) {
    for (Instruction &I : *Block) {
      SSAUpdater Updater;
      Updater.Initialize(I.getType(), I.getName());
      Updater.AddAvailableValue(Block, &I);
      Updater.AddAvailableValue(cast<BasicBlock>(CopyOf(Block)), CopyOf(&I));
      SmallVector<Use *> Outside;
      for (Use &U : I.uses()) {
        auto *Phi = dyn_cast<PHINode>(U.getUser());
        if (!IsInside(Phi ? Phi->getIncomingBlock(U)
                          : cast<Instruction>(U.getUser())->getParent()))
          Outside.push_back(&U);
      }
      for (Use *U : Outside)
        Updater.RewriteUse(*U);
    }
  }
}

void omptarget_asan::versionRegion(BasicBlock &Guard,
                                   ArrayRef<BasicBlock *> Region,
                                   Value *IsUnsafe, ArrayRef<Cluster> Covered,
                                   bool IsExact) {
  assert(is_contained(Region, Guard.getSingleSuccessor()) &&
         "the guard must lead into the region");
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Checked;
  for (BasicBlock *Block : Region) {
    Checked.push_back(
        CloneBasicBlock(Block, Copies, ".checked", Guard.getParent()));
    Copies[Block] = Checked.back();
  }
  remapInstructionsInBlocks(Checked, Copies);

  BasicBlock *Entry = Guard.getSingleSuccessor();
  Instruction *Jump = Guard.getTerminator();
  IRBuilder<> B(Jump);
  B.CreateCondBr(amdgpu::createAnyLane(B, IsUnsafe),
                 cast<BasicBlock>(Copies[Entry]), Entry,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  Jump->eraseFromParent();
  joinCopies(Region, Copies);

  for (BasicBlock *Block : Checked) {
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (I.mayReadOrWriteMemory() || I.isTerminator())
        I.setMetadata(FallbackMark, MDNode::get(B.getContext(), {}));
      // InstCombine would make one load of the two, after the copies join.
      if (isa<LoadInst>(I)) {
        auto *Frozen = new FreezeInst(&I, "", std::next(I.getIterator()));
        I.replaceUsesWithIf(Frozen, [&](Use &U) {
          return !is_contained(Checked,
                               cast<Instruction>(U.getUser())->getParent());
        });
      }
    }
  }

  for (const Cluster &C : Covered) {
    for (const Access *A : C.Members) {
      assert(Copies.count(&A->instruction()) && "no copy checks this access");
      markInBounds(*A);
      if (IsExact)
        cast<Instruction>(Copies[&A->instruction()])
            ->setMetadata(LikelyBadMark, MDNode::get(B.getContext(), {}));
    }
  }
}
