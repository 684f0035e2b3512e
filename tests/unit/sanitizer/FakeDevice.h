//===- FakeDevice.h - A device whose memory is the host's -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_SANITIZER_FAKEDEVICE_H
#define OMPTARGET_ASAN_SANITIZER_FAKEDEVICE_H

#include "Device.h"
#include <cstring>
#include <map>
#include <sys/mman.h>

namespace omptarget_asan {

class FakeDevice : public Device {
public:
  ~FakeDevice() override {
    for (auto [Address, Size] : Blocks)
      munmap(reinterpret_cast<void *>(Address), Size);
  }

  int number() const override { return 0; }

  llvm::Expected<uint64_t> allocate(uint64_t Size, MemoryKind) override {
    if (Size > Capacity - Used)
      return llvm::createStringError("out of memory");
    void *Block = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Used += Size;
    ++NumAllocations;
    return Blocks.emplace(reinterpret_cast<uint64_t>(Block), Size).first->first;
  }

  llvm::Error release(uint64_t Address, MemoryKind) override {
    auto Block = Blocks.extract(Address);
    if (!Block)
      return llvm::createStringError("not allocated");
    Used -= Block.mapped();
    munmap(reinterpret_cast<void *>(Address), Block.mapped());
    return llvm::Error::success();
  }

  llvm::Error write(llvm::ArrayRef<Patch> Patches) override {
    for (const Patch &P : Patches) {
      std::memcpy(reinterpret_cast<void *>(P.Address), P.Bytes.data(),
                  P.Bytes.size());
      BytesWritten += P.Bytes.size();
    }
    return llvm::Error::success();
  }

  llvm::Error read(uint64_t Address,
                   llvm::MutableArrayRef<char> Bytes) override {
    std::memcpy(Bytes.data(), reinterpret_cast<void *>(Address), Bytes.size());
    return llvm::Error::success();
  }

  bool tryRead(uint64_t Address, llvm::MutableArrayRef<char> Bytes) override {
    return !llvm::errorToBool(read(Address, Bytes));
  }

  std::optional<Range> findReachableMemory(uint64_t) override {
    return std::nullopt;
  }

  uint64_t Capacity = uint64_t(1) << 36;
  uint64_t Used = 0;
  uint64_t NumAllocations = 0;
  uint64_t BytesWritten = 0;

private:
  std::map<uint64_t, uint64_t> Blocks;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_SANITIZER_FAKEDEVICE_H
