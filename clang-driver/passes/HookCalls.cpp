//===- HookCalls.cpp - Calls to the hooks of Hooks.h ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HookCalls.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Print.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static CallInst *createHookCall(IRBuilderBase &B, StringRef Name, Type *Result,
                                SmallVector<Value *, 9> Args) {
  Args.append({B.getInt32(abi::Frame::None), B.getInt64(0)});
  SmallVector<Type *, 9> Params(
      map_range(Args, [](Value *Arg) { return Arg->getType(); }));
  Module &M = *B.GetInsertBlock()->getModule();
  CallInst *Call = B.CreateCall(
      M.getOrInsertFunction(Name, FunctionType::get(Result, Params, false)),
      Args);
  Call->setDoesNotThrow();
  // Its return address names the source line.
  Call->setCannotMerge();
  return Call;
}

/// The program cannot see what a check writes, so its loads stay free to move.
static void leavesProgramMemory(CallInst &Call) {
  Call.setMemoryEffects(MemoryEffects::readOnly() |
                        MemoryEffects::inaccessibleMemOnly());
  Call.addFnAttr(Attribute::WillReturn);
}

VerdictValues omptarget_asan::createCheckCall(IRBuilderBase &B, Value *Address,
                                              Value *Size,
                                              abi::AccessInfo Access) {
  CallInst *Call = createHookCall(
      B, abi::hook::Check,
      FixedVectorType::get(B.getInt64Ty(), abi::NumVerdictFields),
      {Address, Size, B.getInt32(Access.Bits), B.getInt32(abi::ReachesAll)});
  leavesProgramMemory(*Call);
  return {B.CreateExtractElement(Call, abi::VerdictAddress),
          B.CreateExtractElement(Call, abi::VerdictSafeBegin),
          B.CreateExtractElement(Call, abi::VerdictSafeEnd)};
}

void omptarget_asan::createReportCall(IRBuilderBase &B, abi::Fault Kind,
                                      abi::AccessInfo Access, Value *Address,
                                      Value *Size, Value *ObjectBegin,
                                      uint64_t ObjectSize, Value *Variable) {
  leavesProgramMemory(*createHookCall(
      B, abi::hook::Report, B.getVoidTy(),
      {B.getInt32(uint32_t(Kind)), B.getInt32(Access.Bits), Address, Size,
       ObjectBegin, B.getInt64(ObjectSize), Variable}));
}

Value *omptarget_asan::createAllocateCall(IRBuilderBase &B, Value *Size,
                                          Value *Variable) {
  return createHookCall(B, abi::hook::Allocate, B.getPtrTy(),
                        {B.CreateZExt(Size, B.getInt64Ty()), Variable});
}

void omptarget_asan::createFreeCall(IRBuilderBase &B, Value *Pointer) {
  createHookCall(B, abi::hook::Free, B.getVoidTy(),
                 {B.CreatePtrToInt(Pointer, B.getInt64Ty())});
}

Value *omptarget_asan::createPrintCall(IRBuilderBase &B, Value *Format,
                                       Value *Arguments, Value *Size) {
  return createHookCall(B, abi::hook::CheckedPrint, B.getInt32Ty(),
                        {Format, Arguments, Size});
}

static bool hasVariables(const Module &M) {
  return any_of(M.globals(),
                [](const GlobalVariable &Global) {
                  return Global.getAddressSpace() == amdgpu::LDS;
                }) ||
         any_of(M, [](const Function &F) {
           return any_of(instructions(F), IsaPred<AllocaInst>);
         });
}

static bool mayFree(const Function &F,
                    SmallPtrSetImpl<const Function *> &Seen) {
  if (F.isDeclaration())
    return F.getName() == abi::hook::Free;
  return Seen.insert(&F).second &&
         any_of(instructions(F), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           return Call && !Call->isInlineAsm() &&
                  (!Call->getCalledFunction() ||
                   mayFree(*Call->getCalledFunction(), Seen));
         });
}

void omptarget_asan::narrowReach(Module &M) {
  constexpr unsigned AccessOperand = 2, ReachOperand = 3;
  Function *Check = M.getFunction(abi::hook::Check);
  if (!Check)
    return;
  uint32_t Reach =
      M.getFunction(abi::hook::Allocate) ? uint32_t(abi::ReachesHeap) : 0;
  bool HasVariables = hasVariables(M);
  for (User *Call : Check->users()) {
    abi::AccessInfo Access = {uint32_t(
        cast<ConstantInt>(Call->getOperand(AccessOperand))->getZExtValue())};
    if (Access.type() == abi::AccessInfo::Call)
      Reach |= abi::ReachesCode;
    else if (HasVariables && !Access.argument())
      Reach |= abi::ReachesVariables;
  }

  SmallPtrSet<const Function *, 8> NeverFreeing;
  for (const Function &F : M) {
    SmallPtrSet<const Function *, 8> Seen;
    if ((Reach & abi::ReachesHeap) && amdgpu::isKernel(F) &&
        optimizesChecksOf(F) && !mayFree(F, Seen))
      NeverFreeing.insert(&F);
  }
  IRBuilder<> B(M.getContext());
  for (User *Call : Check->users()) {
    Call->setOperand(ReachOperand, B.getInt32(Reach));
    if (NeverFreeing.contains(cast<Instruction>(Call)->getFunction()))
      Call->setOperand(
          AccessOperand,
          B.CreateOr(Call->getOperand(AccessOperand), abi::NeverFrees));
  }
}

void omptarget_asan::makeOpaque(Function &F) {
  F.deleteBody();
  F.setAttributes({});
  for (Attribute::AttrKind Kind : {Attribute::NoCallback, Attribute::NoSync,
                                   Attribute::NoUnwind, Attribute::WillReturn})
    F.addFnAttr(Kind);
  F.addFnAttr("llvm.assume", "omp_no_openmp");
}

bool omptarget_asan::isHookCall(const CallBase &Call) {
  return is_contained<StringRef>({abi::hook::Check, abi::hook::Report,
                                  abi::hook::Allocate, abi::hook::Free,
                                  abi::hook::CheckedPrint},
                                 Call.getCalledOperand()->getName());
}

void omptarget_asan::setCallStack(CallBase &HookCall, Value *Frame,
                                  Value *Caller) {
  HookCall.setArgOperand(HookCall.arg_size() - 2, Frame);
  HookCall.setArgOperand(HookCall.arg_size() - 1, Caller);
}
