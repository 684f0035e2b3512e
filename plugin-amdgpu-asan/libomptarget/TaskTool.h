//===- TaskTool.h - Follows the host's tasks --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An OMPT tool, since only libomp sees every wait and every dependence, also
// those in code that has no checks. It starts only in a program with race
// checks.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_TASKTOOL_H
#define OMPTARGET_ASAN_LIBOMPTARGET_TASKTOOL_H

#include "races/TaskGraph.h"

namespace omptarget_asan::races {

/// Has the tool start, unless libomp has started already.
void requestTaskTool();

/// 0 if the tool is not running.
TaskId currentTask();

/// The thread's next task is a deferred target task.
void expectTargetTask();
/// Waits for that task, unless it depends on one that has not finished.
void awaitTargetTask();

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_LIBOMPTARGET_TASKTOOL_H
