//===- PlanChecks.cpp - Decide what each access needs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most accesses of most kernels cannot race: their buffer is only read, or only
// used atomically, or each iteration has a part of its own. That may depend on
// the launch, as when two arguments are one buffer. So a kernel becomes
//
//   if (the launch asks for it, or a proof's condition fails) {
//     code with all checks; end;
//   }
//   code without the checks of those accesses;
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "Disjointness.h"
#include "Effects.h"
#include "Intervals.h"
#include "RacePasses.h"
#include "Tables.h"
#include "Tracing.h"
#include "Variables.h"
#include "omptarget-asan/Launch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races;

#define DEBUG_TYPE "asan-gpu-races"

ALWAYS_ENABLED_STATISTIC(NumRaceFree, "Accesses that cannot race");

/// The instructions after which their thread may release.
static DenseSet<const Instruction *> findBeforeRelease(Module &M) {
  SmallVector<const Instruction *> Releases, IndirectCalls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (std::optional<OrderMarker> Order = OrderMarker::match(I);
          Order && Order->event() == OrderMarker::Release)
        Releases.push_back(&I);
      else if (isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall())
        IndirectCalls.push_back(&I);

  // A call is a release if its callee has one.
  SmallPtrSet<Function *, 8> Releasing;
  for (size_t Next = 0; Next < Releases.size(); ++Next) {
    auto *F = const_cast<Function *>(Releases[Next]->getFunction());
    if (!Releasing.insert(F).second)
      continue;
    append_range(Releases, directCallsOf(F));
    if (!amdgpu::isKernel(*F) && F->hasAddressTaken())
      append_range(Releases, IndirectCalls);
  }

  DenseSet<const Instruction *> Found;
  SmallVector<const Instruction *> Work;
  auto AddBefore = [&](const Instruction *I) {
    if (I->getPrevNode())
      Work.push_back(I->getPrevNode());
    else
      for (const BasicBlock *Before : predecessors(I->getParent()))
        Work.push_back(Before->getTerminator());
  };
  for_each(Releases, AddBefore);
  bool HasIndirectCall = false;
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    if (!Found.insert(I).second)
      continue;
    AddBefore(I);
    const auto *Call = dyn_cast<CallBase>(I);
    SmallVector<const Function *> Callees;
    if (Call && Call->getCalledFunction())
      Callees.push_back(Call->getCalledFunction());
    else if (Call && !std::exchange(HasIndirectCall, true))
      copy_if(make_pointer_range(M), std::back_inserter(Callees),
              [](const Function *F) {
                return !amdgpu::isKernel(*F) && F->hasAddressTaken();
              });
    for (const Function *Callee : Callees)
      for (const BasicBlock &Block : *Callee)
        if (isa<ReturnInst>(Block.getTerminator()))
          Work.push_back(Block.getTerminator());
  }
  return Found;
}

static std::string framesOf(const Instruction &I) {
  std::string Text;
  for (const DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt()) {
    StringRef Name = At->getSubprogramLinkageName();
    Text += formatv("{0}\t{1}\t{2}\t{3}\n", Name, At->getFilename(),
                    At->getLine(), At->getColumn());
  }
  return Text;
}

static Site describeSite(AccessMarker Access) {
  SourceFacts Facts = Access.facts();
  auto *Size = dyn_cast<ConstantInt>(Access.size());
  auto *Stored = dyn_cast<ConstantInt>(Access.stored());
  AccessKind Kind = Access.kind();
  if (Kind != WriteValue || !Stored)
    Kind = basicKind(Kind);
  return {
      0,
      Facts.InNowait,
      Facts.AfterNowait,
      Stored ? cell::hashValue(Stored->getZExtValue()) : 0,
      uint8_t(Size && Size->getValue().isIntN(8) ? Size->getZExtValue() : 0),
      (Facts.Flags & Combines) != 0,
      uint8_t(Kind),
      Facts.Context};
}

/// Copies of one access of the source share a site.
static void numberSites(Module &M) {
  DenseSet<const Instruction *> BeforeRelease = findBeforeRelease(M);
  StringMap<uint32_t> Numbers;
  SmallVector<Site, 0> Sites;
  std::string Texts;
  for (Function &F : M) {
    for (AccessMarker Access : AccessMarker::findAll(F)) {
      Site S = describeSite(Access);
      std::string Frames = framesOf(*Access.Call);
      auto [Entry, IsNew] = Numbers.try_emplace(
          Frames + std::string(reinterpret_cast<char *>(&S), sizeof(S)),
          Sites.size());
      if (IsNew) {
        S.Frames = Texts.size();
        Sites.push_back(S);
        Texts += Frames + '\0';
      }
      Argument *Root = argumentOf(Access);
      Access.setPlan(2 * Entry->second + (BeforeRelease.contains(Access.Call)
                                              ? MayBeReleased
                                              : 0),
                     Root ? Root->getArgNo() + 1 : 0);
    }
  }
  if (Sites.size() > SiteTable::MaxSites)
    M.getContext().emitError("too many accesses for the race checks; compile "
                             "fewer files with them");

  SiteTable Header = {uint32_t(Sites.size())};
  std::string Bytes(reinterpret_cast<char *>(&Header), sizeof(Header));
  for (Site &S : Sites) {
    S.Frames += sizeof(Header) + Sites.size() * sizeof(Site);
    Bytes.append(reinterpret_cast<char *>(&S), sizeof(S));
  }
  exportTable(M,
              ConstantDataArray::getString(M.getContext(), Bytes + Texts,
                                           /*AddNull=*/false),
              SiteTable::Name);
}

