//===- HostWatch.cpp - Calls of the plugin from host code -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostWatch.h"
#include "omptarget-asan/HostData.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

/// The most granules that one load tests.
static constexpr uint64_t MaxGranules = 16;

static GlobalVariable *createVariable(Module &M, Constant *Contents,
                                      const Twine &Name) {
  auto *Variable =
      new GlobalVariable(M, Contents->getType(), /*isConstant=*/false,
                         GlobalValue::PrivateLinkage, Contents, Name);
  GlobalValue::SanitizerMetadata Exemption;
  Exemption.NoAddress = true;
  Variable->setSanitizerMetadata(Exemption);
  return Variable;
}

/// Weak, since a file without target regions needs no libomptarget.
static FunctionCallee getHook(Module &M, StringRef Name, FunctionType *Ty) {
  FunctionCallee Hook = M.getOrInsertFunction(Name, Ty);
  cast<Function>(Hook.getCallee())
      ->setLinkage(GlobalValue::ExternalWeakLinkage);
  return Hook;
}

HostWatch::HostWatch(Module &M, StringRef AttachName) {
  IRBuilder<> B(M.getContext());
  Constant *Zeros = createVariable(
      M, Constant::getNullValue(ArrayType::get(B.getInt8Ty(), MaxGranules)),
      "omptarget_asan.unwatched");
  Table = createVariable(M, ConstantStruct::getAnon({Zeros, B.getInt64(0)}),
                         "omptarget_asan.watch");

  Function *Constructor = createSanitizerCtor(M, "omptarget_asan.attach");
  B.SetInsertPoint(Constructor->front().getTerminator());
  FunctionCallee Attach = getHook(
      M, AttachName, FunctionType::get(B.getVoidTy(), B.getPtrTy(), false));
  enterIf(B, B.CreateIsNotNull(Attach.getCallee()));
  B.CreateCall(Attach, Table);
  // Just after ASan's own, and before the program's.
  appendToGlobalCtors(M, Constructor, /*Priority=*/2);
}

Value *HostWatch::loadField(IRBuilderBase &B, size_t Offset) const {
  LoadInst *Load =
      B.CreateLoad(B.getInt64Ty(), B.CreatePtrAdd(Table, B.getInt64(Offset)));
  Load->setNoSanitizeMetadata();
  return Load;
}

Value *HostWatch::createIsAttached(IRBuilderBase &B) const {
  return B.CreateIsNotNull(loadField(B, offsetof(WatchTable, Mask)));
}

Value *HostWatch::createIsWatched(IRBuilderBase &B, Value *Pointer, Value *Size,
                                  Align Alignment, uint8_t Bits) const {
  constexpr uint64_t Granule = 1 << GranuleShift;
  auto *Bytes = dyn_cast<ConstantInt>(Size);
  uint64_t Slack = Granule - std::min(Alignment.value(), Granule);
  if (!Bytes || Bytes->isZero() ||
      Bytes->getValue().ugt(MaxGranules * Granule - Slack))
    return createIsAttached(B);

  unsigned Count =
      PowerOf2Ceil(divideCeil(Bytes->getZExtValue() + Slack, Granule));
  Value *Index = B.CreateAnd(
      B.CreateLShr(B.CreatePtrToInt(Pointer, B.getInt64Ty()), GranuleShift),
      loadField(B, offsetof(WatchTable, Mask)));
  Value *Place = B.CreateIntToPtr(
      B.CreateAdd(loadField(B, offsetof(WatchTable, Base)), Index),
      B.getPtrTy());
  LoadInst *Found = B.CreateAlignedLoad(B.getIntNTy(Count * 8), Place, Align());
  Found->setNoSanitizeMetadata();
  return B.CreateIsNotNull(
      B.CreateAnd(Found, APInt::getSplat(Count * 8, APInt(8, Bits))));
}

void HostWatch::enterIf(IRBuilderBase &B, Value *Condition) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      Condition, B.GetInsertPoint(), /*Unreachable=*/false,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
  B.SetCurrentDebugLocation(Location);
}

Value *HostWatch::createHookCall(IRBuilderBase &B, StringRef Name, Type *Result,
                                 ArrayRef<Value *> Args) {
  SmallVector<Type *, 5> Params(
      map_range(Args, [](Value *Arg) { return Arg->getType(); }));
  CallInst *Call =
      B.CreateCall(getHook(*B.GetInsertBlock()->getModule(), Name,
                           FunctionType::get(Result, Params, false)),
                   Args);
  Call->setDoesNotThrow();
  // Its return address names the source line.
  Call->setCannotMerge();
  return Call;
}

bool data::isWatched(const Function &F) {
  return !F.isDeclarationForLinker() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}
