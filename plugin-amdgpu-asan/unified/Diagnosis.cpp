//===- Diagnosis.cpp - Bad accesses to host memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnosis.h"
#include "program/types/ItemTypes.h"
#include "report/Explanation.h"
#include "report/HostMemory.h"
#include "report/Objects.h"
#include "report/Overflows.h"
#include "report/Symbolizer.h"
#include "report/pointers/StoredPointers.h"
#include "unified/CleanRanges.h"
#include "unified/PointerNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::unified;
using abi::HostShadow;

/// How far a report looks for the end of an object, and of a redzone.
static constexpr uint64_t MaxObjectSize = uint64_t(4) << 30,
                          MaxRedzoneSize = 256 << 10;

namespace {

struct Subscript {
  TypedObject::Section Array;
  int64_t Index;
};

struct BadHostAccess {
  /// The pointer or the variable through which the kernel reaches the object.
  std::string Source;
  bool IsCertain = false;
  std::optional<Subscript> Outside;

  void explain(Explanation &Out) const;
};

} // namespace

static StringRef remedyFor(const Report &R) {
  switch (R.Kind) {
  case BugKind::HeapUseAfterFree:
    return "free it only after the last region that uses it has ended, and "
           "set pointers anew after a realloc or a container's growth.";
  case BugKind::StackUseAfterScope:
  case BugKind::StackUseAfterReturn:
    return "the variable's life has ended. Declare it further out, or wait "
           "for a 'nowait' region before leaving its scope.";
  case BugKind::ContainerOverflow:
    return "the access is within the container's capacity, but not its size. "
           "Correct the index, or resize the container first.";
  case BugKind::UseAfterPoison:
    return "";
  case BugKind::HeapBufferOverflow:
    return "correct the index, or allocate more.";
  default:
    return "correct the index, or make the variable larger.";
  }
}

void BadHostAccess::explain(Explanation &Out) const {
  const Report &R = Out.report();
  if (!Source.empty() && (!R.Object || Source != R.Object->Name))
    Out.note(formatv("{0} {1}comes from '{2}', which points to host memory",
                     hex(R.What.bytes().Begin), IsCertain ? "" : "probably ",
                     Source));
  if (!R.Object)
    Out.note(hex(R.What.bytes().Begin) +
             " is host memory that the program may not use");
  std::string Remedy = remedyFor(R).str();
  if (!Outside)
    return Out.setHint(Remedy);
  Remedy[0] = toUpper(Remedy[0]);
  Out.setHint(describeIndex(Outside->Array, Outside->Index) + " " + Remedy);
}

/// As host ASan names it, but for its finer kinds of overflow on the stack.
static BugKind kindOf(Poison P) {
  switch (P) {
  case Poison::HeapRedzone:
  case Poison::ArrayCookie:
    return BugKind::HeapBufferOverflow;
  case Poison::GlobalRedzone:
    return BugKind::GlobalBufferOverflow;
  case Poison::Freed:
    return BugKind::HeapUseAfterFree;
  case Poison::AfterScope:
    return BugKind::StackUseAfterScope;
  case Poison::AfterReturn:
    return BugKind::StackUseAfterReturn;
  case Poison::Container:
    return BugKind::ContainerOverflow;
  default:
    return isRedzone(P) ? BugKind::StackBufferOverflow
                        : BugKind::UseAfterPoison;
  }
}

/// The object that holds \p Address.
static std::optional<HostObject> objectAt(HostShadow Shadow, uint64_t Address) {
  // Host ASan gives any global that begins within 64 bytes after an address.
  for (uint64_t Back = 0; Back <= 64; Back += HostShadow::Granule)
    if (std::optional<HostObject> Found = findHostObject(Address - Back);
        Found && Found->Addresses.contains(Address))
      return Found;
  // It does not know a variable-length array, whose bounds the shadow has.
  if (!Shadow.covers(Address) || Shadow.isPoisoned(Address))
    return std::nullopt;
  Range Clean = scanForPoison(Shadow, Address,
                              neighbourhoodOf(Shadow, Address, MaxObjectSize));
  if (poisonAt(Shadow, Clean.Begin - 1) != Poison::AllocaLeft)
    return std::nullopt;
  return HostObject{MemoryObject::HostStack, "", Clean, {}, {}};
}

