//===- KeepQueries.cpp - Leave OpenMP's queries where they are ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// openmp-opt takes all calls of omp_get_num_threads() in one function for one,
// which it makes on entry. The device link inlines parallel regions, so that
// gives a region the answer from outside it. The pass knows the queries only by
// their names.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

/// Those that it merges, and that a parallel region changes.
static constexpr StringLiteral Queries[] = {"__kmpc_global_thread_num",
                                            "omp_get_active_level",
                                            "omp_get_ancestor_thread_num",
                                            "omp_get_level",
                                            "omp_get_num_threads",
                                            "omp_get_team_size",
                                            "omp_in_parallel"};

void omptarget_asan::keepQueries(PassInstrumentationCallbacks &Callbacks) {
  // Its passes over the whole module come earlier, and need the names.
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, const Any &Unit) {
        if (Pass != "OpenMPOptCGSCCPass")
          return;
        Module &M = *any_cast<const LazyCallGraph::SCC *>(Unit)
                         ->begin()
                         ->getFunction()
                         .getParent();
        for (StringRef Name : Queries)
          if (Function *Query = M.getFunction(Name);
              Query && Query->hasLocalLinkage())
            Query->setName(Name + ".kept");
      });
}
