//===- Variables.cpp - The source's variables, in the IR ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "AMDGPU.h"
#include "Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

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
    Pin->addParamAttr(0, Attribute::NoCapture);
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

PreservedAnalyses UnpinVariablesPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Pin = M.getFunction(PinName);
  if (!Pin)
    return PreservedAnalyses::all();
  for (User *U : make_early_inc_range(Pin->users())) {
    auto *Call = cast<CallInst>(U);
    Value *Object = getUnderlyingObject(Call->getArgOperand(0));
    if (hasLabel(*Call) && isa<Instruction, GlobalVariable>(Object))
      setLabel(*Object, describeVariable(*Call));
    Call->eraseFromParent();
  }
  Pin->eraseFromParent();
  return PreservedAnalyses::none();
}

GlobalVariable *omptarget_asan::createTable(Module &M, Constant *Contents,
                                            const Twine &Name) {
  auto *Table = new GlobalVariable(
      M, Contents->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
      Contents, Name, nullptr, GlobalValue::NotThreadLocal, amdgpu::Global);
  Table->setAlignment(Align(8));
  return Table;
}

void omptarget_asan::exportTable(Module &M, Constant *Contents,
                                 const Twine &Name) {
  GlobalVariable *Table = createTable(M, Contents, Name);
  Table->setLinkage(GlobalValue::ExternalLinkage);
  Table->setVisibility(GlobalValue::ProtectedVisibility);
}

Constant *omptarget_asan::getVariableRecord(Module &M, Value &Object) {
  SourceVariable Variable = describeVariable(Object);
  abi::Variable Header = {Variable.Kind, Variable.Line};
  std::string Bytes(reinterpret_cast<const char *>(&Header), sizeof(Header));
  Bytes += Variable.Name + '\0' + Variable.File + '\0';

  std::string Name = "asan.variable." + utohexstr(xxh3_64bits(Bytes));
  GlobalVariable *Record = M.getNamedGlobal(Name);
  if (!Record)
    Record = createTable(
        M, ConstantDataArray::getString(M.getContext(), Bytes, false), Name);
  return ConstantExpr::getPtrToInt(Record, Type::getInt64Ty(M.getContext()));
}

std::optional<uint64_t> omptarget_asan::sizeOfVariable(const Value &Object) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&Object))
    if (std::optional<TypeSize> Size =
            Alloca->getAllocationSize(Alloca->getDataLayout()))
      return Size->getFixedValue();
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object);
      Global && Global->hasInitializer())
    return Global->getDataLayout().getTypeAllocSize(Global->getValueType());
  return std::nullopt;
}

bool omptarget_asan::isAlwaysUsable(const Value &Object) {
  const auto *Global = dyn_cast<GlobalVariable>(&Object);
  return sizeOfVariable(Object) && (!Global || Global->isConstant() ||
                                    Global->getAddressSpace() == amdgpu::LDS);
}

bool omptarget_asan::isJudgedBySize(const Value &Object) {
  const auto *Global = dyn_cast<GlobalVariable>(&Object);
  return Global &&
                 Global->getParent()->getFunction("__asan_poison_memory_region")
             ? isAlwaysUsable(Object)
             : sizeOfVariable(Object).has_value();
}

static bool escapesThrough(const Use &U, SmallPtrSetImpl<const User *> &Seen) {
  const User *Next = U.getUser();
  if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst,
          ConstantArray>(Next))
    return Seen.insert(Next).second &&
           any_of(Next->uses(), [&](const Use &Further) {
             return escapesThrough(Further, Seen);
           });
  if (const auto *Holder = dyn_cast<GlobalVariable>(Next))
    return Holder->getSection() != "llvm.metadata";
  if (isa<StoreInst>(Next))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Next))
    return U.getOperandNo() != AtomicRMWInst::getPointerOperandIndex();
  // A list of variadic arguments leads to private memory that is no variable.
  if (isa<IntrinsicInst>(Next))
    return isa<VAStartInst>(Next) || Next->getType()->isPointerTy();
  return !isa<LoadInst, ICmpInst>(Next);
}

bool omptarget_asan::escapes(const Value &Object) {
  SmallPtrSet<const User *, 16> Seen;
  return any_of(Object.uses(),
                [&](const Use &U) { return escapesThrough(U, Seen); });
}

void omptarget_asan::gatherAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *First = &*Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I :
       make_early_inc_range(make_range(First->getIterator(), Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca() && &I != First)
      Alloca->moveBefore(First);
}

uint64_t omptarget_asan::narrowRedzoneFor(uint64_t Size) {
  return std::clamp<uint64_t>(alignTo(Size, 16), 16, 256);
}

Constant *omptarget_asan::getLayout(Module &M, ArrayRef<PlacedVariable> Slots,
                                    uint64_t Size) {
  IRBuilder<> B(M.getContext());
  SmallVector<Constant *> Fields = {B.getInt32(Slots.size()), B.getInt32(Size)};
  SmallVector<PlacedVariable> InOrder(Slots);
  sort(InOrder, [](const PlacedVariable &A, const PlacedVariable &B) {
    return A.Offset < B.Offset;
  });
  for (const PlacedVariable &Slot : InOrder)
    Fields.append({B.getInt32(Slot.Offset), B.getInt32(Slot.Size),
                   getVariableRecord(M, *Slot.Object)});
  return ConstantStruct::getAnon(Fields);
}
