//===- Markers.cpp - The markers of the race checks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Markers.h"
#include "LLVMVersion.h"
#include "RacePasses.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

static cl::opt<bool> Requested("omptarget-asan-races",
                               cl::desc("Check for data races"));

static constexpr StringLiteral ModuleFlag = "omptarget-asan-races";
static constexpr StringLiteral AccessName = "__omptarget_asan_mark_access";
static constexpr StringLiteral IterationName =
    "__omptarget_asan_mark_iteration";
static constexpr StringLiteral OrderName = "__omptarget_asan_mark_order";

namespace {
/// Those of an access that follow its pointer, size and value.
enum Operand {
  FlagsOperand = 3,
  AlignmentOperand,
  IdiomOperand,
  InNowaitOperand,
  AfterNowaitOperand,
  SiteOperand,
  ArgumentOperand
};
} // namespace

bool races::isRequested() { return Requested; }
bool races::hasChecks(const Module &M) { return M.getModuleFlag(ModuleFlag); }
void races::markModule(Module &M) {
  M.addModuleFlag(Module::Max, ModuleFlag, 1);
}

static void createMarker(IRBuilderBase &B, StringRef Name,
                         ArrayRef<Value *> Args) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Marker = M.getFunction(Name);
  if (!Marker) {
    SmallVector<Type *> Params(
        map_range(Args, [](Value *Arg) { return Arg->getType(); }));
    Marker = Function::Create(FunctionType::get(B.getVoidTy(), Params, false),
                              Function::ExternalLinkage, Name, M);
    Marker->setOnlyAccessesInaccessibleMemory();
    if (Params.front()->isPointerTy()) {
      Marker->addParamAttr(0, noCaptureAttribute(M.getContext()));
      Marker->addParamAttr(0, Attribute::ReadNone);
    }
    // NoMerge keeps its line, and its constants constant.
    for (Attribute::AttrKind Kind :
         {Attribute::NoCallback, Attribute::NoFree, Attribute::NoMerge,
          Attribute::NoSync, Attribute::NoUnwind, Attribute::WillReturn})
      Marker->addFnAttr(Kind);
    Marker->addFnAttr("llvm.assume", "omp_no_openmp,ompx_spmd_amenable");
  }
  CallInst *Call = B.CreateCall(Marker, Args);
  // Or less would be inlined than without the checks.
  Call->addFnAttr(Attribute::get(M.getContext(), "call-inline-cost", "0"));
}

template <typename MarkerT>
static std::optional<MarkerT> matchMarker(Instruction &I, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (Call && Call->getCalledOperand()->getName() == Name)
    return MarkerT{Call};
  return std::nullopt;
}

static uint32_t constantAt(const CallInst *Call, unsigned Operand) {
  return cast<ConstantInt>(Call->getArgOperand(Operand))->getZExtValue();
}

void AccessMarker::create(IRBuilderBase &B, Value *Pointer, Value *Size,
                          Value *Stored, const SourceFacts &Facts) {
  createMarker(B, AccessName,
               {B.CreateAddrSpaceCast(Pointer, B.getPtrTy()), Size, Stored,
                B.getInt32(Facts.Flags), B.getInt32(Log2(Facts.Alignment)),
                B.getInt32(uint32_t(Facts.Context)), B.getInt32(Facts.InNowait),
                B.getInt32(Facts.AfterNowait), B.getInt32(0), B.getInt32(0)});
}

std::optional<AccessMarker> AccessMarker::match(Instruction &I) {
  return matchMarker<AccessMarker>(I, AccessName);
}

std::vector<AccessMarker> AccessMarker::findAll(Function &F) {
  std::vector<AccessMarker> Found;
  for (Instruction &I : instructions(F))
    if (std::optional<AccessMarker> Marker = match(I))
      Found.push_back(*Marker);
  return Found;
}

SourceFacts AccessMarker::facts() const {
  return {constantAt(Call, FlagsOperand),
          Align(1ULL << constantAt(Call, AlignmentOperand)),
          abi::races::Idiom(constantAt(Call, IdiomOperand)),
          constantAt(Call, InNowaitOperand),
          constantAt(Call, AfterNowaitOperand)};
}

void AccessMarker::setPlan(uint32_t Site, uint32_t Argument) const {
  IRBuilder<> B(Call);
  Call->setArgOperand(SiteOperand, B.getInt32(Site));
  Call->setArgOperand(ArgumentOperand, B.getInt32(Argument));
}

uint32_t AccessMarker::site() const { return constantAt(Call, SiteOperand); }

uint32_t AccessMarker::argument() const {
  return constantAt(Call, ArgumentOperand);
}

void IterationMarker::create(IRBuilderBase &B, Value *Number, uint64_t Loop) {
  createMarker(B, IterationName,
               {B.CreateSExt(Number, B.getInt64Ty()), B.getInt64(Loop)});
}

std::optional<IterationMarker> IterationMarker::match(Instruction &I) {
  return matchMarker<IterationMarker>(I, IterationName);
}

void OrderMarker::create(IRBuilderBase &B, Event What, Value *IsActive) {
  createMarker(B, OrderName,
               {B.getInt32(What), IsActive ? IsActive : B.getTrue()});
}

std::optional<OrderMarker> OrderMarker::match(Instruction &I) {
  return matchMarker<OrderMarker>(I, OrderName);
}

OrderMarker::Event OrderMarker::event() const {
  return Event(constantAt(Call, 0));
}

bool races::needsClock(Instruction &I) {
  return AccessMarker::match(I) || OrderMarker::match(I);
}
