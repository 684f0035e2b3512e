//===- LoadedCode.h - Machine code in a device's memory ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LOADER_LOADEDCODE_H
#define SIMULATOR_LOADER_LOADEDCODE_H

#include "decode/CodeCache.h"

#include "llvm/Support/AMDHSAKernelDescriptor.h"

#include <optional>

namespace amdgpusim {

struct Symbol {
  std::string Name;
  unsigned Device;
  uint64_t Address;
  uint64_t Size;
  /// Set if this is a kernel's ".kd" symbol.
  std::optional<llvm::amdhsa::kernel_descriptor_t> Kernel;
};

/// Fails unless \p Descriptor is for waves of the size that \p Arch has.
inline llvm::Error checkWaveSize(const Symbol &Descriptor,
                                 const Architecture &Arch) {
  bool IsWave32 = Descriptor.Kernel->kernel_code_properties &
                  llvm::amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  if (IsWave32 == (Arch.WaveSize == 32))
    return llvm::Error::success();
  return llvm::createStringError("'" + Descriptor.Name + "' is not for wave" +
                                 llvm::Twine(Arch.WaveSize));
}

/// A code object, whichever loader put it there.
class LoadedCode {
public:
  LoadedCode(const LoadedCode &) = delete;
  virtual ~LoadedCode() = default;

  unsigned device() const { return Device; }
  uint64_t loadDelta() const { return Extent.Address; }
  bool contains(uint64_t Address) const { return Extent.contains(Address); }
  CodeCache &code() { return *Code; }

  /// The kernel whose descriptor is at \p Address.
  virtual const Symbol *findKernel(uint64_t Address) = 0;

protected:
  explicit LoadedCode(unsigned Device) : Device(Device) {}

  const unsigned Device;
  std::shared_ptr<const Mapping> Range;
  /// The part of Range that it takes up.
  Window Extent;
  std::unique_ptr<CodeCache> Code;
};

/// The code on all devices. Thread-safe.
class CodeMap {
public:
  virtual ~CodeMap() = default;
  virtual std::shared_ptr<LoadedCode> find(uint64_t Address,
                                           unsigned Device) = 0;
};

} // namespace amdgpusim

#endif // SIMULATOR_LOADER_LOADEDCODE_H
