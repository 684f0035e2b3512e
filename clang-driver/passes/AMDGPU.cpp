//===- AMDGPU.cpp - The target's instructions and passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isIntrinsic(const Value *V, ArrayRef<Intrinsic::ID> IDs) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && is_contained(IDs, Call->getIntrinsicID());
}

bool amdgpu::isTargetOf(const Module &M) {
  return Triple(M.getTargetTriple()).isAMDGCN();
}

bool amdgpu::isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::AMDGPU_KERNEL && !F.isDeclaration();
}

bool amdgpu::isDispatchPointer(const Value *V) {
  return isIntrinsic(
      V, {Intrinsic::amdgcn_dispatch_ptr, Intrinsic::amdgcn_implicitarg_ptr,
          Intrinsic::amdgcn_kernarg_segment_ptr, Intrinsic::amdgcn_queue_ptr});
}

bool amdgpu::isAtomicIntrinsic(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.starts_with("llvm.amdgcn.global.atomic.") ||
         Name.starts_with("llvm.amdgcn.flat.atomic.");
}

bool amdgpu::isBarrier(const Instruction &I) {
  return isIntrinsic(&I, Intrinsic::amdgcn_s_barrier);
}

bool amdgpu::isLDSQuery(const Instruction &I) {
  return isIntrinsic(&I, Intrinsic::amdgcn_is_shared);
}

bool amdgpu::endsLaneAfterReport(const Instruction &I) {
  return isIntrinsic(&I, Intrinsic::amdgcn_unreachable);
}

Type *amdgpu::getLaneMaskType(IRBuilderBase &B) {
  return B.getIntNTy(isWave32(*B.GetInsertBlock()->getParent()) ? 32 : 64);
}

Value *amdgpu::createBallot(IRBuilderBase &B, Value *Condition) {
  return B.CreateIntrinsic(Intrinsic::amdgcn_ballot, getLaneMaskType(B),
                           Condition);
}

Value *amdgpu::createAnyLane(IRBuilderBase &B, Value *Condition) {
  return B.CreateIsNotNull(createBallot(B, Condition));
}

Value *amdgpu::createIsZeroHere(IRBuilderBase &B, Value *V) {
  return B.CreateIsNotNull(B.CreateIntrinsic(
      Intrinsic::amdgcn_icmp, {getLaneMaskType(B), V->getType()},
      {V, llvm::Constant::getNullValue(V->getType()),
       B.getInt32(CmpInst::ICMP_EQ)}));
}

bool amdgpu::isPlainlyUniform(const Value *V, unsigned Depth) {
  if (const auto *Arg = dyn_cast<Argument>(V))
    return isKernel(*Arg->getParent());
  if (isIntrinsic(V, Intrinsic::amdgcn_icmp))
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return isDispatchPointer(
        Load->getPointerOperand()->stripInBoundsConstantOffsets());
  if (!Depth || !isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(V))
    return isa<llvm::Constant>(V);
  return all_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
    return isPlainlyUniform(Operand, Depth - 1);
  });
}

void amdgpu::simplifyAnyLane(Function &F, const UniformityInfo &Uniformity) {
  using namespace PatternMatch;
  for (Instruction &I : instructions(F)) {
    Instruction *Ballot;
    if (match(&I, m_SpecificICmp(ICmpInst::ICMP_NE, m_Instruction(Ballot),
                                 m_Zero())) &&
        isIntrinsic(Ballot, Intrinsic::amdgcn_ballot) &&
        !Uniformity.isDivergentUse(Ballot->getOperandUse(0)))
      I.replaceAllUsesWith(Ballot->getOperand(0));
  }
}

Value *amdgpu::createFirstLane(IRBuilderBase &B, Value *V) {
  return B.CreateIntrinsic(Intrinsic::amdgcn_readfirstlane, V->getType(), V);
}

void amdgpu::createIdleUse(IRBuilderBase &B, ArrayRef<Value *> Values) {
  Module &M = *B.GetInsertBlock()->getModule();
  B.CreateCall(declareIntrinsic(M, Intrinsic::donothing, {}), {},
               OperandBundleDef("ExplicitUse", Values))
      ->setOnlyAccessesInaccessibleMemory();
}

