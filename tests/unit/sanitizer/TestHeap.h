//===- TestHeap.h - The device heap, in host memory -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_SANITIZER_TESTHEAP_H
#define OMPTARGET_ASAN_SANITIZER_TESTHEAP_H

#include "omptarget-asan/Heap.h"
#include <vector>

namespace omptarget_asan {

class TestHeap {
public:
  TestHeap(uint64_t Size, uint64_t Quarantine) {
    Size += abi::Heap::PoolBytes;
    Words.resize(Size / sizeof(uint64_t));
    (*this)->Size = Size;
    (*this)->Quarantine = Quarantine;
    (*this)->Carved.store(abi::Heap::headerSize(Size));
  }

  abi::Heap *operator->() {
    return reinterpret_cast<abi::Heap *>(Words.data());
  }
  abi::Chunk *allocate(uint64_t Size) {
    return (*this)->allocate(Size, abi::Chunk::Allocated, 1);
  }

private:
  std::vector<uint64_t> Words;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_SANITIZER_TESTHEAP_H
