//===- DevicePlan.cpp - What each access of device code needs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DevicePlan.h"
#include "AMDGPU.h"
#include "DataPasses.h"
#include "HookCalls.h"
#include "Markers.h"
#include "Tables.h"
#include "Variables.h"
#include "omptarget-asan/Data.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

/// !{i1 buffers, i1 filled, i1 exact, i32 argument, i64 variable}
static StringRef metadataNameFor(const Access &A) {
  return A.Kind == Access::Read ? "asan.data.read" : "asan.data.write";
}

std::optional<AccessPlan> AccessPlan::of(const Access &A) {
  MDNode *Node = A.instruction().getMetadata(metadataNameFor(A));
  if (!Node)
    return std::nullopt;
  auto Field = [&](unsigned I) {
    return mdconst::extract<Constant>(Node->getOperand(I));
  };
  return AccessPlan{Field(0)->isOneValue(), Field(1)->isOneValue(),
                    Field(2)->isOneValue(),
                    uint32_t(cast<ConstantInt>(Field(3))->getZExtValue()),
                    Field(4)->isNullValue() ? nullptr : Field(4)};
}

void AccessPlan::attachTo(const Access &A) const {
  IRBuilder<> B(&A.instruction());
  SmallVector<Metadata *, 5> Fields;
  for (Constant *Field : std::initializer_list<Constant *>{
           B.getInt1(ReachesBuffers), B.getInt1(ReachesFilled),
           B.getInt1(IsExact), B.getInt32(Argument),
           Variable ? Variable : B.getInt64(0)})
    Fields.push_back(ConstantAsMetadata::get(Field));
  A.instruction().setMetadata(metadataNameFor(A),
                              MDNode::get(B.getContext(), Fields));
}

void data::expandIfShort(MemTransferInst &Copy) {
  using abi::data::MaxAccessSize, abi::data::WordSize;
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  uint64_t Size = Length ? Length->getZExtValue() : 0;
  uint64_t Unit = Size % WordSize ? 1 : WordSize;
  constexpr uint64_t MaxPieces = MaxAccessSize / WordSize;
  if (!Size || Size / Unit > MaxPieces || Copy.isVolatile())
    return;
  IRBuilder<> B(&Copy);
  LoadInst *Load = B.CreateAlignedLoad(
      FixedVectorType::get(B.getIntNTy(Unit * 8), Size / Unit),
      Copy.getRawSource(), Copy.getSourceAlign().valueOrOne());
  StoreInst *Store = B.CreateAlignedStore(Load, Copy.getRawDest(),
                                          Copy.getDestAlign().valueOrOne());
  Instruction *Parts[] = {Load, Store};
  for (auto [Old, New] : zip(accessesOf(Copy), Parts))
    if (std::optional<AccessPlan> Plan = AccessPlan::of(Old))
      Plan->attachTo(accessesOf(*New).front());
  Copy.eraseFromParent();
}

bool data::marksEveryByte(const Function &F) {
  return isUnoptimized(F) || !checksReads(F);
}

static bool isLocalVariable(const Value &Root) {
  const auto *Global = dyn_cast<GlobalVariable>(&Root);
  return isa<AllocaInst>(Root) ||
         (Global && Global->getAddressSpace() == amdgpu::LDS);
}

static std::optional<Unwritten> fillOf(const Access &A) {
  Instruction &I = A.instruction();
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Unwritten::match(Store->getValueOperand());
  if (auto *Set = dyn_cast<MemSetInst>(&I))
    return Unwritten::match(Set->getValue());
  return std::nullopt;
}

namespace {

class Planner {
public:
  explicit Planner(Module &M);

  void plan(const Access &A) const;

private:
  void survey(const Access &A);
  bool isFollowed(const Value &Variable) const {
    return Filled.contains(&Variable) || escapes(Variable);
  }

  /// The local variables that are filled, each with its abi::Variable.
  DenseMap<const Value *, Constant *> Filled;
  /// Those that get stores of a word or more.
  SmallPtrSet<const Value *, 16> WrittenByWords;
  /// Whether a pointer of unknown origin may lead to filled memory.
  bool FillEscapes = false;
};

} // namespace

Planner::Planner(Module &M) : Filled(fillLDS(M)) {
  for (Function &F : M)
    for (const Access &A : collectAccesses(F))
      if (A.writes() && !A.isExempt())
        survey(A);
  FillEscapes |= any_of(make_first_range(Filled),
                        [](const Value *Root) { return escapes(*Root); });
}

void Planner::survey(const Access &A) {
  std::optional<Unwritten> Fill = fillOf(A);
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(A.Pointer->get(), Roots, nullptr, /*MaxLookup=*/0);
  for (const Value *Root : Roots) {
    auto *Variable = Fill ? dyn_cast<Constant>(Fill->variable()) : nullptr;
    if (Variable && isLocalVariable(*Root))
      Filled.try_emplace(Root, Variable);
    else if (Fill)
      FillEscapes = true;
    else if (!isa<MemSetInst>(A.instruction()) &&
             (!A.ElementSize || A.ElementSize >= abi::data::WordSize))
      WrittenByWords.insert(Root);
  }
}

void Planner::plan(const Access &A) const {
  Function &F = *A.instruction().getFunction();
  unsigned AddressSpace = A.Pointer->get()->getType()->getPointerAddressSpace();
  if (A.Kind == Access::Call || A.isExempt() ||
      AddressSpace == amdgpu::Constant ||
      (A.Kind == Access::Read && !checksReads(F)))
    return;

  AccessPlan Plan;
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(A.Pointer->get(), Roots, nullptr, /*MaxLookup=*/0);
  for (const Value *Root : Roots) {
    const auto *Global = dyn_cast<GlobalVariable>(Root);
    const auto *Parameter = dyn_cast<Argument>(Root);
    if (isLocalVariable(*Root)) {
      Plan.ReachesFilled |= isFollowed(*Root);
    } else if (isAllocateCall(*Root)) {
      Plan.ReachesFilled = true;
    } else if (Global) {
      Plan.ReachesBuffers |= !Global->isConstant();
    } else if (Parameter && amdgpu::isKernel(F)) {
      Plan.ReachesBuffers = true;
      Plan.Argument = Roots.size() == 1 ? Parameter->getArgNo() + 1 : 0;
    } else if (!isa<ConstantData>(Root) &&
               // The code generator copies these, and leaves no marks.
               !(Parameter && Parameter->hasPointeeInMemoryValueAttr() &&
                 !Parameter->hasStructRetAttr())) {
      Plan.ReachesBuffers |=
          AddressSpace != amdgpu::LDS && AddressSpace != amdgpu::Private;
      Plan.ReachesFilled |= FillEscapes;
    }
  }

  if (Roots.size() == 1 && isLocalVariable(*Roots[0]) && Plan.ReachesFilled) {
    Plan.Variable = Filled.lookup(Roots[0]);
    if (!Plan.Variable)
      Plan.Variable = getVariableRecord(*F.getParent(), *findRoot(*A.Pointer));
    Plan.IsExact = !WrittenByWords.contains(Roots[0]) && !escapes(*Roots[0]);
  }
  // Only a buffer has marks that a fill would have to clear.
  if (Plan.ReachesBuffers || (Plan.ReachesFilled && !fillOf(A)))
    Plan.attachTo(A);
}

PreservedAnalyses PlanDeviceChecksPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  describeKernels(M);
  Planner P(M);
  for (Function &F : M)
    for (const Access &A : collectAccesses(F))
      P.plan(A);
  return PreservedAnalyses::none();
}
