//===- AMDGPU.h - All that the passes know of the target --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_AMDGPU_H
#define OMPTARGET_ASAN_PASSES_AMDGPU_H

#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace omptarget_asan::amdgpu {

constexpr unsigned Flat = llvm::AMDGPUAS::FLAT_ADDRESS;
constexpr unsigned Global = llvm::AMDGPUAS::GLOBAL_ADDRESS;
constexpr unsigned LDS = llvm::AMDGPUAS::LOCAL_ADDRESS;
constexpr unsigned Constant = llvm::AMDGPUAS::CONSTANT_ADDRESS;
constexpr unsigned Private = llvm::AMDGPUAS::PRIVATE_ADDRESS;

constexpr uint64_t MaxLDSSize = 64 << 10;
constexpr llvm::StringLiteral LowerLDSPassNames[] = {"AMDGPULowerModuleLDSPass",
                                                     "AMDGPUSwLowerLDSPass"};
constexpr llvm::StringLiteral ConstructorKernelNames[] = {"amdgcn.device.init",
                                                          "amdgcn.device.fini"};

bool isTargetOf(const llvm::Module &M);
/// Whether the code of \p M can run with XNACK on, and so reach host memory.
bool mayUseXnack(const llvm::Module &M);
bool isKernel(const llvm::Function &F);

/// Whether \p V points to what the dispatch itself provides, such as its
/// packet.
bool isDispatchPointer(const llvm::Value *V);
/// Whether \p Call is a target intrinsic that updates its first operand's
/// memory.
bool isAtomicIntrinsic(const llvm::CallBase &Call);
bool isBarrier(const llvm::Instruction &I);
/// Whether \p I asks if its flat operand points into LDS.
bool isLDSQuery(const llvm::Instruction &I);
/// Whether \p I is what LLVM's ASan pass puts after a fatal report.
bool endsLaneAfterReport(const llvm::Instruction &I);

llvm::Type *getLaneMaskType(llvm::IRBuilderBase &B);
/// The mask of the active lanes in which \p Condition holds.
llvm::Value *createBallot(llvm::IRBuilderBase &B, llvm::Value *Condition);
/// Whether \p Condition holds in any active lane. A branch on this is uniform,
/// and so far cheaper than one on the condition itself.
llvm::Value *createAnyLane(llvm::IRBuilderBase &B, llvm::Value *Condition);
/// Whether the uniform \p V is zero. LLVM would hoist a plain comparison out of
/// loops, and it then takes four instructions and two registers.
llvm::Value *createIsZeroHere(llvm::IRBuilderBase &B, llvm::Value *V);
/// Whether \p V is computed from a kernel's arguments alone, and so is the same
/// in every lane.
bool isPlainlyUniform(const llvm::Value *V, unsigned Depth = 8);
/// Undoes createAnyLane() for conditions that are uniform themselves.
void simplifyAnyLane(llvm::Function &F, const llvm::UniformityInfo &Uniformity);
/// \p V as the first active lane has it, which is uniform.
llvm::Value *createFirstLane(llvm::IRBuilderBase &B, llvm::Value *V);
/// Uses \p Values until instructions are selected, and then leaves no trace.
void createIdleUse(llvm::IRBuilderBase &B,
                   llvm::ArrayRef<llvm::Value *> Values);
/// Whether \p V takes one or two whole registers, as the next two require.
bool fitsRegisters(const llvm::Value &V, const llvm::DataLayout &DL);
/// Has \p V be in vector registers here, and emits no instruction.
void createVectorUse(llvm::IRBuilderBase &B, llvm::Value *V);
/// \p V in vector registers, as a value of which LLVM knows nothing.
llvm::Value *createOpaque(llvm::IRBuilderBase &B, llvm::Value *V);
/// The integer \p V, hidden from LLVM until instructions are selected. Copies
/// with different \p Tag are not merged either.
llvm::Value *createHidden(llvm::IRBuilderBase &B, llvm::Value *V,
                          uint32_t Tag = 0);
/// What \p V is such a copy of, or null.
llvm::Value *findHidden(llvm::Value &V);
/// \p Offset counts from \p Block, which is an entry of abi::Extensions, if
/// any.
llvm::Value *createImplicitArgumentLoad(llvm::IRBuilderBase &B, llvm::Type *Ty,
                                        uint64_t Offset,
                                        llvm::Value *Block = nullptr);
/// Loads a kernel's \p Arg in a way that LLVM neither moves nor combines.
llvm::Value *createArgumentLoad(llvm::IRBuilderBase &B,
                                const llvm::Argument &Arg);
