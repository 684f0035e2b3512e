//===- XnackAdvice.cpp - What XNACK has to do with a fault ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "XnackAdvice.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

struct LacksXnack {
  Cause Pointer;
  bool CanBeTurnedOn;

  void explain(Explanation &Out) const {
    Pointer.explain(Out);
    Out.note(formatv("the program requires unified_shared_memory, so its maps "
                     "make no device copies. But a GPU reaches the host's "
                     "memory only with XNACK, which retries an access after a "
                     "page fault, and {0}",
                     CanBeTurnedOn ? "XNACK is off" : "this GPU has no XNACK"));
    const std::string &Variable = Out.report().Variable;
    Out.setHint(formatv(
        "either run with HSA_XNACK=1{0}, or remove the requirement and map "
        "what the region uses{1}.",
        CanBeTurnedOn ? ""
                      : " on a GPU that has XNACK, such as an MI200 or MI300",
        Variable.empty() ? "" : ", such as '" + Variable + "'"));
  }
};

struct ReliesOnXnack {
  Cause Pointer;

  void explain(Explanation &Out) const {
    Pointer.explain(Out);
    Out.note("XNACK is on, so this GPU could reach it, but others cannot. If "
             "the program means to share the host's memory, it should say "
             "'requires unified_shared_memory'; on an APU, "
             "LIBOMPTARGET_ASAN=zero_copy=1 has the same effect");
  }
};

} // namespace

void unified::addXnackAdvice(Report &R, HostAccess Host, Xnack OfDevice) {
  // XNACK would not bring freed memory back.
  if (R.Object && R.Object->Released)
    return;
  if (Host == HostAccess::LacksXnack)
    R.Why = LacksXnack{R.Why, OfDevice == Xnack::Off};
  else if (Host == HostAccess::Refused && OfDevice == Xnack::On)
    R.Why = ReliesOnXnack{R.Why};
}
