//===- LLVMVersion.h - What differs in LLVM's API ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_LLVMVERSION_H
#define OMPTARGET_ASAN_PASSES_LLVMVERSION_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#if LLVM_VERSION_MAJOR == 19

#include "llvm/Passes/PassPlugin.h"

namespace omptarget_asan {

/// As GEPOperator::collectOffset() gives them.
using IndexScales = llvm::MapVector<llvm::Value *, llvm::APInt>;

inline llvm::Attribute noCaptureAttribute(llvm::LLVMContext &Context) {
  return llvm::Attribute::get(Context, llvm::Attribute::NoCapture);
}

inline llvm::Function *
declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID ID,
                 llvm::ArrayRef<llvm::Type *> Overloads) {
  return llvm::Intrinsic::getDeclaration(&M, ID, Overloads);
}

inline llvm::SCEVExpander createExpander(llvm::ScalarEvolution &SE,
                                         const char *Name) {
  return llvm::SCEVExpander(SE, SE.getDataLayout(), Name);
}

inline bool mayBeCaptured(const llvm::Value *Pointer) {
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
}

/// These two ignore flags such as nsw, which a bad index may break.
inline unsigned certainSignBits(const llvm::Value *V,
                                const llvm::DataLayout &DL) {
  return llvm::ComputeNumSignBits(V, DL, /*Depth=*/0, nullptr, nullptr, nullptr,
                                  /*UseInstrInfo=*/false);
}
inline llvm::KnownBits certainBits(const llvm::Value *V,
                                   const llvm::DataLayout &DL) {
  return llvm::computeKnownBits(V, DL, /*Depth=*/0, nullptr, nullptr, nullptr,
                                /*UseInstrInfo=*/false);
}

/// Readies \p New to take the blocks of \p Old.
inline void copyDebugInfoFormat(llvm::Function &New,
                                const llvm::Function &Old) {
  New.setIsNewDbgInfoFormat(Old.IsNewDbgInfoFormat);
}

struct PassGate : llvm::OptPassGate {
  virtual bool admits(llvm::StringRef Pass, llvm::StringRef Unit) const = 0;
  bool shouldRunPass(llvm::StringRef Pass, llvm::StringRef Unit) final {
    return admits(Pass, Unit);
  }
};

} // namespace omptarget_asan

#else

#include "llvm/Plugins/PassPlugin.h"

namespace omptarget_asan {

using IndexScales = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

inline llvm::Attribute noCaptureAttribute(llvm::LLVMContext &Context) {
  return llvm::Attribute::getWithCaptureInfo(Context,
                                             llvm::CaptureInfo::none());
}

inline llvm::Function *
declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID ID,
                 llvm::ArrayRef<llvm::Type *> Overloads) {
  return llvm::Intrinsic::getOrInsertDeclaration(&M, ID, Overloads);
}

inline llvm::SCEVExpander createExpander(llvm::ScalarEvolution &SE,
                                         const char *Name) {
  return llvm::SCEVExpander(SE, Name);
}

inline bool mayBeCaptured(const llvm::Value *Pointer) {
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true);
}

inline unsigned certainSignBits(const llvm::Value *V,
                                const llvm::DataLayout &DL) {
  return llvm::ComputeNumSignBits(V, DL, nullptr, nullptr, nullptr,
                                  /*UseInstrInfo=*/false);
}
inline llvm::KnownBits certainBits(const llvm::Value *V,
                                   const llvm::DataLayout &DL) {
  return llvm::computeKnownBits(V, DL, nullptr, nullptr, nullptr,
                                /*UseInstrInfo=*/false);
}

/// There is only one format.
inline void copyDebugInfoFormat(llvm::Function &, const llvm::Function &) {}

struct PassGate : llvm::OptPassGate {
  virtual bool admits(llvm::StringRef Pass, llvm::StringRef Unit) const = 0;
  bool shouldRunPass(llvm::StringRef Pass, llvm::StringRef Unit) const final {
    return admits(Pass, Unit);
  }
};

} // namespace omptarget_asan

#endif

#endif // OMPTARGET_ASAN_PASSES_LLVMVERSION_H