llvm::Value *createTeamSize(llvm::IRBuilderBase &B);
llvm::Value *createThreadNumber(llvm::IRBuilderBase &B);
bool isThreadNumber(const llvm::Instruction &I);
/// The same, from the number of any thread in its wave.
llvm::Value *createThreadNumberInWaveOf(llvm::IRBuilderBase &B,
                                        llvm::Value *Other);
/// Whether \p M calls the intrinsic \p Name.
bool isCalled(const llvm::Module &M, const llvm::Twine &Name);
/// Whether \p M asks for a thread's place in a second or third dimension.
bool hasThreadsInDimensions(const llvm::Module &M);
/// Has the waves that run \p Blocks, which are one version of a kernel, end
/// where those return. To LLVM they seem to go on to \p Next.
void endBefore(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
               llvm::BasicBlock &Next);
/// Orders the memory accesses of a team's threads, which must all reach it.
void createBarrier(llvm::IRBuilderBase &B);
/// Counted through all dimensions of the grid.
llvm::Value *createTeamNumber(llvm::IRBuilderBase &B);
/// Makes zero, in \p Hooks, the index of each dimension that \p Program does
/// not ask for. Every call would have to pass it.
void keepDimensionsOf(const llvm::Module &Program, llvm::Module &Hooks);
/// The 64-bit flat address of a pointer in any address space.
llvm::Value *createFlatAddress(llvm::IRBuilderBase &B, llvm::Value *Pointer);

/// Tells the analyses what the code generator knows of \p F's largest team.
void boundThreadNumbers(llvm::Function &F);

/// Whether the code generator's \p Pass makes code faster only by taking
/// more bytes or registers.
bool buysSpeedWithSize(llvm::StringRef Pass);

void dropOccupancyTarget(llvm::Function &Kernel);
/// Keeps scalar registers from costing \p Kernel a wave.
void limitScalarRegisters(llvm::Function &Kernel);
/// Whether the program may have limited \p F to vector registers that no callee
/// saves.
bool mayLackCalleeSavedRegisters(const llvm::Function &F);
/// Reserves the vector registers that hold spilled scalar ones.
void pinSpillRegisters(llvm::Function &F);

/// Whether a release in \p Scope makes \p F's processor write its L2 cache
/// back.
bool writesBackCache(const llvm::Function &F, llvm::SyncScope::ID Scope);
/// Emits a wait for all vector memory operations, on such a processor.
void createMemoryWait(llvm::IRBuilderBase &B);
bool isMemoryWait(const llvm::Instruction &I);

/// Fixes the address of an LDS variable, and a kernel's share of LDS. The code
/// generator then lays out nothing. Where that share \p MayGrow, it still moves
/// stack variables there as far as there is room.
void setLDSAddress(llvm::GlobalVariable &Variable, uint32_t Address);
void setLDSSize(llvm::Function &Kernel, uint32_t Size, bool MayGrow);

/// Withdraws the claims that \p F needs no implicit inputs, which our hooks do.
/// No OpenMP launch has a hostcall buffer, so that claim is made instead.
void resetImplicitInputs(llvm::Function &F);
/// Withdraws every claim that \p F can do without some input.
void withdrawInputClaims(llvm::Function &F);
void claimNoHostcall(llvm::Function &F);
void claimNoQueue(llvm::Function &F);
/// Whether \p F itself may read the hostcall buffer's implicit argument.
bool mayLoadHostcallPointer(const llvm::Function &F);

llvm::StringRef processorOf(const llvm::Function &F);
bool isWave32(const llvm::Function &F);
/// Whether that processor reaches its stack with scratch instructions.
bool hasFlatScratch(const llvm::Function &F);
/// A function that is compiled for the module's processor; null if it has none.
const llvm::Function *findProcessorModel(const llvm::Module &M);
/// Compiles \p F for the processor of \p Model.
void copyProcessor(llvm::Function &F, const llvm::Function &Model);

/// One of the target's own passes. LLVM installs no header for them, so it is
/// asked for by name, once a module shows that the target is there.
class TargetPass : public llvm::PassInfoMixin<TargetPass> {
public:
  /// Infers which implicit inputs each function needs.
  static TargetPass attributor(llvm::PassBuilder &PB) {
    return {PB, "amdgpu-attributor"};
  }
  /// Adds the kernels that run constructors and destructors.
  static TargetPass constructorLowering(llvm::PassBuilder &PB) {
    return {PB, "amdgpu-lower-ctor-dtor"};
  }

  static bool isRequired() { return true; }
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  TargetPass(llvm::PassBuilder &PB, llvm::StringRef Name)
      : PB(PB), Name(Name) {}

  llvm::PassBuilder &PB;
  llvm::StringRef Name;
};

} // namespace omptarget_asan::amdgpu

#endif // OMPTARGET_ASAN_PASSES_AMDGPU_H
