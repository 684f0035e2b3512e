//===- CodeCache.cpp - Blocks, decoded when first reached -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "decode/CodeCache.h"

#include "decode/BlockBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace amdgpusim {

ArrayRef<uint8_t> CodeCache::bytesAt(uint64_t Address) const {
  return {reinterpret_cast<const uint8_t *>(Code.at(Address)),
          Code.Address + Code.Size - Address};
}

const Block &CodeCache::decodeBlock(uint64_t Address, FloatMode Mode) {
  std::lock_guard Lock(Mutex);
  if (const Block *Found = find(Address, Mode))
    return *Found;

  Block &New = Blocks.emplace_back();
  New.Mode = Mode;
  New.End = alignDown(Address, 4);
  BlockBuilder Builder(Arch, New);
  while (!Builder.isComplete() && contains(New.End)) {
    ArrayRef<uint8_t> Bytes = bytesAt(New.End);
    Disassembler::Result Decoded = Decoder.decode(Bytes);
    Builder.add(Decoded.Text, New.End, Decoded.Size,
                support::endian::read32le(Bytes.data()));
  }

  New.Variant = slot(Address).load(std::memory_order_relaxed);
  slot(Address).store(&New, std::memory_order_release);
  return New;
}

std::string CodeCache::describe(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  ArrayRef<uint8_t> Bytes = bytesAt(Address);
  Disassembler::Result Decoded = Decoder.decode(Bytes);
  if (Decoded.Size)
    return Decoded.Text;
  return ".long 0x" + utohexstr(support::endian::read32le(Bytes.data()),
                                /*LowerCase=*/true, /*Width=*/8);
}

} // namespace amdgpusim
