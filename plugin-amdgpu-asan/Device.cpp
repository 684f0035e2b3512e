//===- Device.cpp - All that the sanitizer asks of a GPU ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;

Expected<uint64_t> Device::allocateInitialized(uint64_t Size,
                                               uint64_t ZeroedSize,
                                               ArrayRef<uint64_t> Header) {
  Expected<uint64_t> Address = allocate(Size, MemoryKind::Device);
  if (!Address)
    return Address;
  std::vector<uint64_t> Words(Header.begin(), Header.end());
  Words.resize(divideCeil(ZeroedSize, sizeof(uint64_t)));
  if (Error E = write(Patch{
          *Address, {reinterpret_cast<char *>(Words.data()), ZeroedSize}}))
    return joinErrors(std::move(E), release(*Address, MemoryKind::Device));
  return Address;
}

Error Device::clear(Range Bytes) {
  std::vector<char> Zeros(Bytes.size());
  return Zeros.empty() ? Error::success() : write(Patch{Bytes.Begin, Zeros});
}
