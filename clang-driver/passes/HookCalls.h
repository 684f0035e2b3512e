//===- HookCalls.h - Calls to the hooks of Hooks.h --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call is made without its place in the chain of frames, which
// ChainFramesPass fills in.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_HOOKCALLS_H
#define OMPTARGET_ASAN_PASSES_HOOKCALLS_H

#include "omptarget-asan/Queue.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan {

/// Calls a hook that writes nothing which the program can see.
llvm::Value *createObserverCall(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                llvm::Type *Result,
                                llvm::ArrayRef<llvm::Value *> Args);

/// See abi::VerdictField.
struct VerdictValues {
  llvm::Value *Address;
  llvm::Value *SafeBegin;
  llvm::Value *SafeEnd;
};

/// It \p HasFewObjects if the lanes of a wave are likely to reach the same.
VerdictValues createCheckCall(llvm::IRBuilderBase &B, llvm::Value *Address,
                              llvm::Value *Size, abi::AccessInfo Access,
                              bool HasFewObjects);

bool hasFewObjects(const llvm::CallInst &Check);
abi::AccessInfo accessOfCheck(const llvm::CallInst &Check);
/// \p Reach is a set of abi::Reach.
void reviseCheck(llvm::CallInst &Check, abi::AccessInfo Access, uint32_t Reach);

/// Reports for those lanes whose \p Size bytes at \p Offset leave the object.
void createReportCall(llvm::IRBuilderBase &B, abi::Fault Kind,
                      abi::AccessInfo Access, llvm::Value *Offset,
                      llvm::Value *Size, llvm::Value *ObjectBegin,
                      uint64_t ObjectSize, llvm::Value *Variable);

/// Reports, and ends the kernel.
void createFatalCall(llvm::IRBuilderBase &B, abi::Fault Kind,
                     llvm::Value *Address);

llvm::Value *createAllocateCall(llvm::IRBuilderBase &B, llvm::Value *Size,
                                llvm::Value *Variable);
bool isAllocateCall(const llvm::Value &V);
void createFreeCall(llvm::IRBuilderBase &B, llvm::Value *Pointer);

llvm::Value *createPrintCall(llvm::IRBuilderBase &B, llvm::Value *Format,
                             llvm::Value *Arguments, llvm::Value *Size);

/// Drops the body of a runtime function whose calls will go to a hook, but
/// still lets openmp-opt know that it has nothing to do with OpenMP.
void makeOpaque(llvm::Function &F);

/// Those that \p M defines, and only calls directly.
llvm::SmallVector<llvm::Function *> findLinkedHooks(llvm::Module &M);

bool isHookCall(const llvm::CallBase &Call);
void setCallStack(llvm::CallBase &HookCall, llvm::Value *Frame,
                  llvm::Value *Caller);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_HOOKCALLS_H
