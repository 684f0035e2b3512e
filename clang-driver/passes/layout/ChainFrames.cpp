//===- ChainFrames.cpp - Stack redzones and call stacks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every function gains a last parameter: the private address of the nearest
// abi::Frame among its callers. One that calls others, or lets a variable's
// address escape, has a Frame of its own, followed by those variables:
//
//   | Frame | redzone | variable | redzone | variable | redzone |
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DynamicFrames.h"
#include "HookCalls.h"
#include "Marks.h"
#include "Passes.h"
#include "Redzones.h"
#include "Tables.h"
#include "Tracing.h"
#include "Variables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Launch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-chain-frames"

ALWAYS_ENABLED_STATISTIC(NumFrames, "Functions with a frame in the chain");
ALWAYS_ENABLED_STATISTIC(NumStackVariables, "Stack variables with redzones");
ALWAYS_ENABLED_STATISTIC(NumDepthChecks, "Checks for stack overflow");

static bool takesChain(const Function &F) {
  return !F.isDeclaration() && !F.isVarArg() && !amdgpu::isKernel(F);
}

/// Whether \p Call may reach a function that takes the chain. Any other ignores
/// an extra argument at the end.
static bool passesChain(const CallBase &Call) {
  const auto *Callee =
      dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts());
  return isa<CallInst>(Call) && !Call.isInlineAsm() &&
         !Call.getFunctionType()->isVarArg() &&
         (!Callee || takesChain(*Callee));
}

static void addChainParameter(Function &F) {
  Function &New = appendParameter(F, Type::getInt32Ty(F.getContext()));
  New.removeFnAttr(Attribute::Memory);
  // Its return address would be its caller's.
  New.removeFnAttr(Attribute::AlwaysInline);
}

static CallInst *addChainArgument(CallInst &Call, Value *Chain) {
  // Never a tail call: the callee reads our frame.
  CallInst &New = appendArgument(Call, Chain);
  New.removeFnAttr(Attribute::Memory);
  New.removeFnAttr(Attribute::AlwaysInline);
  return &New;
}

static SmallVector<AllocaInst *> escapingVariablesOf(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca() && escapes(I))
      Variables.push_back(Alloca);
  return Variables;
}

/// Gives \p F a Frame that holds \p Variables, and returns its address.
static Value *createFrame(IRBuilderBase &B, Function &F,
                          ArrayRef<AllocaInst *> Variables, Value *Parent,
                          Value *ReturnAddress) {
  SmallVector<PlacedVariable> Slots;
  uint64_t Size = sizeof(abi::Frame), Redzone = 0;
  Align Alignment(alignof(abi::Frame));
  for (AllocaInst *Variable : Variables) {
    uint64_t Bytes = *sizeOfVariable(*Variable);
    Size = alignTo(Size + std::max(Redzone, narrowRedzoneFor(Bytes)),
                   Variable->getAlign());
    Slots.push_back({Variable, Size, Bytes});
    Size += Bytes;
    Redzone = narrowRedzoneFor(Bytes);
    Alignment = std::max(Alignment, Variable->getAlign());
  }
  ++NumFrames;
  NumStackVariables += Slots.size();
  Size += Redzone;
  ASAN_TRACE(F.getName() << ": " << Slots.size() << " variables in " << Size
                         << " bytes");

  Module &M = *F.getParent();
  Value *Layout =
      Slots.empty() ? B.getInt64(0)
                    : B.CreatePtrToInt(createTable(M, getLayout(M, Slots, Size),
                                                   "asan.frame"),
                                       B.getInt64Ty());
  auto *Frame = new AllocaInst(ArrayType::get(B.getInt8Ty(), Size),
                               amdgpu::Private, nullptr, Alignment,
                               "asan.frame", F.getEntryBlock().begin());
  auto At = [&](uint64_t Offset) {
    return B.CreateInBoundsPtrAdd(Frame, B.getInt32(Offset));
  };
  Value *Address = createFrameRecord(B, Frame, Parent, ReturnAddress, Layout);

  for (const PlacedVariable &Slot : Slots) {
    Slot.Object->replaceAllUsesWith(At(Slot.Offset));
    cast<AllocaInst>(Slot.Object)->eraseFromParent();
  }
  // The end of one variable's life must not be taken for the whole frame's.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.isLifetimeStartOrEnd() &&
        cast<CallBase>(I).arg_end()[-1]->stripInBoundsOffsets() == Frame)
      I.eraseFromParent();
  return Address;
}

