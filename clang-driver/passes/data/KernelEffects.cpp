//===- KernelEffects.cpp - Tells what each kernel reads and writes --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The plugin compares only the buffers that a kernel may reach, and looks for
// the device's writes only in those that it may write.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DevicePlan.h"
#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "LLVMVersion.h"
#include "Tables.h"
#include "omptarget-asan/Data.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace abi::data;

static bool lacksFill(const Value &V) {
  const auto *Number = dyn_cast<Constant>(&V);
  if (!Number || !isa<ConstantInt, ConstantFP>(Number))
    return Number && Number->isNullValue();
  APInt Bits = isa<ConstantFP>(Number)
                   ? cast<ConstantFP>(Number)->getValue().bitcastToAPInt()
                   : Number->getUniqueInteger();
  for (unsigned At = 0; At + 8 <= Bits.getBitWidth(); At += 8)
    if (Bits.extractBitsAsZExtValue(8, At) == FillByte)
      return false;
  return true;
}

static uint8_t effectOf(const Access &A) {
  if (A.Kind == Access::Read)
    return Reads;
  if (data::marksEveryByte(*A.instruction().getFunction()))
    return WritesBytes | (A.Kind == Access::ReadWrite ? Reads | Updates : 0);
  if (A.Kind == Access::ReadWrite)
    return Reads | Updates | WritesWords;
  const auto *Store = dyn_cast<StoreInst>(&A.instruction());
  bool MarksEveryByte = Store ? (A.ElementSize && A.ElementSize < WordSize) ||
                                    lacksFill(*Store->getValueOperand())
                              : isa<MemSetInst>(A.instruction());
  return MarksEveryByte ? WritesBytes : WritesWords;
}

namespace {

struct Effects {
  explicit Effects(const Function &Kernel) : OnArguments(Kernel.arg_size()) {}

  void add(const Access &A, const SmallPtrSetImpl<const Function *> &Reached);

  SmallVector<uint8_t> OnArguments;
  uint8_t OnGlobals = 0;
  uint8_t OnAnything = 0;
};

} // namespace

void Effects::add(const Access &A,
                  const SmallPtrSetImpl<const Function *> &Reached) {
  visitRoots(*A.Pointer->get(), Reached, [&](const Value &Root) {
    const auto *Parameter = dyn_cast<Argument>(&Root);
    if (is_contained({amdgpu::LDS, amdgpu::Private, amdgpu::Constant},
                     Root.getType()->getPointerAddressSpace()) ||
        isa<ConstantData>(Root) || isRuntimeState(&Root) ||
        isAllocateCall(Root))
      return false;
    if (const auto *Global = dyn_cast<GlobalVariable>(&Root))
      OnGlobals |= Global->isConstant() ? 0 : effectOf(A);
    else if (Parameter && amdgpu::isKernel(*Parameter->getParent()))
      OnArguments[Parameter->getArgNo()] |= effectOf(A);
    else if (Parameter && !Parameter->getParent()->hasAddressTaken())
      return true;
    else
      OnAnything |= effectOf(A);
    return false;
  });
}

void data::describeKernels(Module &M) {
  DenseMap<const Function *, SmallVector<Access>> AccessesOf;
  for (Function &F : M)
    AccessesOf[&F] = collectAccesses(F);

  CallGraph Graph(M);
  for (Function &Kernel : M) {
    if (!amdgpu::isKernel(Kernel))
      continue;
    Effects Found(Kernel);
    SmallPtrSet<const Function *, 16> Reached =
        findReachableFunctions(Graph, Kernel);
    for (const Function *F : Reached)
      for (const Access &A : AccessesOf[F])
        if (A.Kind != Access::Call && !A.isExempt())
          Found.add(A, Reached);

    for (const Argument &Parameter : Kernel.args())
      if (Parameter.getType()->isPointerTy() && mayBeCaptured(&Parameter))
        Found.OnArguments[Parameter.getArgNo()] |= Found.OnAnything;

    IRBuilder<> B(M.getContext());
    exportTable(
        M,
        ConstantStruct::getAnon(
            {B.getInt16(Kernel.arg_size()), B.getInt8(Found.OnGlobals),
             B.getInt8(Found.OnAnything),
             ConstantDataArray::get(M.getContext(), Found.OnArguments)}),
        Kernel.getName() + KernelEffects::Suffix);
  }
}
