//===- Markers.cpp - How IR holds uses and unwritten values ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Markers.h"
#include "Calls.h"
#include "DataPasses.h"
#include "LLVMVersion.h"
#include "Taint.h"
#include "omptarget-asan/Data.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

static cl::opt<bool> Requested("omptarget-asan-data",
                               cl::desc("Check for stale and uninitialized "
                                        "data"));

/// Of both the module's flag and the functions' attribute.
static constexpr StringLiteral MarkName = "omptarget-asan-data";
static constexpr StringLiteral UnoptimizedValue = "O0";
static constexpr StringLiteral UsedName = "asan.data.used";
static constexpr StringLiteral UnwrittenPrefix = "__omptarget_asan_unwritten.";
/// In place of a line number, it tells our annotations from the user's.
static constexpr uint32_t UseTag = 0xa5a'da7a;

bool data::isRequested() { return Requested; }
bool data::hasChecks(const Module &M) { return M.getModuleFlag(MarkName); }
void data::markModule(Module &M) { M.addModuleFlag(Module::Max, MarkName, 1); }
bool data::checksReads(const Function &F) { return F.hasFnAttribute(MarkName); }

void data::markFunction(Function &F, bool IsOptimized) {
  F.addFnAttr(MarkName, IsOptimized ? "" : UnoptimizedValue);
}

bool data::isUnoptimized(const Function &F) {
  return F.getFnAttribute(MarkName).getValueAsString() == UnoptimizedValue;
}

std::optional<UseMarker> UseMarker::create(IRBuilderBase &B, Value *V) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  if (!canFollow(V->getType(), DL))
    return std::nullopt;
  Constant *None = ConstantPointerNull::get(B.getPtrTy());
  CallInst *Call;
  if (V->getType()->isPointerTy()) {
    // A cast to an integer would count as the pointer's escape.
    Call = B.CreateIntrinsic(Intrinsic::var_annotation,
                             {V->getType(), None->getType()},
                             {V, None, None, B.getInt32(UseTag), None});
    Call->addParamAttr(0, noCaptureAttribute(B.getContext()));
    Call->addParamAttr(0, Attribute::ReadNone);
  } else {
    Value *Bits = createBits(B, V);
    Call = B.CreateIntrinsic(Intrinsic::annotation,
                             {Bits->getType(), None->getType()},
                             {Bits, None, None, B.getInt32(UseTag)});
  }
  // Its line may be all that is left of a variable's read.
  Call->setCannotMerge();
  return UseMarker{Call};
}

std::optional<UseMarker> UseMarker::match(Instruction &I) {
  using namespace PatternMatch;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call &&
      is_contained({Intrinsic::annotation, Intrinsic::var_annotation},
                   Call->getIntrinsicID()) &&
      PatternMatch::match(Call->getArgOperand(3), m_SpecificInt(UseTag)))
    return UseMarker{Call};
  return std::nullopt;
}

SmallVector<UseMarker, 0> UseMarker::findAll(Function &F) {
  SmallVector<UseMarker, 0> Found;
  for (Instruction &I : instructions(F))
    if (std::optional<UseMarker> Marker = match(I))
      Found.push_back(*Marker);
  return Found;
}

Value *UseMarker::value() const {
  // A truncation may instead pick one variable from a load of several.
  Value *V = Call->getArgOperand(0);
  while (isa<CastInst, FreezeInst>(V) && !isa<TruncInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

void UseMarker::erase() const {
  auto *Cast = dyn_cast<CastInst>(Call->getArgOperand(0));
  Call->eraseFromParent();
  if (Cast && Cast->use_empty())
    Cast->eraseFromParent();
}

bool data::isSureToBeUsed(const Instruction &Load) {
  return Load.hasMetadata(UsedName);
}

void data::setSureToBeUsed(Instruction &Load) {
  Load.setMetadata(UsedName, MDNode::get(Load.getContext(), {}));
}

Value *Unwritten::create(IRBuilderBase &B, Type *Ty, Value *Variable) {
  std::string Name = UnwrittenPrefix.str();
  raw_string_ostream(Name) << *Ty;
  auto *Callee =
      cast<Function>(B.GetInsertBlock()
                         ->getModule()
                         ->getOrInsertFunction(Name, Ty, B.getInt64Ty())
                         .getCallee());
  Callee->setDoesNotAccessMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoCallback, Attribute::NoFree, Attribute::NoSync,
        Attribute::NoUnwind, Attribute::Speculatable, Attribute::WillReturn})
    Callee->addFnAttr(Kind);
  Callee->addFnAttr("llvm.assume", "omp_no_openmp,ompx_spmd_amenable");
  return B.CreateCall(Callee, Variable);
}

std::optional<Unwritten> Unwritten::match(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  if (Call && Call->getCalledOperand()->getName().starts_with(UnwrittenPrefix))
    return Unwritten{Call};
  return std::nullopt;
}

void Unwritten::widenSplats(Function &F) {
  using namespace PatternMatch;
  for (Instruction &I : instructions(F)) {
    Value *Byte;
    const APInt *Factor;
    if (!PatternMatch::match(&I, m_Mul(m_ZExt(m_Value(Byte)), m_APInt(Factor))))
      continue;
    if (std::optional<Unwritten> Source = match(Byte);
        Source && Byte->getType()->isIntegerTy(8) &&
        *Factor == APInt::getSplat(Factor->getBitWidth(), APInt(8, 1))) {
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(create(B, I.getType(), Source->variable()));
    }
  }
}

void Unwritten::lowerAll(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.getName().starts_with(UnwrittenPrefix))
      continue;
    for (CallInst *Call : directCallsOf(&F)) {
      Call->replaceAllUsesWith(getFill(Call->getType(), M.getDataLayout()));
      Call->eraseFromParent();
    }
    F.eraseFromParent();
  }
}

Constant *data::getFill(Type *Ty, const DataLayout &DL) {
  Constant *Bits = ConstantInt::get(
      Ty->getContext(),
      APInt::getSplat(DL.getTypeSizeInBits(Ty), APInt(8, abi::data::FillByte)));
  return Ty->isPointerTy() ? ConstantExpr::getIntToPtr(Bits, Ty)
                           : ConstantExpr::getBitCast(Bits, Ty);
}
