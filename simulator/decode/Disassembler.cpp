//===- Disassembler.cpp - Machine code to assembly text -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "decode/Disassembler.h"

#include "common/LlvmVersion.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"

#include <mutex>

using namespace llvm;

namespace amdgpusim {

std::string featuresOf(const Architecture &Arch) {
  std::string Features = "+wavefrontsize" + std::to_string(Arch.WaveSize);
  // Otherwise the upper half of a register can pass for another register.
  if (DecodesRegisterHalves && Arch.isRdna3OrLater())
    Features += ",+real-true16";
  return Features;
}

static void *createContext(const Architecture &Arch) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
  });
  void *Context = LLVMCreateDisasmCPUFeatures(
      "amdgcn-amd-amdhsa", Arch.Name.str().c_str(), featuresOf(Arch).c_str(),
      /*DisInfo=*/nullptr, /*TagType=*/0, /*GetOpInfo=*/nullptr,
      /*SymbolLookUp=*/nullptr);
  if (!Context)
    report_fatal_error("this LLVM has no AMDGPU disassembler");
  return Context;
}

Disassembler::Disassembler(const Architecture &Arch)
    : Context(createContext(Arch), LLVMDisasmDispose) {}

/// No buffer instruction can take its offset from a literal, and LLVM 22
/// crashes on one that claims to.
static bool isBufferWithLiteral(ArrayRef<uint8_t> Bytes) {
  constexpr unsigned Mubuf = 0x38, Mtbuf = 0x3a, Literal = 0xff;
  return Bytes.size() >= 8 && Bytes[7] == Literal &&
         (Bytes[3] >> 2 == Mubuf || Bytes[3] >> 2 == Mtbuf);
}

Disassembler::Result Disassembler::decode(ArrayRef<uint8_t> Bytes) const {
  if (isBufferWithLiteral(Bytes))
    return {"", 0};
  char Text[256] = "";
  unsigned Size =
      LLVMDisasmInstruction(Context.get(), const_cast<uint8_t *>(Bytes.data()),
                            Bytes.size(), /*PC=*/0, Text, sizeof(Text));
  return {StringRef(Text).trim().str(), Size};
}

} // namespace amdgpusim