/// The object that holds \p Address, or the nearer of the two around its
/// redzone.
static std::optional<HostObject> objectNear(HostShadow Shadow,
                                            uint64_t Address) {
  // On the heap, host ASan prefers a live block to a freed one, and knows empty
  // ones.
  if (poisonAt(Shadow, Address) == Poison::HeapRedzone)
    return findHostObject(Address);
  for (uint64_t Distance = 0; Distance < MaxRedzoneSize; ++Distance)
    for (uint64_t At : {Address - Distance, Address + Distance})
      if (!isRedzone(poisonAt(Shadow, At)))
        return objectAt(Shadow, At);
  return std::nullopt;
}

/// The first byte of \p Access that may not be used.
static uint64_t firstBadByte(HostShadow Shadow, Range Access) {
  if (Shadow.isPoisoned(Access.Begin))
    return Access.Begin;
  Range Limits = neighbourhoodOf(Shadow, Access.Begin, MaxObjectSize);
  uint64_t End =
      scanForPoison(Shadow, Access.Begin, intersect(Access, Limits)).End;
  return End < Access.End ? End : Access.Begin;
}

static std::optional<Subscript> findSubscript(const TypedObject &Target,
                                              Range Object, uint64_t Bad) {
  std::optional<TypedObject::Section> S =
      Target.sectionAt(hullOf(Object, {Bad, Bad + 1}));
  if (!S)
    return std::nullopt;
  S->First = S->indexOf(Object.Begin - 1) + 1;
  S->Last = S->indexOf(Object.End) - 1;
  if (S->First > S->Last)
    return std::nullopt;
  return Subscript{*S, S->indexOf(Bad)};
}

/// The type of a host variable that the region's own file declares.
static std::optional<TypedObject> typeOf(const MemoryObject &Variable,
                                         const TargetRegion &Region,
                                         const ProgramState &State) {
  std::optional<Symbolizer::HostPlace> Place =
      State.Symbols.findPlace(Region.Launched);
  if (!Place || Variable.Name.empty())
    return std::nullopt;
  return findTypeOf({Variable.Name}, Variable.Addresses, Place->Module,
                    Region.Directive.File);
}

/// Also names the variable of \p R.
static BadHostAccess findCause(Report &R, uint64_t Bad, const Device &D,
                               const KernelArgument *Traced,
                               const TargetRegion &Region,
                               const ProgramState &State) {
  Range Object = R.Object ? R.Object->Addresses : Range{Bad, Bad + 1};
  std::optional<TypedObject> Type;
  if (std::optional<NamedPointer> Named =
          findPointerTo(Object, Traced, Region, State)) {
    R.Variable = Named->Item;
    R.Pointer = Named->Stored;
    Type = Named->Target;
  } else if (std::vector<StoredPointer> OnDevice =
                 findStoredPointers(Object, R, D, &Region, State);
             OnDevice.size() == 1) {
    R.Variable = OnDevice[0].Holder.Name;
    R.Pointer = OnDevice[0].Expression;
  }
  BadHostAccess Why = {R.Pointer.empty() ? R.Variable : R.Pointer,
                       /*IsCertain=*/Traced != nullptr, std::nullopt};
  if (!R.Object)
    return Why;
  if (R.Variable.empty())
    R.Variable = R.Object->Name;
  if (!Type)
    Type = typeOf(*R.Object, Region, State);
  if (Type && !Object.contains(Bad))
    Why.Outside = findSubscript(*Type, Object, Bad);
  return Why;
}

bool unified::diagnoseHostAccess(Report &R, const abi::Finding &F,
                                 const Device &D, const KernelArgument *Traced,
                                 const TargetRegion &Region,
                                 const ProgramState &State) {
  std::optional<HostShadow> Shadow = findHostShadow();
  bool HasLeftObject = F.Kind == abi::Fault::Overflow;
  if (!Shadow || !Shadow->covers(HasLeftObject ? F.Object.Begin : F.Address))
    return false;

  uint64_t Bad;
  std::optional<HostObject> Object;
  if (HasLeftObject) {
    Object = objectAt(*Shadow, F.Object.End - 1);
    if (!Object)
      return false;
    Bad = F.Object.contains(F.Address) ? F.Object.End : F.Address;
    R.Kind = Object->Kind == MemoryObject::HostHeap
                 ? BugKind::HeapBufferOverflow
             : Object->Kind == MemoryObject::HostGlobal
                 ? BugKind::GlobalBufferOverflow
                 : BugKind::StackBufferOverflow;
  } else {
    Bad = firstBadByte(*Shadow, R.What.bytes());
    R.Kind = kindOf(poisonAt(*Shadow, Bad));
    Object = objectNear(*Shadow, Bad == F.Address ? Bad : Bad - 1);
  }

  if (Object)
    R.setObject(describe(*Object, State.Symbols));
  R.Why = findCause(R, Bad, D, Traced, Region, State);
  return true;
}