bool amdgpu::fitsRegisters(const Value &V, const DataLayout &DL) {
  Type *Ty = V.getType();
  return Ty->isSingleValueType() &&
         (!Ty->isVectorTy() || Ty->getScalarSizeInBits() >= 16) &&
         is_contained({32U, 64U}, DL.getTypeSizeInBits(Ty));
}

void amdgpu::createVectorUse(IRBuilderBase &B, Value *V) {
  CallInst *Use = B.CreateCall(
      InlineAsm::get(FunctionType::get(B.getVoidTy(), V->getType(), false), "",
                     "v", /*hasSideEffects=*/true),
      V);
  Use->setDoesNotThrow();
  Use->setOnlyAccessesInaccessibleMemory();
}

Value *amdgpu::createOpaque(IRBuilderBase &B, Value *V) {
  CallInst *Copy = B.CreateCall(
      InlineAsm::get(FunctionType::get(V->getType(), V->getType(), false), "",
                     "=v,0", /*hasSideEffects=*/false),
      V);
  Copy->setDoesNotThrow();
  Copy->setDoesNotAccessMemory();
  return Copy;
}

Value *amdgpu::createHidden(IRBuilderBase &B, Value *V, uint32_t Tag) {
  // The pass that would take it for a hint has run long before.
  return B.CreateIntrinsic(Intrinsic::expect, V->getType(),
                           {V, ConstantInt::get(V->getType(), Tag)});
}

Value *amdgpu::findHidden(Value &V) {
  return isIntrinsic(&V, Intrinsic::expect) ? cast<User>(V).getOperand(0)
                                            : nullptr;
}

Value *amdgpu::createImplicitArgumentLoad(IRBuilderBase &B, Type *Ty,
                                          uint64_t Offset, Value *Block) {
  Value *Base = B.CreateIntrinsic(B.getPtrTy(Constant),
                                  Intrinsic::amdgcn_implicitarg_ptr, {});
  if (Block)
    Base = B.CreateInBoundsPtrAdd(Base, B.CreateZExt(Block, B.getInt64Ty()));
  LoadInst *Load =
      B.CreateAlignedLoad(Ty, B.CreateInBoundsPtrAdd(Base, B.getInt64(Offset)),
                          commonAlignment(Align(8), Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

Value *amdgpu::createArgumentLoad(IRBuilderBase &B, const Argument &Arg) {
  const Function &Kernel = *Arg.getParent();
  Value *Segment = B.CreateIntrinsic(B.getPtrTy(Constant),
                                     Intrinsic::amdgcn_kernarg_segment_ptr, {});
  // The arguments lie as in a struct.
  Type *All =
      StructType::get(B.getContext(), Kernel.getFunctionType()->params());
  return B.CreateLoad(Arg.getType(),
                      B.CreateStructGEP(All, Segment, Arg.getArgNo()),
                      /*isVolatile=*/true);
}

static constexpr uint64_t GroupSizeOffset = 12;

Value *amdgpu::createTeamSize(IRBuilderBase &B) {
  return B.CreateZExt(
      createImplicitArgumentLoad(B, B.getInt16Ty(), GroupSizeOffset),
      B.getInt32Ty());
}

Value *amdgpu::createThreadNumber(IRBuilderBase &B) {
  return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::amdgcn_workitem_id_x, {});
}

bool amdgpu::isThreadNumber(const Instruction &I) {
  return isIntrinsic(&I, Intrinsic::amdgcn_workitem_id_x);
}

Value *amdgpu::createThreadNumberInWaveOf(IRBuilderBase &B, Value *Other) {
  unsigned NumLanes = getLaneMaskType(B)->getIntegerBitWidth();
  Value *Number = B.CreateAnd(Other, -NumLanes);
  Number = B.CreateIntrinsic(Intrinsic::amdgcn_mbcnt_lo, {},
                             {B.getInt32(-1), Number});
  return NumLanes == 32 ? Number
                        : B.CreateIntrinsic(Intrinsic::amdgcn_mbcnt_hi, {},
                                            {B.getInt32(-1), Number});
}

bool amdgpu::isCalled(const Module &M, const Twine &Name) {
  const Function *F = M.getFunction(Name.str());
  return F && !F->use_empty();
}

bool amdgpu::hasThreadsInDimensions(const Module &M) {
  return isCalled(M, "llvm.amdgcn.workitem.id.y") ||
         isCalled(M, "llvm.amdgcn.workitem.id.z");
}

void amdgpu::endBefore(ArrayRef<BasicBlock *> Blocks, BasicBlock &Next) {
  IRBuilder<> B(BasicBlock::Create(Next.getContext(), "", Next.getParent()));
  CallInst *End =
      B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                                  "s_endpgm", "", /*hasSideEffects=*/true));
  // It must not be copied into a branch that only some lanes take.
  End->setConvergent();
  End->setCannotDuplicate();
  End->setDoesNotThrow();
  End->setOnlyAccessesInaccessibleMemory();
  B.CreateBr(&Next);
  for (BasicBlock *Block : Blocks)
    if (isa<ReturnInst>(Block->getTerminator()))
      ReplaceInstWithInst(Block->getTerminator(),
                          BranchInst::Create(End->getParent()));
}

