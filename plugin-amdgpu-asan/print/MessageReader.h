//===- MessageReader.h - The consumer of Print.h's protocol -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PRINT_MESSAGEREADER_H
#define OMPTARGET_ASAN_PRINT_MESSAGEREADER_H

#include "omptarget-asan/Print.h"
#include "queue/ReadWindow.h"
#include <string>
#include <vector>

namespace omptarget_asan {

/// Stays inside the ring whatever a wild kernel has written there.
class MessageReader {
public:
  MessageReader(abi::PrintRing &Ring, uint64_t NumSlots)
      : Ring(Ring), Window(NumSlots) {}

  /// The messages published since the last call. Of two that the program
  /// orders, the later never comes first.
  std::vector<std::string> drain();

private:
  std::string copy(uint64_t Slot, uint64_t Size) const;

  abi::PrintRing &Ring;
  ReadWindow Window;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PRINT_MESSAGEREADER_H
