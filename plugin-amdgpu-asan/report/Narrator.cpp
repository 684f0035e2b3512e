//===- Narrator.cpp - Explains an address to the user ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Narrator.h"
#include "program/Image.h"
#include "report/HostMemory.h"
#include "report/Symbolizer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

std::string omptarget_asan::hex(uint64_t Address) {
  return formatv("{0:x}", Address);
}

static std::string quote(StringRef Name) {
  return Name.empty() ? "" : (" '" + Name + "'").str();
}

static std::string declaredAt(const SourceLocation &Place) {
  return Place ? ", declared at " + Place.str() : "";
}

void Narrator::describe(Range Bytes, Range Object, const Twine &What) {
  // Of an access that runs over the end, the first bad byte is described.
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
  R.note(formatv("{0} is {1} bytes {2} the {3}-byte {4}", hex(Address),
                 Distance, Side, Object.size(), What.str()));
}

std::string Narrator::nounFor(const Allocation &A) {
  switch (A.Use) {
  case Purpose::Mapping:
  case Purpose::LinkedGlobal:
    return A.Name.empty() ? "device copy of a mapped variable"
                          : "device copy of" + quote(A.Name);
  case Purpose::Firstprivate:
    return "firstprivate variable" + quote(A.Name);
  case Purpose::Explicit:
    return "region from " + A.Name.str();
  case Purpose::Global:
    return "global variable" + quote(A.Name) + declaredAt(A.Declaration);
  case Purpose::Runtime:
    return "buffer of the OpenMP runtime";
  case Purpose::ImageData:
    return "data of the device image";
  case Purpose::ImageCode:
    return "code of the device image";
  case Purpose::DeviceHeap:
    return "device heap";
  case Purpose::Foreign:
    return "region that was locked, registered or allocated by another library";
  }
  llvm_unreachable("unknown purpose");
}

void Narrator::tell(const Twine &Verb, const Event &E) {
  if (!E)
    return;
  std::string Place = E.directive() ? " at " + E.directive().str() : "";
  R.note(formatv("{0}{1} by thread T{2} here:", Verb.str(), Place, E.thread()),
         Symbols.hostStack(E));
}

void Narrator::tellHistory(const Allocation &A) {
  bool IsMapped = !A.MapType.empty();
  if (A.IsFreed)
    tell(IsMapped ? "unmapped" : "freed", A.Released);
  if (IsMapped)
    tell("mapped (" + A.MapType + ")", A.Created);
  else
    tell("allocated", A.Created);
}

void Narrator::describe(Range Bytes, const Allocation &A) {
  if (A.Use != Purpose::Explicit)
    R.Variable = A.Name;
  describe(Bytes, A.Object, nounFor(A));
  tellHistory(A);
}

void Narrator::describe(Range Bytes, Range Object,
                        const VariableInfo &Variable) {
  StringRef Noun = Variable.Kind == abi::Storage::Global   ? "global"
                   : Variable.Kind == abi::Storage::Shared ? "team-shared"
                                                           : "private";
  R.Variable = Variable.Name;
  describe(Bytes, Object,
           Noun + " variable" + quote(Variable.Name) +
               declaredAt(Variable.Declaration));
}

void Narrator::describe(Range Bytes, const HostObject &Object) {
  StringRef Noun = Object.Kind == "heap" ? " region" : " variable";
  describe(Bytes, Object.Addresses,
           "host " + Object.Kind + Noun + quote(Object.Name));
  tell("freed", Object.Freed);
  tell("allocated", Object.Allocated);
}

void Narrator::hintAtElement(Range Bytes, uint64_t ElementSize,
                             const Allocation &A) {
  if (A.Use != Purpose::Mapping || !A.Name.ends_with("]") || !ElementSize)
    return;
  auto Size = int64_t(ElementSize);
  uint64_t Bad = A.Object.contains(Bytes.Begin) ? A.Object.End : Bytes.Begin;
  int64_t Offset = int64_t(Bad - A.Object.Begin) + A.SectionOffset;
  if (Offset % Size || A.SectionOffset % Size || A.Object.size() % ElementSize)
    return;
  int64_t First = A.SectionOffset / Size;
  R.Hint = formatv("the access is to element {0}; the map clause covers "
                   "elements {1} to {2}, counted in {3}-byte elements.",
                   Offset / Size, First,
                   First + int64_t(A.Object.size() / ElementSize) - 1, Size);
}
