//===- Causes.cpp - Why two accesses race ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Causes.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using abi::races::Idiom;
using abi::races::isAtomic;
using abi::races::writes;

/// As a clause would list it, or empty.
static std::string variableOf(const Report &R) {
  return R.Object && R.Object->Contents.empty() ? R.Variable
         : R.Object                             ? R.Object->Contents
                                                : "";
}

/// Null if no reduction has the operation.
static const char *reductionOf(Idiom Update) {
  switch (Update) {
  case Idiom::Add:
    return "+";
  case Idiom::Multiply:
    return "*";
  case Idiom::And:
    return "&";
  case Idiom::Or:
    return "|";
  case Idiom::Xor:
    return "^";
  case Idiom::Min:
    return "min";
  case Idiom::Max:
    return "max";
  default:
    return nullptr;
  }
}

/// The line of the `nowait` that lets \p A and \p B meet, or 0.
static uint32_t nowaitBetween(const Site &A, const Site &B) {
  if (A.InNowait == B.InNowait)
    return 0;
  if (A.InNowait && B.AfterNowait)
    return B.InNowait && A.AfterNowait ? std::min(A.InNowait, B.InNowait)
                                       : A.InNowait;
  return A.AfterNowait ? B.InNowait : 0;
}

static std::string findCure(const Site &A, const Site &B, bool IsOtherTeam,
                            const Report &R) {
  std::string Name = variableOf(R);
  std::string Quoted = Name.empty() ? "the variable" : "'" + Name + "'";
  bool IsScalar = R.Object && R.Object->Addresses.size() == R.What.Size;
  auto Both = [&](auto Test) { return Test(A) && Test(B); };

  if (uint32_t Line = IsOtherTeam ? 0 : nowaitBetween(A, B))
    return formatv("the 'nowait' at line {0} removed the barrier between these "
                   "accesses; remove it.",
                   Line);
  const char *Operator =
      A.Context == B.Context ? reductionOf(A.Context) : nullptr;
  std::string Reduction =
      formatv("'reduction({0}: {1})'", Operator ? Operator : "...", Name);
  if (IsOtherTeam && Both([](auto &S) { return S.Combines; }))
    return "each team combines its own result into " + Quoted + "; add " +
           Reduction + " to the 'teams' directive too.";
  if (Both([](auto &S) { return S.Context == Idiom::Scratch; }) &&
      (IsScalar || A.Text == B.Text))
    return "each thread sets " + Quoted + " before it reads it; make " +
           Quoted + " private" +
           (IsScalar ? ", with 'private(" + Name + ")'." : ".");
  if (Both([](auto &S) { return S.Context >= Idiom::Add; })) {
    if (IsScalar && Operator && !Name.empty())
      return formatv("several {0} update {1}; add {2}, or use 'omp atomic'.",
                     IsOtherTeam ? "teams" : "threads", Quoted, Reduction);
    return "several threads update the same " +
           (IsScalar ? "variable" : "element of " + Quoted) +
           "; use 'omp atomic'.";
  }
  if (isAtomic(A.Kind) != isAtomic(B.Kind))
    return "only one of the two accesses is atomic; use 'omp atomic' for the "
           "other too, or order them.";
  if (Both([](auto &S) { return writes(S.Kind); }) && A.Text == B.Text)
    return IsScalar ? "the threads write different values; make " + Quoted +
                          " private or lastprivate, or let only one write it."
                    : "several threads write different values to the same "
                      "element of " +
                          Quoted + "; check the index, or make it private.";
  if (IsOtherTeam)
    return "nothing orders the teams of a kernel; write to another array, or "
           "split the target region in two.";
  return "no barrier lies between these accesses. If they are in one loop, its "
         "iterations depend on each other.";
}

void KernelRace::explain(Explanation &Out) const {
  if (!Other) {
    Out.note(Twine("races with an access by another ") +
             (IsOtherTeam ? "team" : "thread of the team") +
             ", whose place is no longer known");
    return;
  }
  auto Kind = Other->Kind;
  Out.note(
      formatv(
          "races with {0}{1}{2} by {3} here:",
          isAtomic(Kind) ? "an atomic " : "a ", writes(Kind) ? "WRITE" : "READ",
          Other->Size ? " of size " + std::to_string(Other->Size) : "",
          OtherTeam
              ? formatv("team {0} thread {1}", *OtherTeam, OtherThread).str()
              : formatv("thread {0} of another team", OtherThread).str()),
      OtherStack);
  if (Own)
    Out.setHint(findCure(*Own, *Other, IsOtherTeam, Out.report()));
}

/// Such as "the 'target update' at a.c:7:1".
static std::string nameDirective(const MapItem &Item) {
  static constexpr StringLiteral Names[] = {
      "asynchronous copy",        "target region",
      "'target enter data'",      "'target exit data'",
      "end of the 'target data'", "'target update'"};
  return ("the " + Names[int(Item.Kind)] +
          (Item.Directive ? " at " + Item.Directive.str() : ""))
      .str();
}

void UnorderedRegion::explain(Explanation &Out) const {
  StringRef Deed = Earlier.Source == Footprint::Release ? "the unmapping"
                   : Earlier.Source == Footprint::Kernel
                       ? Earlier.IsWrite ? "a WRITE" : "a READ"
                   : Earlier.IsWrite ? "the WRITE of a copy"
                                     : "the READ of a copy";
  std::string First = nameDirective(Earlier.Item);
  Out.note("races with " + Deed + " by " + First +
               ", which is deferred and may still be running:",
           Earlier.Stack);

  std::string Name = variableOf(Out.report());
  // All that matters is that both directives list the same thing.
  Name = Name.empty() ? "..." : Name.substr(0, Name.find(", "));
  bool CanDepend =
      Later.Source < Footprint::HostAccess &&
      Earlier.Item.Kind != DirectiveKind::Routine &&
      (IsLaterDeferred || Later.Item.Kind == DirectiveKind::Target ||
       Later.Item.Kind == DirectiveKind::Update) &&
      Later.Item.Kind != DirectiveKind::Routine;
  if (CanDepend)
    Out.setHint("nothing orders " + nameDirective(Later.Item) + " after " +
                First + "; add 'depend(inout: " + Name +
                ")' to both, or a 'taskwait' between them.");
  else
    Out.setHint("nothing has waited for " + First +
                "; add a 'taskwait' before " +
                (Later.Item.Kind == DirectiveKind::Routine
                     ? "this"
                     : nameDirective(Later.Item)) +
                ".");
}
