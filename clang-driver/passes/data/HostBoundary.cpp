//===- HostBoundary.cpp - Where host code meets unchecked code ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostBoundary.h"
#include "DataPasses.h"
#include "fortran/FortranPasses.h"
#include "fortran/RuntimeArrays.h"
#include "omptarget-asan/HostData.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

namespace {
/// A function of the C library that is told the size of a buffer.
struct SizedBuffer {
  StringLiteral Function;
  bool IsWritten;
  unsigned Pointer;
  /// The size is the product of the arguments from the first to the last.
  unsigned FirstFactor, LastFactor;
};
} // namespace

static constexpr SizedBuffer SizedBuffers[] = {
    {"bcmp", false, 0, 2, 2},
    {"bcmp", false, 1, 2, 2},
    {"fread", true, 0, 1, 2},
    {"fwrite", false, 0, 1, 2},
    {"memcmp", false, 0, 2, 2},
    {"memcmp", false, 1, 2, 2},
    {"memcpy", true, 0, 2, 2},
    {"memcpy", false, 1, 2, 2},
    {"memmove", true, 0, 2, 2},
    {"memmove", false, 1, 2, 2},
    {"memset", true, 0, 2, 2},
    {"munmap", true, 0, 1, 1},
    {"pread", true, 1, 2, 2},
    {"pwrite", false, 1, 2, 2},
    {"read", true, 1, 2, 2},
    {"recv", true, 1, 2, 2},
    {"send", false, 1, 2, 2},
    {"write", false, 1, 2, 2},
    // std::ostream::write and std::istream::read.
    {"_ZNSo5writeEPKcl", false, 1, 2, 2},
    {"_ZNSi4readEPcl", true, 1, 2, 2}};

