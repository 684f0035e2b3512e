//===- OtherMapping.h - A device copy that was not used ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_OTHERMAPPING_H
#define OMPTARGET_ASAN_REPORT_OTHERMAPPING_H

#include "mapping/Mapping.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

/// A mapping of host data for which a device has found no copy.
struct OtherMapping {
  enum Relation { OnSameDevice, OnOtherDevice, Removed };

  Relation Kind;
  int Device;
  MemoryObject Copy;
  DirectiveKind RemovedBy;

  /// The one that tells most of the host's \p Address and \p D, if any.
  static std::optional<OtherMapping> find(uint64_t Address,
                                          const omptarget_asan::Device &D,
                                          const ProgramState &State);

  void describe(Explanation &Out) const;
  /// How the user could give the device this very copy, to be followed by
  /// another way. Such as "run it with device(0), or ". May be empty.
  std::string remedy() const;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_OTHERMAPPING_H
