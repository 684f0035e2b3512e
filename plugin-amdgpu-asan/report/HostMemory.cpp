//===- HostMemory.cpp - What is known of host addresses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"
#include "program/fortran/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

// From the headers in <sanitizer/>, but weak.
extern "C" {
[[gnu::weak]] void *__asan_region_is_poisoned(void *Begin, size_t Size);
[[gnu::weak]] const char *__asan_locate_address(void *Address, char *Name,
                                                size_t NameSize, void **Begin,
                                                size_t *Size);
[[gnu::weak]] size_t __asan_get_alloc_stack(void *Address, void **Trace,
                                            size_t Size, int *Thread);
[[gnu::weak]] size_t __asan_get_free_stack(void *Address, void **Trace,
                                           size_t Size, int *Thread);
[[gnu::weak]] void __asan_get_shadow_mapping(size_t *Scale, size_t *Offset);
[[gnu::weak]] const void *__sanitizer_get_allocated_begin(const void *Address);
[[gnu::weak]] size_t __sanitizer_get_allocated_size(const void *Begin);
}

static Event eventFrom(decltype(__asan_get_alloc_stack) GetStack,
                       void *Address) {
  void *Frames[32];
  int Thread = 0;
  ArrayRef<void *> Stack(Frames,
                         GetStack(Address, Frames, std::size(Frames), &Thread));
  // The first frame is ASan's malloc or free.
  return Stack.empty() ? Event() : Event::fromStack(Stack.drop_front(), Thread);
}

std::optional<HostObject> omptarget_asan::findHostObject(uint64_t Address) {
  if (!__asan_locate_address)
    return std::nullopt;
  auto *Pointer = reinterpret_cast<void *>(Address);
  char Name[128] = "";
  void *Begin = nullptr;
  size_t Size = 0;
  StringRef Kind =
      __asan_locate_address(Pointer, Name, sizeof(Name), &Begin, &Size);
  if (!Begin || !is_contained<StringRef>({"heap", "stack", "global"}, Kind))
    return std::nullopt;

  auto First = reinterpret_cast<uint64_t>(Begin);
  StringRef InFortran = fortran::demangle(Name, Name);
  HostObject Object = {Kind == "heap"    ? MemoryObject::HostHeap
                       : Kind == "stack" ? MemoryObject::HostStack
                                         : MemoryObject::HostGlobal,
                       intern(InFortran.empty() ? Name : InFortran),
                       {First, First + Size},
                       {},
                       {}};
  if (Kind == "heap") {
    Object.Allocated = eventFrom(__asan_get_alloc_stack, Pointer);
    Object.Freed = eventFrom(__asan_get_free_stack, Pointer);
  }
  return Object;
}

std::optional<Range> omptarget_asan::findHeapBlock(uint64_t Address) {
  const void *Begin =
      __sanitizer_get_allocated_begin
          ? __sanitizer_get_allocated_begin(reinterpret_cast<void *>(Address))
          : nullptr;
  if (!Begin)
    return std::nullopt;
  auto First = reinterpret_cast<uint64_t>(Begin);
  Range Block = {First, First + __sanitizer_get_allocated_size(Begin)};
  return Block.contains(Address) ? std::optional(Block) : std::nullopt;
}

std::optional<abi::HostShadow> omptarget_asan::findHostShadow() {
  if (!__asan_get_shadow_mapping)
    return std::nullopt;
  size_t Scale = 0, Offset = 0;
  __asan_get_shadow_mapping(&Scale, &Offset);
  assert(uint64_t(1) << Scale == abi::HostShadow::Granule &&
         isUInt<32>(Offset) && "not the mapping of Linux on x86-64");
  return abi::HostShadow(Offset);
}

std::optional<uint64_t> omptarget_asan::findHostPoison(Range R) {
  if (__asan_region_is_poisoned)
    if (void *Bad = __asan_region_is_poisoned(reinterpret_cast<void *>(R.Begin),
                                              R.size()))
      return reinterpret_cast<uint64_t>(Bad);
  return std::nullopt;
}

namespace {
struct ReadableMapping {
  Range Addresses;
  bool IsPrivate;
};
} // namespace

/// The process's readable mappings that join up with the one around \p Address.
static SmallVector<ReadableMapping> readableMappingsAround(uint64_t Address) {
  // Far quicker than the list, for an address that is in no mapping at all.
  if (msync(reinterpret_cast<void *>(alignDown(Address, getpagesize())), 1,
            MS_ASYNC))
    return {};
  SmallVector<ReadableMapping> Joined;
  auto Maps = MemoryBuffer::getFileAsStream("/proc/self/maps");
  for (StringRef Line : split(Maps ? (*Maps)->getBuffer() : "", '\n')) {
    // Such as "7f00-7f10 rw-p ...".
    Range Next;
    if (Line.consumeInteger(16, Next.Begin) || !Line.consume_front("-") ||
        Line.consumeInteger(16, Next.End) || !Line.starts_with(" r"))
      continue;
    if (Joined.empty() || Joined.back().Addresses.End != Next.Begin) {
      if (Next.Begin > Address)
        break;
      Joined.clear();
    }
    Joined.push_back({Next, Line.substr(4).starts_with("p")});
  }
  if (!Joined.empty() && Joined.back().Addresses.End <= Address)
    Joined.clear();
  return Joined;
}

HostAddressKind omptarget_asan::classifyHostAddress(uint64_t Address) {
  for (auto [Addresses, IsPrivate] : readableMappingsAround(Address))
    if (Addresses.contains(Address))
      return IsPrivate ? HostAddressKind::Private : HostAddressKind::Shared;
  return HostAddressKind::Unreadable;
}

std::optional<Range> omptarget_asan::findReadableMemory(uint64_t Address) {
  SmallVector<ReadableMapping> Joined = readableMappingsAround(Address);
  if (Joined.empty())
    return std::nullopt;
  return hullOf(Joined.front().Addresses, Joined.back().Addresses);
}

bool omptarget_asan::readHostMemory(uint64_t Address,
                                    MutableArrayRef<char> Bytes) {
  iovec To = {Bytes.data(), Bytes.size()};
  iovec From = {reinterpret_cast<void *>(Address), Bytes.size()};
  // The kernel is asked directly, since host ASan would check the addresses.
  return syscall(SYS_process_vm_readv, getpid(), &To, 1UL, &From, 1UL, 0UL) ==
         long(Bytes.size());
}
