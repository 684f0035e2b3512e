//===- Explanation.cpp - A report in words --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Explanation.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include <utility>

using namespace llvm;
using namespace omptarget_asan;

std::string omptarget_asan::hex(uint64_t Address) {
  return formatv("{0:x}", Address);
}

std::string omptarget_asan::mapClause(StringRef MapType, const Twine &Item) {
  StringRef Type = MapType.split(',').first;
  return ("map(" + Type + (Type.empty() ? "" : ": ") + Item + ")").str();
}

StringRef omptarget_asan::mapTypeFor(const Access &A) {
  return A.Kind == Access::Write ? "tofrom" : "to";
}

std::string omptarget_asan::nounFor(const MemoryObject &Object) {
  std::string Name =
      Object.Name.empty() ? "" : (" '" + Object.Name + "'").str();
  if (!Object.Contents.empty())
    Name = " '" + Object.Contents + "'";
  if (Object.Declaration)
    Name += ", declared at " + Object.Declaration.str();
  switch (Object.Kind) {
  case MemoryObject::DeviceCopy:
    return "device copy of" + (Name.empty() ? " a mapped variable" : Name);
  case MemoryObject::Firstprivate:
    return "firstprivate variable" + Name;
  case MemoryObject::Explicit:
    return "region from " + Object.Name.str();
  case MemoryObject::Global:
    return "global variable" + Name;
  case MemoryObject::TeamShared:
    return "team-shared variable" + Name;
  case MemoryObject::Private:
    return "private variable" + Name;
  case MemoryObject::DynamicLDS:
    return "dynamic team-shared memory";
  case MemoryObject::DeviceMalloc:
    return "region from the device's malloc";
  case MemoryObject::DeviceHeap:
    return "device heap";
  case MemoryObject::RuntimeBuffer:
    return "buffer of the OpenMP runtime";
  case MemoryObject::ImageData:
    return "data of the device image";
  case MemoryObject::ImageCode:
    return "code of the device image";
  case MemoryObject::Foreign:
    return "region that was locked, registered or allocated by another library";
  case MemoryObject::Forgotten:
    return "region, which has since been released";
  case MemoryObject::HostCopy:
    return "host copy of" + (Name.empty() ? " a mapped variable" : Name);
  case MemoryObject::HostHeap:
    return "host heap region";
  case MemoryObject::HostStack:
    return "host stack variable" + Name;
  case MemoryObject::HostGlobal:
    return "host global variable" + Name;
  }
  llvm_unreachable("unknown kind of object");
}

Explanation::Explanation(const Report &R) : R(R) {
  R.Why.explain(*this);
  describeObject();
}

void Explanation::note(const Twine &Text, StackTrace Stack) {
  Notes.push_back({Text.str(), std::move(Stack)});
}

void Explanation::note(const Twine &Verb, const PastEvent &Event) {
  std::string Place = Event.Directive ? " at " + Event.Directive.str() : "";
  std::string Actor = Event.Thread
                          ? formatv("by thread T{0}", *Event.Thread).str()
                          : "on the device";
  note(Verb + Place + " " + Actor + " here:", Event.Stack);
}

void Explanation::describeHistory(const MemoryObject &Object) {
  bool IsMapped = !Object.MapType.empty();
  if (Object.Released)
    note(IsMapped ? "unmapped" : "freed", *Object.Released);
  if (Object.Created && IsMapped)
    note("mapped (" + Object.MapType + ")", *Object.Created);
  else if (Object.Created)
    note("allocated", *Object.Created);
}

void Explanation::describeObject() {
  if (!R.Object || std::exchange(HasDescribedObject, true))
    return;
  // Of an access that runs over the end, the first bad byte is described.
  abi::Range Bytes = R.What.bytes(), Object = R.Object->Addresses;
  uint64_t Address = Bytes.Begin;
  if (Object.contains(Address) && !Object.contains(Address, Bytes.size()))
    Address = Object.End;

  uint64_t Distance = Address - Object.Begin;
  StringRef Side = "inside";
  if (Address < Object.Begin) {
    Distance = Object.Begin - Address;
    Side = "before";
  } else if (Address >= Object.End) {
    Distance = Address - Object.End;
    Side = "after";
  }
  note(formatv("{0} is {1} bytes {2} the {3}-byte {4}", hex(Address), Distance,
               Side, Object.size(), nounFor(*R.Object)));
  describeHistory(*R.Object);
}

std::string Explanation::action() const {
  static constexpr StringLiteral Sides[] = {"", " on the host",
                                            " on the device"};
  const Access &A = R.What;
  std::string Address = hex(A.Address.value_or(0));
  std::string Extent = (A.Size ? " of size " + std::to_string(*A.Size) : "") +
                       (A.Address ? " at " + Address : "") +
                       Sides[A.CopyEnd].str();
  switch (A.Kind) {
  case Access::Read:
    return "READ" + Extent;
  case Access::Write:
    return "WRITE" + Extent;
  case Access::Call:
    return "CALL to " + Address;
  case Access::Free:
    return "FREE of " + Address;
  case Access::Allocation:
    return "ALLOCATION" + Extent;
  case Access::StackGrowth:
    return "CALL with the stack pointer at " + Address;
  case Access::Leak:
    return "LEAK" + Extent;
  case Access::Map:
    return "MAP" + Extent;
  case Access::Trap:
    return "TRAP";
  case Access::Unknown:
    return "ACCESS" + Extent;
  case Access::Failure:
    return "FAILURE";
  }
  llvm_unreachable("unknown kind of access");
}

std::string Explanation::actor() const {
  if (const auto *Device = std::get_if<DeviceThread>(&R.Who))
    return formatv("team {0} thread {1}", Device->Team, Device->Thread);
  if (std::holds_alternative<UnknownThread>(R.Who))
    return "a kernel";
  const auto &Host = std::get<HostThread>(R.Who);
  if (Host.Item.empty())
    return formatv("thread T{0}", Host.Thread);
  return formatv("thread T{0}, which is {1} '{2}'", Host.Thread,
                 R.What.Kind == Access::Map ? "mapping" : "copying", Host.Item);
}
