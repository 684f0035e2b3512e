//===- PadGlobals.cpp - Redzones for global variables ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PadGlobals.h"
#include "AMDGPU.h"
#include "Labels.h"
#include "Redzones.h"
#include "Tables.h"
#include "Variables.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static bool canPad(const GlobalVariable &Global) {
  return hasLabel(Global) && Global.getAddressSpace() != amdgpu::LDS &&
         !Global.hasSection() && !Global.hasCommonLinkage() &&
         sizeOfVariable(Global).value_or(0);
}

/// Moves \p Global between redzones and returns its abi::ImageInfo::Global. An
/// alias takes its name, so the symbol keeps the size that libomptarget
/// expects.
static Constant *pad(GlobalVariable &Global) {
  Module &M = *Global.getParent();
  IRBuilder<> B(M.getContext());
  uint64_t Size = *sizeOfVariable(Global);
  Align Alignment =
      std::max(M.getDataLayout().getPreferredAlign(&Global), Align(32));
  uint64_t Redzone =
      alignTo(std::max(2 * narrowRedzoneFor(Size), Size / 128), Alignment);
  auto Zeros = [&](uint64_t Count) {
    return Constant::getNullValue(ArrayType::get(B.getInt8Ty(), Count));
  };

  Constant *Initializer = Global.getInitializer();
  if (isa<UndefValue>(Initializer))
    Initializer = Constant::getNullValue(Global.getValueType());
  Constant *Contents = ConstantStruct::getAnon(
      {Zeros(Redzone), Initializer, Zeros(alignTo(Size + Redzone, 32) - Size)},
      /*Packed=*/true);
  auto *Padded = new GlobalVariable(
      M, Contents->getType(), Global.isConstant(), GlobalValue::PrivateLinkage,
      Contents, Global.getName() + ".padded", &Global,
      GlobalValue::NotThreadLocal, Global.getAddressSpace(),
      Global.isExternallyInitialized());
  Padded->setAlignment(Alignment);
  Padded->copyMetadata(&Global, Redzone);

  Constant *Address = ConstantExpr::getInBoundsGetElementPtr(
      B.getInt8Ty(), Padded, B.getInt64(Redzone));
  Constant *Variable = getVariableRecord(M, Global);
  GlobalAlias *Alias =
      GlobalAlias::create(Global.getValueType(), Global.getAddressSpace(),
                          Global.getLinkage(), "", Address, &M);
  Alias->setVisibility(Global.getVisibility());
  Alias->takeName(&Global);
  Global.replaceAllUsesWith(Alias);
  Global.eraseFromParent();

  return ConstantStruct::getAnon(
      {ConstantExpr::getPtrToInt(Address, B.getInt64Ty()), B.getInt64(Size),
       B.getInt64(Redzone), Variable});
}

SmallVector<Constant *> omptarget_asan::padGlobals(Module &M) {
  SmallVector<GlobalVariable *> Globals;
  copy_if(make_pointer_range(M.globals()), std::back_inserter(Globals),
          [](const GlobalVariable *Global) { return canPad(*Global); });
  return map_to_vector(Globals,
                       [](GlobalVariable *Global) { return pad(*Global); });
}