void amdgpu::createBarrier(IRBuilderBase &B) {
  SyncScope::ID Team = B.getContext().getOrInsertSyncScopeID("workgroup");
  B.CreateFence(AtomicOrdering::Release, Team);
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::amdgcn_s_barrier, {});
  B.CreateFence(AtomicOrdering::Acquire, Team);
}

Value *amdgpu::createTeamNumber(IRBuilderBase &B) {
  Type *Int = B.getInt32Ty();
  Value *Number = B.CreateIntrinsic(Int, Intrinsic::amdgcn_workgroup_id_z, {});
  // The implicit arguments begin with the count of teams in each dimension.
  for (auto [ID, Offset] : {std::pair(Intrinsic::amdgcn_workgroup_id_y, 4),
                            std::pair(Intrinsic::amdgcn_workgroup_id_x, 0)}) {
    Number = B.CreateMul(Number, createImplicitArgumentLoad(B, Int, Offset));
    Number = B.CreateAdd(Number, B.CreateIntrinsic(Int, ID, {}));
  }
  return Number;
}

void amdgpu::keepDimensionsOf(const Module &Program, Module &Hooks) {
  for (Function &F : Hooks) {
    const Function *Own = Program.getFunction(F.getName());
    if (!is_contained(
            {Intrinsic::amdgcn_workgroup_id_y, Intrinsic::amdgcn_workgroup_id_z,
             Intrinsic::amdgcn_workitem_id_y, Intrinsic::amdgcn_workitem_id_z},
            F.getIntrinsicID()) ||
        (Own && !Own->use_empty()))
      continue;
    while (!F.use_empty())
      replaceAndRecursivelySimplify(cast<Instruction>(F.user_back()),
                                    ConstantInt::get(F.getReturnType(), 0));
  }
}

Value *amdgpu::createFlatAddress(IRBuilderBase &B, Value *Pointer) {
  if (is_contained({LDS, Private},
                   Pointer->getType()->getPointerAddressSpace()))
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(Flat));
  return B.CreatePtrToInt(Pointer, B.getInt64Ty());
}

static bool isTeamSize(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  int64_t Offset;
  return Load && Load->getType()->isIntegerTy(16) &&
         isIntrinsic(GetPointerBaseWithConstantOffset(
                         Load->getPointerOperand(), Offset, I.getDataLayout()),
                     Intrinsic::amdgcn_implicitarg_ptr) &&
         Offset == GroupSizeOffset;
}

void amdgpu::boundThreadNumbers(Function &F) {
  StringRef Sizes =
      F.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  uint32_t Largest;
  if (!isKernel(F) || !to_integer(Sizes.split(',').second, Largest) || !Largest)
    return;
  for (Instruction &I : instructions(F)) {
    if (isTeamSize(I))
      I.setMetadata(LLVMContext::MD_range,
                    MDBuilder(F.getContext())
                        .createRange(APInt(16, 1), APInt(16, Largest + 1)));
    if (!isIntrinsic(&I, Intrinsic::amdgcn_workitem_id_x))
      continue;
    auto &Call = cast<CallBase>(I);
    Call.removeRetAttr(Attribute::Range);
    Call.addRangeRetAttr({APInt(32, 0), APInt(32, Largest)});
    Call.setMetadata(LLVMContext::MD_range, nullptr);
  }
}

