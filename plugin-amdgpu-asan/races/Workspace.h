//===- Workspace.h - Device memory for the race checks ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_WORKSPACE_H
#define OMPTARGET_ASAN_RACES_WORKSPACE_H

#include "Device.h"

namespace omptarget_asan::races {

/// The memory of one launch at a time. Its cells are laid out anew for each,
/// and their stamps make what earlier ones have left harmless.
class Workspace {
public:
  explicit Workspace(Device &D) : D(D) {}

  /// Readies this many bytes of each part. Returns false if there is no room.
  llvm::Expected<bool> prepare(uint64_t CellBytes, uint64_t TableBytes);
  llvm::Error release();

  Device &device() const { return D; }
  /// These hold nothing with the current stamp.
  uint64_t cells() const { return Cells.Begin; }
  /// These are zero.
  uint64_t tables() const { return Tables.Begin; }
  uint32_t stamp() const { return Stamp; }

private:
  llvm::Error release(Range &Part);
  llvm::Expected<bool> grow(Range &Part, uint64_t Size);

  Device &D;
  Range Cells = {}, Tables = {};
  uint32_t Stamp = 0;
  /// The bytes of Cells that were cleared since Stamp began again.
  uint64_t Cleared = 0;
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_WORKSPACE_H
