//===- CodeCache.h - Blocks, decoded when first reached ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any thread can look a block up without a lock. A thread that misses decodes
// under the mutex, and publishes the block with a release store to its slot.
// Blocks are immutable from then on, and live as long as the cache.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_DECODE_CODECACHE_H
#define SIMULATOR_DECODE_CODECACHE_H

#include "decode/Block.h"
#include "decode/Disassembler.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace amdgpusim {

class CodeCache {
public:
  /// \p Code is the executable part of a loaded image.
  CodeCache(const Architecture &Arch, Window Code)
      : Arch(Arch), Code(Code), Slots(Code.Size / 4), Decoder(Arch) {}

  const Architecture &architecture() const { return Arch; }
  bool contains(uint64_t Address) const { return Code.contains(Address, 4); }

  /// The block at \p Address, which this cache must contain.
  const Block &blockAt(uint64_t Address, FloatMode Mode) {
    const Block *Found = find(Address, Mode);
    return Found ? *Found : decodeBlock(Address, Mode);
  }

  /// The instruction at \p Address, as text.
  std::string describe(uint64_t Address);

private:
  std::atomic<const Block *> &slot(uint64_t Address) {
    return Slots[(Address - Code.Address) / 4];
  }
  const Block *find(uint64_t Address, FloatMode Mode) {
    const Block *Found = slot(Address).load(std::memory_order_acquire);
    while (Found && Found->Mode.Bits != Mode.Bits)
      Found = Found->Variant;
    return Found;
  }
  const Block &decodeBlock(uint64_t Address, FloatMode Mode);
  llvm::ArrayRef<uint8_t> bytesAt(uint64_t Address) const;

  const Architecture &Arch;
  const Window Code;
  std::vector<std::atomic<const Block *>> Slots;

  std::mutex Mutex;
  Disassembler Decoder;
  std::deque<Block> Blocks;
};

} // namespace amdgpusim

#endif // SIMULATOR_DECODE_CODECACHE_H
