//===- Labels.cpp - The source's variables, in the IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Labels.h"
#include "AMDGPU.h"
#include "LLVMVersion.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace omptarget_asan;

/// !{i32 kind, !"name", !"file", i32 line}
static constexpr StringLiteral LabelName = "omptarget_asan.variable";

static MDNode *labelOf(const Value &Object) {
  if (const auto *I = dyn_cast<Instruction>(&Object))
    return I->getMetadata(LabelName);
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object))
    return Global->getMetadata(LabelName);
  return nullptr;
}

void omptarget_asan::setLabel(Value &Object, const SourceVariable &Variable) {
  LLVMContext &Context = Object.getContext();
  auto Number = [&](uint32_t N) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), N));
  };
  MDNode *Label = MDNode::get(Context, {Number(uint32_t(Variable.Kind)),
                                        MDString::get(Context, Variable.Name),
                                        MDString::get(Context, Variable.File),
                                        Number(Variable.Line)});
  if (auto *I = dyn_cast<Instruction>(&Object))
    I->setMetadata(LabelName, Label);
  else
    cast<GlobalVariable>(Object).setMetadata(LabelName, Label);
}

bool omptarget_asan::hasLabel(const Value &Object) { return labelOf(Object); }

static SourceVariable fromDebugInfo(abi::Storage Kind,
                                    const DIVariable &Variable) {
  return {Kind, Variable.getName().str(), Variable.getFilename().str(),
          Variable.getLine()};
}

static SourceVariable describeGlobal(const GlobalVariable &Global) {
  abi::Storage Kind = Global.getAddressSpace() == amdgpu::LDS
                          ? abi::Storage::Shared
                          : abi::Storage::Global;
  SmallVector<DIGlobalVariableExpression *, 1> Described;
  Global.getDebugInfo(Described);
  if (!Described.empty() && !Described[0]->getVariable()->getName().empty())
    return fromDebugInfo(Kind, *Described[0]->getVariable());

  StringRef Name = Global.getName();
  if (Name.starts_with(".str"))
    return {Kind, "<string literal>", "", 0};
  // Clang calls a local constant "__const.function.name".
  if (Name.starts_with("__const."))
    Name = Name.rsplit('.').second;
  Name.consume_back(".const");
  return {Kind, demangle(Name), "", 0};
}

/// Undoes the suffixes with which Clang makes a value's name unique.
static StringRef sourceNameOf(const Instruction &Object) {
  StringRef Name = Object.getName().split('.').first;
  StringRef Stem = Name.rtrim("0123456789");
  const ValueSymbolTable *Names = Object.getFunction()->getValueSymbolTable();
  return Names && Names->lookup(Stem) ? Stem : Name;
}

static SourceVariable describeLocal(Instruction &Object) {
  SmallVector<Value *, 2> Addresses = {&Object};
  copy_if(Object.users(), std::back_inserter(Addresses),
          IsaPred<AddrSpaceCastInst>);
  for (Value *Address : Addresses)
    for (DbgVariableRecord *Declare : findDVRDeclares(Address))
      return fromDebugInfo(abi::Storage::Stack, *Declare->getVariable());

  SourceVariable Variable = {abi::Storage::Stack, sourceNameOf(Object).str(),
                             "", 0};
  const DILocation *Place = Object.getDebugLoc();
  for (User *U : Object.users())
    if (auto *Call = dyn_cast<IntrinsicInst>(U))
      if (Call->getIntrinsicID() == Intrinsic::lifetime_start)
        Place = Call->getDebugLoc();
  if (Place) {
    Variable.File = Place->getFilename();
    Variable.Line = Place->getLine();
  }
  return Variable;
}

SourceVariable omptarget_asan::describeVariable(Value &Object) {
  if (MDNode *Label = labelOf(Object)) {
    auto Number = [&](unsigned I) -> uint32_t {
      return mdconst::extract<ConstantInt>(Label->getOperand(I))
          ->getZExtValue();
    };
    auto Text = [&](unsigned I) {
      return cast<MDString>(Label->getOperand(I))->getString().str();
    };
    return {abi::Storage(Number(0)), Text(1), Text(2), Number(3)};
  }
  if (auto *Global = dyn_cast<GlobalVariable>(&Object))
    return describeGlobal(*Global);
  return describeLocal(cast<Instruction>(Object));
}

void omptarget_asan::createPin(IRBuilderBase &B, Value &Object) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Pin = M.getFunction(PinName);
  if (!Pin) {
    Pin =
        Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                         Function::ExternalLinkage, PinName, M);
    // It may read and write the variable, and is harmless in every other way.
    Pin->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
    Pin->addParamAttr(0, noCaptureAttribute(M.getContext()));
    for (Attribute::AttrKind Kind :
         {Attribute::NoCallback, Attribute::NoFree, Attribute::NoMerge,
          Attribute::NoSync, Attribute::NoUnwind, Attribute::WillReturn})
      Pin->addFnAttr(Kind);
    Pin->addFnAttr("llvm.assume", "omp_no_openmp,ompx_spmd_amenable");
  }
  CallInst *Call =
      B.CreateCall(Pin, B.CreateAddrSpaceCast(&Object, B.getPtrTy()));
  Call->setMetadata(LabelName, labelOf(Object));
}