/// These only pass the program's pointers on, or tell the plugin themselves.
static bool isRuntime(StringRef Name) {
  return any_of(std::array{"__kmpc_", "__tgt_", "omp_", "llvm_omp_", "__asan_",
                           "__sanitizer_", "__omptarget_asan_", "__cxa_",
                           "pthread_", "_ZNSt6thread"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

static bool isInStd(StringRef Name) {
  return Name.consume_front("_Z") && Name.ltrim("NK").starts_with("S");
}

static bool watchSizedBuffers(CallBase &Call, const HostWatch &Watch) {
  bool IsKnown = false;
  for (const SizedBuffer &Buffer : SizedBuffers) {
    if (Call.getCalledOperand()->getName() != Buffer.Function ||
        Call.arg_size() <= Buffer.LastFactor ||
        !Call.getArgOperand(Buffer.Pointer)->getType()->isPointerTy())
      continue;
    auto Factors = make_range(Call.arg_begin() + Buffer.FirstFactor,
                              Call.arg_begin() + Buffer.LastFactor + 1);
    if (any_of(Factors,
               [](Value *V) { return !V->getType()->isIntegerTy(64); }))
      continue;
    IsKnown = true;
    if (!Buffer.IsWritten && !checksReads(*Call.getCaller()))
      continue;
    IRBuilder<> B(&Call);
    HostWatch::enterIf(B, Watch.createIsAttached(B));
    Value *Pointer = Call.getArgOperand(Buffer.Pointer), *Size = B.getInt64(1);
    for (Value *Factor : Factors)
      Size = B.CreateMul(Size, Factor);
    if (Buffer.IsWritten)
      HostWatch::createHookCall(B, callback::Expose, B.getVoidTy(),
                                {Pointer, Size, B.getInt32(0)});
    else
      HostWatch::createHookCall(B, callback::Read, B.getInt64Ty(),
                                {Pointer, Size, B.getInt32(0)});
  }
  return IsKnown;
}

static bool watchFortranArrays(CallBase &Call, const HostWatch &Watch) {
  SmallVector<fortran::RuntimeArray, 3> Arrays = fortran::arraysUsedBy(Call);
  if (Arrays.empty())
    return false;
  IRBuilder<> B(&Call);
  HostWatch::enterIf(B, Watch.createIsAttached(B));
  for (auto [Descriptor, Use] : Arrays)
    if (Use == abi::ArrayUse::Write || checksReads(*Call.getCaller()))
      HostWatch::createHookCall(B, abi::fortran_hook::UseArray, B.getVoidTy(),
                                {Descriptor, B.getInt32(uint32_t(Use))});
  return true;
}

static bool mayWriteThrough(const CallBase &Call, unsigned Number) {
  const Value *Pointer = Call.getArgOperand(Number);
  if (Pointer->getType() != PointerType::getUnqual(Call.getContext()))
    return false;
  const Value *Object = getUnderlyingObject(Pointer);
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  bool IsPrinted = Number >= Call.getFunctionType()->getNumParams() &&
                   Call.getCalledOperand()->getName().contains("printf");
  return !isa<ConstantData, Function>(Object) && !IsPrinted &&
         !(Global && Global->isConstant()) &&
         (Call.isByValArgument(Number) || !Call.onlyReadsMemory(Number));
}

static Value *createIsUnchecked(IRBuilderBase &B, Value *Callee) {
  // The page before a function may not be there.
  constexpr int64_t PageSize = 4096, Size = sizeof(FunctionSignature);
  Value *HasRoom = B.CreateICmpUGE(
      B.CreateAnd(B.CreatePtrToInt(Callee, B.getInt64Ty()), PageSize - 1),
      B.getInt64(Size));
  LoadInst *Found = B.CreateAlignedLoad(
      B.getInt64Ty(),
      B.CreatePtrAdd(Callee,
                     B.CreateSelect(HasRoom, B.getInt64(-Size), B.getInt64(0))),
      Align());
  Found->setNoSanitizeMetadata();
  return B.CreateICmpNE(Found, B.getInt64(FunctionSignature));
}

void data::watchCall(CallBase &Call, const HostWatch &Watch,
                     const TargetLibraryInfo &Library) {
  Function *Callee = Call.getCalledFunction();
  // The linker may take another file's copy of an inline function.
  if (Call.isInlineAsm() || isa<IntrinsicInst>(Call) ||
      (Callee && (isRuntime(Callee->getName()) ||
                  (Callee->hasExactDefinition() && isWatched(*Callee)))) ||
      getFreedOperand(&Call, &Library) || watchFortranArrays(Call, Watch))
    return;
  LibFunc Known;
  bool IsLibrary =
      Callee && Callee->isDeclaration() && Library.getLibFunc(*Callee, Known);
  if (IsLibrary)
    inferNonMandatoryLibFuncAttrs(*Callee, Library);
  IsLibrary |=
      Callee && Callee->isDeclaration() &&
      (isInStd(Callee->getName()) || fortran::isRuntimeName(Callee->getName()));
  if ((Callee && Callee->isDeclaration() && watchSizedBuffers(Call, Watch)) ||
      Call.onlyReadsMemory())
    return;

  SmallVector<Value *, 4> Pointers;
  for (unsigned Number = 0; Number < Call.arg_size(); ++Number)
    if (mayWriteThrough(Call, Number))
      Pointers.push_back(Call.getArgOperand(Number));
  if (Pointers.empty())
    return;
  IRBuilder<> B(&Call);
  uint32_t Flags = IsLibrary ? 0 : uint32_t(MayBeKept);
  Value *IsNeeded = Watch.createIsAttached(B);
  if (!IsLibrary)
    IsNeeded =
        B.CreateAnd(IsNeeded, createIsUnchecked(B, Call.getCalledOperand()));
  if (auto *Plain = dyn_cast<CallInst>(&Call);
      !IsLibrary && Plain && !Plain->isMustTailCall()) {
    IRBuilder<> After(Call.getNextNode());
    HostWatch::enterIf(After, IsNeeded);
    HostWatch::createHookCall(After, callback::Return, B.getVoidTy(), {});
    Flags |= TellsReturn;
  }
  HostWatch::enterIf(B, IsNeeded);
  for (Value *Pointer : Pointers)
    HostWatch::createHookCall(
        B, callback::Expose, B.getVoidTy(),
        {Pointer, B.getInt64(UnknownSize), B.getInt32(Flags)});
}

void data::watchEntry(Function &F, const HostWatch &Watch) {
  IRBuilder<> B(&*F.front().getFirstNonPHIOrDbgOrAlloca());
  // Twice, which keeps the function aligned.
  if (!F.hasPrefixData())
    F.setPrefixData(ConstantDataArray::get(
        F.getContext(), ArrayRef{FunctionSignature, FunctionSignature}));
  if ((F.hasLocalLinkage() && !F.hasAddressTaken()) ||
      F.getName().contains(".omp"))
    return;
  HostWatch::enterIf(B, Watch.createIsAttached(B));
  HostWatch::createHookCall(
      B, callback::Enter, B.getVoidTy(),
      B.CreateIntrinsic(Intrinsic::returnaddress, {}, B.getInt32(0)));
}
