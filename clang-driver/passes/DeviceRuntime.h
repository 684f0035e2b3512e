//===- DeviceRuntime.h - What we know of LLVM's device runtime --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DEVICERUNTIME_H
#define OMPTARGET_ASAN_PASSES_DEVICERUNTIME_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace omptarget_asan {

/// The OpenMP runtime's storage for variables that other threads may reach.
constexpr llvm::StringLiteral AllocSharedName = "__kmpc_alloc_shared";
constexpr llvm::StringLiteral FreeSharedName = "__kmpc_free_shared";
constexpr llvm::StringLiteral AllocatorNames[] = {
    "malloc", "free", AllocSharedName, FreeSharedName};

/// Starts a parallel region.
constexpr llvm::StringLiteral ParallelName =
    LLVM_VERSION_MAJOR == 19 ? llvm::StringLiteral("__kmpc_parallel_51")
                             : llvm::StringLiteral("__kmpc_parallel_60");

/// Its operands.
namespace parallel {
constexpr unsigned IfOperand = 2, BodyOperand = 5, WrapperOperand = 6,
                   CapturesOperand = 7;
} // namespace parallel

/// The printf that LLVM 22's runtime itself calls. It prints nothing.
constexpr llvm::StringLiteral RuntimePrintfName = "_ZN4ompx6printfEPKcz";

/// Marks the calls that were made to that, once they call our hook.
constexpr llvm::StringLiteral RuntimeMessageMark = "omptarget-asan-runtime";

/// Every kernel calls it.
constexpr llvm::StringLiteral TargetInitName = "__kmpc_target_init";

/// Marks a call that runsLoop() as that of a `nowait` construct.
constexpr llvm::StringLiteral NowaitAttribute = "omptarget-asan-nowait";

bool isOpenMPDeviceCode(const llvm::Module &M);

/// Whether \p V calls a function whose name begins with \p Prefix.
bool callsRuntime(const llvm::Value &V, llvm::StringRef Prefix);

/// The call with which \p F begins, if it is a kernel.
llvm::CallInst *findTargetInit(llvm::Function &F);

/// Whether \p I has the runtime share a loop among a team's threads, and call
/// its body for each iteration. Only Flang does that.
inline bool runsLoop(const llvm::Instruction &I) {
  return callsRuntime(I, "__kmpc_for_static_loop");
}

/// Whether \p F belongs to the OpenMP runtime, to ROCm's device libraries or
/// to Fortran's print. The rest of Flang's runtime is too large to check.
bool isLibraryEntry(const llvm::Function &F);

/// Whether \p Call is made by the runtime, to print a message of its own.
bool isRuntimeMessage(const llvm::CallBase &Call);

/// Whether \p F is the runtime's stand-in for a function of the C library.
bool isLibCStub(const llvm::Function &F);

/// Whether \p F prints a failed assertion, and traps.
bool isAssertHandler(const llvm::Function &F);

/// Whether \p Root is the OpenMP runtime's record of a launch, a team or a
/// thread, or a reduction's buffer. These point only to each other, and nearly
/// every runtime call reads them.
bool isRuntimeState(const llvm::Value *Root, unsigned Depth = 3);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_DEVICERUNTIME_H
