//===- HookCalls.cpp - Calls to the hooks of Hooks.h ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HookCalls.h"
#include "omptarget-asan/Data.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Print.h"
#include "omptarget-asan/Races.h"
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

Value *omptarget_asan::createObserverCall(IRBuilderBase &B, StringRef Name,
                                          Type *Result,
                                          ArrayRef<Value *> Args) {
  CallInst *Call =
      createHookCall(B, Name, Result, SmallVector<Value *, 9>(Args));
  leavesProgramMemory(*Call);
  return Call;
}

static constexpr StringLiteral FewObjectsMark = "omptarget-asan-few-objects";

VerdictValues omptarget_asan::createCheckCall(IRBuilderBase &B, Value *Address,
                                              Value *Size,
                                              abi::AccessInfo Access,
                                              bool HasFewObjects) {
  CallInst *Call = createHookCall(
      B, abi::hook::Check,
      FixedVectorType::get(B.getInt64Ty(), abi::NumVerdictFields),
      {Address, B.getInt32(Access.Bits), B.getInt32(abi::ReachesAll),
       B.CreateTrunc(Size, B.getInt32Ty()),
       B.CreateTrunc(B.CreateLShr(Size, 32), B.getInt32Ty())});
  leavesProgramMemory(*Call);
  if (HasFewObjects)
    Call->addFnAttr(Attribute::get(B.getContext(), FewObjectsMark));
  return {B.CreateExtractElement(Call, abi::VerdictAddress),
          B.CreateExtractElement(Call, abi::VerdictSafeBegin),
          B.CreateExtractElement(Call, abi::VerdictSafeEnd)};
}

static constexpr unsigned AccessOperand = 1, ReachOperand = 2;

abi::AccessInfo omptarget_asan::accessOfCheck(const CallInst &Check) {
  return {uint32_t(
      cast<ConstantInt>(Check.getArgOperand(AccessOperand))->getZExtValue())};
}

bool omptarget_asan::hasFewObjects(const CallInst &Check) {
  return Check.hasFnAttr(FewObjectsMark);
}

void omptarget_asan::reviseCheck(CallInst &Check, abi::AccessInfo Access,
                                 uint32_t Reach) {
  IRBuilder<> B(&Check);
  Check.setArgOperand(AccessOperand, B.getInt32(Access.Bits));
  Check.setArgOperand(ReachOperand, B.getInt32(Reach));
}

void omptarget_asan::createReportCall(IRBuilderBase &B, abi::Fault Kind,
                                      abi::AccessInfo Access, Value *Offset,
                                      Value *Size, Value *ObjectBegin,
                                      uint64_t ObjectSize, Value *Variable) {
  leavesProgramMemory(*createHookCall(
      B, abi::hook::Report, B.getVoidTy(),
      {B.getInt32(uint32_t(Kind)), B.getInt32(Access.Bits), Offset, Size,
       ObjectBegin, B.getInt64(ObjectSize), Variable}));
}

void omptarget_asan::createFatalCall(IRBuilderBase &B, abi::Fault Kind,
                                     Value *Address) {
  createHookCall(B, abi::hook::Fatal, B.getVoidTy(),
                 {B.getInt32(uint32_t(Kind)), Address});
}

Value *omptarget_asan::createAllocateCall(IRBuilderBase &B, Value *Size,
                                          Value *Variable) {
  return createHookCall(B, abi::hook::Allocate, B.getPtrTy(),
                        {B.CreateZExt(Size, B.getInt64Ty()), Variable});
}

bool omptarget_asan::isAllocateCall(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == abi::hook::Allocate;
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

void omptarget_asan::makeOpaque(Function &F) {
  F.deleteBody();
  F.setAttributes({});
  for (Attribute::AttrKind Kind : {Attribute::NoCallback, Attribute::NoSync,
                                   Attribute::NoUnwind, Attribute::WillReturn})
    F.addFnAttr(Kind);
  F.addFnAttr("llvm.assume", "omp_no_openmp");
}

SmallVector<Function *> omptarget_asan::findLinkedHooks(Module &M) {
  SmallVector<Function *> Hooks;
  for (Function &F : M)
    if (F.getName().starts_with(abi::hook::Prefix) && F.hasLocalLinkage() &&
        !F.use_empty() && !F.hasAddressTaken())
      Hooks.push_back(&F);
  return Hooks;
}

bool omptarget_asan::isHookCall(const CallBase &Call) {
  return is_contained<StringRef>(
      {abi::hook::Check, abi::hook::ScalarCheck, abi::hook::Report,
       abi::hook::Fatal, abi::hook::Allocate, abi::hook::Free,
       abi::hook::CheckedPrint, abi::data::hook::Read, abi::data::hook::Write,
       abi::data::hook::Copy, abi::data::hook::Use, abi::races::hook::Access,
       abi::races::hook::Allocated},
      Call.getCalledOperand()->getName());
}

void omptarget_asan::setCallStack(CallBase &HookCall, Value *Frame,
                                  Value *Caller) {
  assert(isHookCall(HookCall) && "only a hook takes a call stack");
  HookCall.setArgOperand(HookCall.arg_size() - 2, Frame);
  HookCall.setArgOperand(HookCall.arg_size() - 1, Caller);
}
