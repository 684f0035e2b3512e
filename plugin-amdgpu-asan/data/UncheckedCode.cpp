//===- UncheckedCode.cpp - What unchecked host code may reach -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UncheckedCode.h"
#include "omptarget-asan/Launch.h"
#include "program/Event.h"
#include "report/HostMemory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"
#include <array>
#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

// From <sanitizer/allocator_interface.h>, but weak.
extern "C" {
[[gnu::weak]] const void *__sanitizer_get_allocated_begin(const void *);
[[gnu::weak]] size_t __sanitizer_get_allocated_size(const volatile void *);
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*)(const volatile void *, size_t), void (*)(const volatile void *));
}

static bool liesIn(uint64_t Address, ArrayRef<StringRef> Libraries) {
  Dl_info Module;
  return dladdr(abi::objectAt<void>(Address), &Module) &&
         any_of(Libraries, [&](StringRef Name) {
           return sys::path::filename(Module.dli_fname).starts_with(Name);
         });
}

static uint64_t functionAt(uint64_t Address) {
  return reinterpret_cast<uint64_t>(
      _Unwind_FindEnclosingFunction(abi::objectAt<void>(Address)));
}

static bool examineCaller(uint64_t ReturnAddress) {
  uint64_t Function = functionAt(ReturnAddress);
  std::array<uint8_t, sizeof(FunctionSignature)> Before;
  if (Function && readHost(Function - Before.size(), Before) &&
      support::endian::read64le(Before.data()) == FunctionSignature)
    return false;
  if (liesIn(ReturnAddress, {"libc.so", "libpthread", "ld-linux", "libomp",
                             "libstdc++", "libc++"}))
    return false;
  // Host ASan starts each thread from a function in the program itself.
  SmallVector<uint64_t> Stack = Event::capture().returnAddresses();
  auto *Frame = find(Stack, ReturnAddress);
  return gettid() == getpid() || Stack.end() - Frame < 2 ||
         !liesIn(Frame[1], {"libc.so", "libpthread"});
}

bool data::isUncheckedCaller(uint64_t ReturnAddress, uint64_t Waiting) {
  if (Waiting && functionAt(Waiting) == functionAt(ReturnAddress))
    return true;
  // Each entry is a return address, with the answer above it.
  constexpr unsigned AnswerBit = 63;
  static std::array<std::atomic<uint64_t>, 1 << 14> Cache;
  std::atomic<uint64_t> &Entry = Cache[ReturnAddress % Cache.size()];
  uint64_t Known = Entry.load(std::memory_order_relaxed);
  if (Known << 1 >> 1 != ReturnAddress) {
    Known = ReturnAddress | uint64_t(examineCaller(ReturnAddress)) << AnswerBit;
    Entry.store(Known, std::memory_order_relaxed);
  }
  return Known >> AnswerBit;
}

Range data::findBlock(uint64_t Pointer) {
  const void *Begin =
      __sanitizer_get_allocated_begin
          ? __sanitizer_get_allocated_begin(abi::objectAt<void>(Pointer))
          : nullptr;
  auto Address = reinterpret_cast<uint64_t>(Begin);
  return {Address,
          Address + (Begin ? __sanitizer_get_allocated_size(Begin) : 0)};
}

Range data::findRestOfObject(uint64_t Pointer, const HostWatch &Watch) {
  if (Range Block = findBlock(Pointer); Block.contains(Pointer))
    return {Pointer, Block.End};
  // A variable ends at its redzone. A section may begin some way into it.
  constexpr uint64_t Step = 64 << 10;
  Range Rest = {Pointer, Pointer};
  for (; Watch.any({Rest.End, Rest.End + Step}, IsTracked); Rest.End += Step)
    if (std::optional<uint64_t> End =
            findHostPoison({Rest.End, Rest.End + Step}))
      return {Pointer, *End};
  return Rest;
}

SmallVector<uint64_t> data::findPointersIn(uint64_t Pointer) {
  constexpr uint64_t MaxSize = 1024, EndOfMemory = 1ULL << 47;
  auto IsPlausible = [](uint64_t Word) {
    return Word >= abi::NullPageSize && Word < EndOfMemory - MaxSize;
  };
  SmallVector<uint64_t> Found;
  // Memory with a redzone after it is ASan's, and so can be read.
  std::optional<uint64_t> End =
      IsPlausible(Pointer) && Pointer % sizeof(uint64_t) == 0
          ? findHostPoison({Pointer, Pointer + MaxSize})
          : std::nullopt;
  for (uint64_t At = Pointer; End && At + sizeof(uint64_t) <= *End;
       At += sizeof(uint64_t))
    if (uint64_t Word = *abi::objectAt<const volatile uint64_t>(At);
        IsPlausible(Word))
      Found.push_back(Word);
  return Found;
}

void data::observeFrees(void (*Forget)(Range)) {
  static void (*Observer)(Range);
  if (std::exchange(Observer, Forget) ||
      !__sanitizer_install_malloc_and_free_hooks)
    return;
  __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void *, size_t) {},
      [](const volatile void *Pointer) {
        Observer(findBlock(reinterpret_cast<uint64_t>(Pointer)));
      });
}
