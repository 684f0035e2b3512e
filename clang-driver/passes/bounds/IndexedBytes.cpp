//===- IndexedBytes.cpp - Addresses that have a window --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexedBytes.h"
#include "AMDGPU.h"
#include "Fields.h"
#include "LinearAddress.h"

using namespace llvm;
using namespace omptarget_asan;

std::optional<IndexedBytes> IndexedBytes::match(Value *Pointer, int64_t Begin,
                                                int64_t End) {
  auto *Place = dyn_cast<Instruction>(Pointer);
  auto *Arg = dyn_cast<Argument>(Pointer);
  Function *F = Place ? Place->getFunction() : Arg ? Arg->getParent() : nullptr;
  if (!F || !amdgpu::isKernel(*F))
    return std::nullopt;
  // The sum of two such numbers fits 32 bits.
  constexpr unsigned Bits = 30;
  LinearAddress Address(Pointer, F->getDataLayout());
  if (Address.Offset.getBitWidth() != 64 ||
      !Address.Offset.isSignedIntN(Bits) || !isIntN(Bits, Begin) ||
      !isIntN(Bits, End) || Address.Indices.size() > 1)
    return std::nullopt;

  int64_t Offset = Address.Offset.getSExtValue();
  IndexedBytes Bytes = {Address.Base, nullptr, 0, int32_t(Offset + Begin),
                        int32_t(Offset + End)};
  if (!Bytes.argument() &&
      !Fields(*F).holding(*Bytes.Base->stripPointerCasts()))
    return std::nullopt;
  for (const auto &[Index, Scale] : Address.Indices) {
    if (Scale.isZero() || !Scale.isIntN(Bits))
      return std::nullopt;
    Bytes.Index = Index;
    Bytes.Stride = Scale.getZExtValue();
  }
  return Bytes;
}

Value *IndexedBytes::createNarrowPointer(IRBuilderBase &B) const {
  Value *Global = Base->getType()->getPointerAddressSpace() == amdgpu::Flat
                      ? B.CreateAddrSpaceCast(Base, B.getPtrTy(amdgpu::Global))
                      : Base;
  if (!Index)
    return B.CreatePtrAdd(Global, B.getInt64(Begin));
  Value *Offset = B.CreateSExtOrTrunc(Index, B.getInt32Ty());
  if (Stride != 1)
    Offset = B.CreateMul(Offset, B.getInt32(Stride));
  if (Begin)
    Offset = B.CreateAdd(Offset, B.getInt32(Begin));
  // Or InstCombine would compute it in 64 bits.
  Offset = amdgpu::createHidden(B, Offset);
  return B.CreatePtrAdd(Global, B.CreateZExt(Offset, B.getInt64Ty()));
}