/// What it takes for \p Accesses, which are all that may stem from \p Base, not
/// to race with each other or with those that stem from no argument.
static std::optional<Conditions>
proveRaceFree(Argument &Base, SmallVector<AccessMarker> Accesses,
              uint8_t OnAnything, const DominatorTree &DT) {
  erase_if(Accesses, [](AccessMarker A) { return A.facts().Flags & IsLast; });
  if (OnAnything & Writes)
    return std::nullopt;
  if (none_of(Accesses, [](AccessMarker A) { return writes(A.kind()); }))
    return Conditions();
  if (OnAnything)
    return std::nullopt;
  if (all_of(Accesses, [](AccessMarker A) { return isAtomic(A.kind()); }))
    return Conditions();
  if (any_of(Accesses, [&](AccessMarker A) { return argumentOf(A) != &Base; }))
    return std::nullopt;
  return proveDisjoint(Base, Accesses, DT);
}

/// Gives \p Kernel a copy of its code, and returns that. The original runs if
/// the launch allows it and \p Needed hold.
static SmallVector<BasicBlock *> addVersion(Function &Kernel,
                                            const Conditions &Needed) {
  gatherAllocas(Kernel);
  BasicBlock &Entry = Kernel.front();
  BasicBlock *Original =
      Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copy;
  for (BasicBlock *Block : to_vector(make_pointer_range(drop_begin(Kernel))))
    Map[Block] =
        Copy.emplace_back(CloneBasicBlock(Block, Map, ".races", &Kernel));
  remapInstructionsInBlocks(Copy, Map);
  amdgpu::endBefore(Copy, *Original);

  Entry.getTerminator()->eraseFromParent();
  IRBuilder<> B(&Entry);
  Value *IsPlain = B.CreateIsNull(amdgpu::createImplicitArgumentLoad(
      B, B.getInt32Ty(),
      abi::Extensions::offsetOfEntry(abi::Family::AllRaces)));
  for (const Polynomial &Condition : Needed)
    IsPlain = B.CreateAnd(IsPlain, createTest(B, Condition));
  B.CreateCondBr(IsPlain, Original, Copy.front());
  return Copy;
}

static bool callsMarkedCode(Function &Kernel,
                            const SmallPtrSetImpl<const Function *> &Reached) {
  return any_of(*Kernel.getParent(), [&](Function &F) {
    return &F != &Kernel && Reached.contains(&F) &&
           any_of(instructions(F), needsClock);
  });
}

static void planKernel(Function &Kernel,
                       const SmallPtrSetImpl<const Function *> &Reached) {
  Effects Found(Kernel, Reached);
  if (!(Found.OnAnything & Writes) && !callsMarkedCode(Kernel, Reached)) {
    for (AccessMarker Read : findUndisturbedReads(Kernel)) {
      Read.Call->eraseFromParent();
      ++NumRaceFree;
    }
    Found = Effects(Kernel, Reached);
  }
  DominatorTree DT(Kernel);
  Conditions Needed;
  SmallVector<AccessMarker> RaceFree;
  for (auto [Base, On] : zip_equal(Kernel.args(), Found.OnArguments)) {
    std::optional<Conditions> Proof =
        proveRaceFree(Base, On.Accesses, Found.OnAnything, DT);
    if (!Proof || !On.Effect)
      continue;
    ASAN_TRACE(Kernel.getName()
               << ": argument " << Base.getArgNo() << " is free of races, on "
               << Proof->size() << " conditions");
    On.Effect |= Proof->empty() ? IsRaceFree : 0;
    append_range(Needed, *Proof);
    copy_if(On.Accesses, std::back_inserter(RaceFree), argumentOf);
  }
  Found.publish(Kernel);
  if (RaceFree.empty() || Kernel.hasOptNone())
    return;

  NumRaceFree += RaceFree.size();
  SmallVector<BasicBlock *> Copy = addVersion(Kernel, Needed);
  for (AccessMarker Access : RaceFree)
    Access.Call->eraseFromParent();

  // With nothing left to check, the epochs need not be counted.
  SmallPtrSet<const BasicBlock *, 32> InCopy(Copy.begin(), Copy.end());
  SmallVector<Instruction *> Clocked;
  for (Instruction &I : instructions(Kernel))
    if (needsClock(I) && !InCopy.contains(I.getParent()))
      Clocked.push_back(&I);
  if (!callsMarkedCode(Kernel, Reached) &&
      none_of(Clocked, [](Instruction *I) { return AccessMarker::match(*I); }))
    for (Instruction *I : Clocked)
      I->eraseFromParent();
}

PreservedAnalyses PlanChecksPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (!F.isDeclaration())
      removeUnreachableBlocks(F);
  numberSites(M);

  SmallVector<std::pair<Function *, SmallPtrSet<const Function *, 16>>, 0>
      Kernels;
  {
    CallGraph Graph(M);
    for (Function &F : M)
      if (amdgpu::isKernel(F))
        Kernels.emplace_back(&F, findReachableFunctions(Graph, F));
  }
  for (const auto &[Kernel, Reached] : Kernels)
    planKernel(*Kernel, Reached);

  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (IterationMarker::match(I))
        I.eraseFromParent();
  return PreservedAnalyses::none();
}
