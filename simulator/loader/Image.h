//===- Image.h - A code object in a device's memory -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LOADER_IMAGE_H
#define SIMULATOR_LOADER_IMAGE_H

#include "decode/CodeCache.h"
#include "memory/Allocator.h"

#include "llvm/ADT/StringMap.h"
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

/// One contiguous allocation, with a single load delta.
class Image {
public:
  /// Loads and relocates \p Elf, which may hold anything.
  static llvm::Expected<std::shared_ptr<Image>> load(llvm::StringRef Elf,
                                                     const Architecture &Arch,
                                                     unsigned Device,
                                                     Allocator &Memory);

  Image(const Image &) = delete;
  ~Image() { unload(); }

  /// Frees the device memory. Waves that still run the code will fault.
  void unload();

  unsigned device() const { return Device; }
  uint64_t loadDelta() const { return Range->Address; }
  bool contains(uint64_t Address) const { return Range->contains(Address); }
  CodeCache &code() { return *Code; }

  const std::vector<Symbol> &symbols() const { return Symbols; }
  /// The kernel whose descriptor is at \p Address.
  const Symbol *findKernel(uint64_t Address) const;

private:
  friend class ImageLoader;
  Image(Allocator &Memory, unsigned Device) : Memory(Memory), Device(Device) {}

  Allocator &Memory;
  const unsigned Device;
  bool IsLoaded = false;
  std::shared_ptr<const Mapping> Range;
  std::unique_ptr<CodeCache> Code;
  std::vector<Symbol> Symbols;
  std::map<uint64_t, size_t> KernelAt;
};

/// The images that are loaded on all devices. Thread-safe.
class ImageSet {
public:
  void add(std::shared_ptr<Image> Loaded);
  void remove(const std::shared_ptr<Image> &Loaded);
  std::shared_ptr<Image> find(uint64_t Address, unsigned Device) const;

private:
  mutable std::mutex Mutex;
  std::vector<std::shared_ptr<Image>> Images;
};

} // namespace amdgpusim

#endif // SIMULATOR_LOADER_IMAGE_H
