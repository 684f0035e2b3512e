//===- UnifyStdio.cpp - Sends C's output functions to one hook ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debian ships no C library for GPUs. Clang 19 itself turns its builtin printf
// into a call of the hook, and leaves the rest undefined. On 22 printf is a
// stub of the device runtime.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "Passes.h"
#include "omptarget-asan/Print.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
struct OutputFunction {
  StringLiteral Name;
  unsigned NumParameters;
  /// Which parameter is the stream; none for stdout.
  std::optional<unsigned> Stream;
  /// How it prints its other parameter. Empty if that is a format.
  StringLiteral Format;
};
} // namespace

static constexpr OutputFunction OutputFunctions[] = {
    {"printf", 1, std::nullopt, ""}, {RuntimePrintfName, 1, std::nullopt, ""},
    {"fprintf", 2, 0, ""},           {"puts", 1, std::nullopt, "%s\n"},
    {"fputs", 2, 1, "%s"},           {"putchar", 1, std::nullopt, "%c"},
    {"fputc", 2, 1, "%c"},           {"putc", 2, 1, "%c"}};

/// On the device, a stream is the number of its file descriptor.
static Constant *streamOf(LLVMContext &Context, unsigned Descriptor) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(Context), Descriptor),
      PointerType::get(Context, amdgpu::Flat));
}

static void defineStream(Module &M, StringRef Name, unsigned Descriptor) {
  GlobalVariable *Variable = M.getNamedGlobal(Name);
  Constant *Stream = streamOf(M.getContext(), Descriptor);
  if (!Variable || !Variable->isDeclaration() ||
      Variable->getValueType() != Stream->getType())
    return;
  Variable->setInitializer(Stream);
  Variable->setLinkage(GlobalValue::InternalLinkage);
}

/// Lays \p Values out as abi::FormatParser expects them. Returns their address
/// and size.
static std::pair<Value *, uint32_t> pack(IRBuilderBase &B,
                                         ArrayRef<Value *> Values) {
  if (Values.empty())
    return {ConstantPointerNull::get(B.getPtrTy()), 0};
  auto *Ty = StructType::get(
      B.getContext(),
      to_vector(map_range(Values, [](Value *V) { return V->getType(); })));
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Packed = IRBuilder<>(&Entry, Entry.begin())
                      .CreateAlloca(Ty, nullptr, "printf.arguments");
  for (auto [Index, V] : enumerate(Values))
    B.CreateStore(V, B.CreateStructGEP(Ty, Packed, Index));
  return {B.CreateAddrSpaceCast(Packed, B.getPtrTy()),
          Entry.getDataLayout().getTypeAllocSize(Ty)};
}

static void replace(CallInst &Call, const OutputFunction &Output) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Operands(Call.args());
  Value *Flags = B.getInt32(0);
  if (Output.Stream) {
    Flags = B.CreateSelect(
        B.CreateICmpEQ(Operands[*Output.Stream], streamOf(B.getContext(), 1)),
        Flags, B.getInt32(abi::ToStandardError));
    Operands.erase(Operands.begin() + *Output.Stream);
  }
  if (!Output.Format.empty())
    Operands.insert(
        Operands.begin(),
        B.CreateAddrSpaceCast(
            B.CreateGlobalString(Output.Format, "", amdgpu::Constant),
            B.getPtrTy()));

  auto [Arguments, Size] = pack(B, ArrayRef(Operands).drop_front());
  FunctionCallee Print = Call.getModule()->getOrInsertFunction(
      abi::hook::Print, B.getInt32Ty(), B.getPtrTy(), B.getPtrTy(),
      B.getInt32Ty());
  CallInst *Hook = B.CreateCall(
      Print, {Operands[0], Arguments, B.CreateOr(Flags, B.getInt32(Size))});
  if (Output.Name == RuntimePrintfName)
    Hook->addFnAttr(Attribute::get(B.getContext(), RuntimeMessageMark));
  Value *Result = Hook;
  // The character, or EOF.
  if (Output.Format == "%c" && !Call.use_empty())
    Result = B.CreateOr(Result, B.CreateAnd(Operands[1], 0xff));
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

/// The calls of the C library's function \p Name. A program may have its own.
static SmallVector<CallInst *> libraryCallsOf(Module &M, StringRef Name,
                                              unsigned NumParameters) {
  Function *F = M.getFunction(Name);
  if (!F || !(F->isDeclaration() || isLibCStub(*F)) ||
      F->arg_size() != NumParameters || !F->getReturnType()->isIntegerTy(32))
    return {};
  return directCallsOf(F);
}

PreservedAnalyses UnifyStdioPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isOpenMPDeviceCode(M))
    return PreservedAnalyses::all();
  for (const OutputFunction &Output : OutputFunctions)
    for (CallInst *Call : libraryCallsOf(M, Output.Name, Output.NumParameters))
      replace(*Call, Output);
  // Nothing is held back on the device.
  for (CallInst *Call : libraryCallsOf(M, "fflush", 1)) {
    Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
  }
  defineStream(M, "stdout", 1);
  defineStream(M, "stderr", 2);
  return PreservedAnalyses::none();
}