/// The bytes that \p GEP may add. ROCm's libraries choose between two fields.
static ConstantRange stepsOf(const GEPOperator &GEP, const DataLayout &DL) {
  IndexScales Indices;
  APInt Fixed(64, 0);
  if (!GEP.collectOffset(DL, 64, Indices, Fixed))
    return ConstantRange::getFull(64);
  ConstantRange Steps(Fixed);
  for (const auto &[Index, Scale] : Indices)
    Steps = Steps.add(computeConstantRange(Index, /*ForSigned=*/true)
                          .sextOrTrunc(64)
                          .multiply(Scale));
  return Steps;
}

/// Whether the address at \p Slot may be read through \p Pointer, which is one
/// of \p Offsets into the implicit arguments.
static bool mayLoadSlot(const Value &Pointer, const ConstantRange &Offsets,
                        int64_t Slot, const DataLayout &DL) {
  return any_of(Pointer.users(), [&](const User *U) {
    if (const auto *GEP = dyn_cast<GEPOperator>(U))
      return mayLoadSlot(*U, Offsets.add(stepsOf(*GEP, DL)), Slot, DL);
    if (isa<AddrSpaceCastInst, SelectInst>(U))
      return mayLoadSlot(*U, Offsets, Slot, DL);
    if (!isa<LoadInst>(U))
      return true;
    int64_t Size = DL.getTypeStoreSize(U->getType());
    return Offsets.getSignedMin().slt(Slot + DL.getPointerSize()) &&
           Offsets.getSignedMax().sgt(Slot - Size);
  });
}

bool amdgpu::mayLoadHostcallPointer(const Function &F) {
  auto *Version = mdconst::extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("amdhsa_code_object_version"));
  int64_t Slot = Version && Version->getZExtValue() < 500 ? 24 : 80;
  return any_of(instructions(F), [&](const Instruction &I) {
    return isIntrinsic(&I, Intrinsic::amdgcn_implicitarg_ptr) &&
           mayLoadSlot(I, APInt::getZero(64), Slot, F.getDataLayout());
  });
}

bool amdgpu::buysSpeedWithSize(StringRef Pass) {
  constexpr StringLiteral Arguments[] = {"amdgpu-atomic-optimizer",
                                         "amdgpu-insert-delay-alu",
                                         "consthoist",
                                         "early-machinelicm",
                                         "load-store-vectorizer",
                                         "machine-scheduler",
                                         "si-form-memory-clauses",
                                         "si-insert-hard-clauses",
                                         "si-load-store-opt"};
  // LLVM 19 asks by the name, and later ones by the argument.
  return any_of(Arguments, [&](StringRef Argument) {
    const PassInfo *Info =
        PassRegistry::getPassRegistry()->getPassInfo(Argument);
    return Pass == Argument || (Info && Pass == Info->getPassName());
  });
}

/// vmcnt(0), with the other counters at their maximum, as GFX9 encodes it.
static constexpr uint32_t VectorMemoryWait = 0x0f70;

void amdgpu::createMemoryWait(IRBuilderBase &B) {
  B.CreateIntrinsic(Intrinsic::amdgcn_s_waitcnt, {},
                    B.getInt32(VectorMemoryWait));
}

bool amdgpu::isMemoryWait(const Instruction &I) {
  using namespace PatternMatch;
  return match(&I, m_Intrinsic<Intrinsic::amdgcn_s_waitcnt>(
                       m_SpecificInt(VectorMemoryWait)));
}

PreservedAnalyses amdgpu::TargetPass::run(Module &M,
                                          ModuleAnalysisManager &AM) {
  if (!isTargetOf(M))
    return PreservedAnalyses::all();
  ModulePassManager Passes;
  if (Error E = PB.parsePassPipeline(Passes, Name))
    report_fatal_error(std::move(E));
  return Passes.run(M, AM);
}