/// Makes \p F report, and return at once, if too little stack is left.
static void checkStackDepth(Function &F) {
  ++NumDepthChecks;
  Instruction *Start = &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> B(Start);
  // Anywhere in the frame will do. LLVM 19's stacksave is wrong on GFX11.
  Value *Top = B.CreateAlloca(B.getInt8Ty());
  Value *Limit = amdgpu::createImplicitArgumentLoad(
      B, B.getInt32Ty(),
      abi::Launch::Offset + offsetof(abi::Launch, StackLimit));
  Instruction *End = SplitBlockAndInsertIfThen(
      B.CreateICmpUGT(B.CreatePtrToInt(Top, B.getInt32Ty()), Limit), Start,
      /*Unreachable=*/true,
      MDBuilder(F.getContext()).createUnlikelyBranchWeights());

  B.SetInsertPoint(End);
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(F.getContext(), Scope->getLine(), 0, Scope));
  Value *Address = amdgpu::createFlatAddress(B, Top);
  // LLVM finds that endless recursion never returns, and leaves its callers no
  // code to return to.
  if (F.doesNotReturn())
    return createFatalCall(B, abi::Fault::StackOverflow, Address);
  createReportCall(B, abi::Fault::StackOverflow, {}, Address, B.getInt64(1),
                   B.getInt64(0), 0, B.getInt64(0));
  Type *Result = F.getReturnType();
  B.CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
  End->eraseFromParent();
}

/// Otherwise the code generator knows every kernel's need, and it is met.
static bool hasUnboundedStack(Module &M) {
  return !findRecursiveFunctions(M).empty() || hasIndirectCall(M);
}

/// Generous, since spills are not known until code is generated.
static uint64_t estimateFrameSize(const Function &F) {
  uint64_t Size = std::min<uint64_t>(1024 + 4 * F.getInstructionCount(), 8192);
  for (const Instruction &I : F.getEntryBlock())
    Size += sizeOfVariable(I).value_or(0);
  return Size;
}

namespace {
/// A function's calls, found while it is still plain which take the chain.
struct Calls {
  SmallVector<CallInst *> Chained;
  SmallVector<CallBase *> Hooks;
};
} // namespace

static void chain(Function &F, ArrayRef<AllocaInst *> Variables,
                  const Calls &C) {
  if (Variables.empty() && C.Chained.empty() && C.Hooks.empty())
    return;

  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
  bool IsKernel = amdgpu::isKernel(F);
  Value *Frame = takesChain(F)
                     ? F.getArg(F.arg_size() - 1)
                     : static_cast<Value *>(B.getInt32(abi::Frame::None));
  Value *Caller =
      IsKernel ? B.getInt64(0)
               : B.CreatePtrToInt(B.CreateIntrinsic(Intrinsic::returnaddress,
                                                    {}, B.getInt32(0)),
                                  B.getInt64Ty());
  if (!Variables.empty() || (!IsKernel && !C.Chained.empty())) {
    Frame = createFrame(B, F, Variables, Frame, Caller);
    Caller = B.getInt64(0);
  }
  SmallVector<Use *> Passed;
  for (CallBase *Call : C.Hooks) {
    setCallStack(*Call, Frame, Caller);
    Passed.push_back(Call->arg_end() - 2);
  }
  for (CallInst *Call : C.Chained)
    Passed.push_back(addChainArgument(*Call, Frame)->arg_end() - 1);
  chainDynamicAllocas(F, Frame, Passed);
}

PreservedAnalyses ChainFramesPass::run(Module &M, ModuleAnalysisManager &) {
  bool ChecksDepth = hasUnboundedStack(M);
  for (Function &F : make_early_inc_range(M))
    if (takesChain(F))
      addChainParameter(F);

  uint64_t LargestFrame = 0;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    bool IsKernel = amdgpu::isKernel(F);
    SmallVector<AllocaInst *> Variables = escapingVariablesOf(F);
    if (ChecksDepth && !IsKernel && isInstrumented(F))
      checkStackDepth(F);

    Calls C;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && isHookCall(*Call))
        C.Hooks.push_back(Call);
      else if (Call && passesChain(*Call))
        C.Chained.push_back(cast<CallInst>(Call));
    }
    chain(F, Variables, C);
    if (!IsKernel)
      LargestFrame = std::max(LargestFrame, estimateFrameSize(F));
  }

  // The frame of a function that passes, that of its callee, and the hook's,
  // which is large without optimization.
  for (Function &F : M)
    if (ChecksDepth && amdgpu::isKernel(F))
      F.addFnAttr(StackReserveAttribute, utostr(2 * LargestFrame + 8192));
  return PreservedAnalyses::none();
}
