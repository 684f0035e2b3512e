//===- Tracing.cpp - Statistics and debug output --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tracing.h"
#include "Passes.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static cl::list<std::string>
    TracedPasses("omptarget-asan-debug", cl::CommaSeparated,
                 cl::value_desc("pass"),
                 cl::desc("Print the decisions of these passes"));

static cl::opt<bool>
    PrintsStatistics("omptarget-asan-stats",
                     cl::desc("Print what the passes have done"),
                     cl::callback([](const bool &IsOn) {
                       if (IsOn)
                         EnableStatistics(/*DoPrintOnExit=*/false);
                     }));

bool omptarget_asan::isTraced(StringRef Type) {
  return is_contained(TracedPasses, Type);
}

PreservedAnalyses PrintStatisticsPass::run(Module &, ModuleAnalysisManager &) {
  if (PrintsStatistics) {
    PrintStatistics(errs());
    ResetStatistics();
  }
  return PreservedAnalyses::all();
}
