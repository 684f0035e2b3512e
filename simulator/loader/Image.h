//===- Image.h - A code object in a device's memory -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LOADER_IMAGE_H
#define SIMULATOR_LOADER_IMAGE_H

#include "loader/LoadedCode.h"
#include "memory/Allocator.h"

namespace amdgpusim {

/// One contiguous allocation, with a single load delta.
class Image final : public LoadedCode {
public:
  /// Loads and relocates \p Elf, which may hold anything.
  static llvm::Expected<std::shared_ptr<Image>> load(llvm::StringRef Elf,
                                                     const Architecture &Arch,
                                                     unsigned Device,
                                                     Allocator &Memory);

  ~Image() override { unload(); }

  /// Frees the device memory. Waves that still run the code will fault.
  void unload();

  const std::vector<Symbol> &symbols() const { return Symbols; }
  const Symbol *findKernel(uint64_t Address) override;

private:
  friend class ImageLoader;
  Image(Allocator &Memory, unsigned Device)
      : LoadedCode(Device), Memory(Memory) {}

  Allocator &Memory;
  bool IsLoaded = false;
  std::vector<Symbol> Symbols;
  std::map<uint64_t, size_t> KernelAt;
};

class ImageSet final : public CodeMap {
public:
  void add(std::shared_ptr<Image> Loaded);
  void remove(const std::shared_ptr<Image> &Loaded);
  std::shared_ptr<LoadedCode> find(uint64_t Address, unsigned Device) override;

private:
  std::mutex Mutex;
  std::vector<std::shared_ptr<Image>> Images;
};

} // namespace amdgpusim

#endif // SIMULATOR_LOADER_IMAGE_H
