//===- Stable.cpp - LLVM's stable __asan_* hooks --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are what code checked per file calls. Unlike our private hooks they
// have no verdict to return, so a bad load or store is reported and then
// performed. The host decides whether the program goes on, so the _noabort
// forms do the same as the others.
//
//===----------------------------------------------------------------------===//

#include "AccessCheck.h"
#include "Report.h"

using namespace omptarget_asan;

// Not an AccessInfo: one that might name a kernel argument would make the hooks
// seem to read any implicit argument, the hostcall buffer's included.
enum Direction : bool { Read, Write };

/// Reports the access if it is bad, and returns whether it is good.
[[gnu::noinline, gnu::flatten]] static bool
checkAt(uint64_t PC, uint64_t Address, uint64_t Size, Direction Access,
        bool CallerObjects) {
  if (!__omptarget_asan_has_launch)
    return true;
  // The callers keep no chain of frames.
  CallStack Stack = {PC, abi::Frame::None, 0};
  AccessCheck Check(Address, Size,
                    abi::AccessInfo::get(Access == Write
                                             ? abi::AccessInfo::Write
                                             : abi::AccessInfo::Read),
                    Stack);
  bool IsAllowed = Check.allows();
  if (IsAllowed && !CallerObjects)
    return true;

  abi::Finding F = Check.finding();
  // A shadow of the caller's own has it poisoned.
  if (IsAllowed) {
    addHistory(F, F);
    F.Kind = abi::Fault::Poisoned;
    // That is what AccessCheck says where it knows of no object.
    if (F.Object.End == abi::AllMemory.End)
      F.Object = {0, 0};
  }
  report(F, Stack);
  return false;
}

[[gnu::always_inline]] static inline void check(uint64_t Address, uint64_t Size,
                                                Direction Access) {
  checkAt(hookReturnAddress(), Address, Size, Access, /*CallerObjects=*/false);
}

[[gnu::always_inline]] static inline void
alwaysReport(uint64_t Address, uint64_t Size, Direction Access) {
  checkAt(hookReturnAddress(), Address, Size, Access, /*CallerObjects=*/true);
}

[[gnu::always_inline]] static inline bool
allows(const void *Pointer, uint64_t Size, Direction Access) {
  return checkAt(hookReturnAddress(), reinterpret_cast<uint64_t>(Pointer), Size,
                 Access, /*CallerObjects=*/false);
}

// A hook that was inlined would lose its return address.
#define HOOK extern "C" [[gnu::noinline]]

#define FIXED_HOOKS(Verb, Size, Suffix, Access)                                \
  HOOK void __asan_##Verb##Size##Suffix(uint64_t Address) {                    \
    check(Address, Size, Access);                                              \
  }                                                                            \
  HOOK void __asan_report_##Verb##Size##Suffix(uint64_t Address) {             \
    alwaysReport(Address, Size, Access);                                       \
  }

#define ACCESS_HOOKS(Verb, Suffix, Access)                                     \
  FIXED_HOOKS(Verb, 1, Suffix, Access)                                         \
  FIXED_HOOKS(Verb, 2, Suffix, Access)                                         \
  FIXED_HOOKS(Verb, 4, Suffix, Access)                                         \
  FIXED_HOOKS(Verb, 8, Suffix, Access)                                         \
  FIXED_HOOKS(Verb, 16, Suffix, Access)                                        \
  HOOK void __asan_##Verb##N##Suffix(uint64_t Address, uint64_t Size) {        \
    check(Address, Size, Access);                                              \
  }                                                                            \
  HOOK void __asan_report_##Verb##_n##Suffix(uint64_t Address,                 \
                                             uint64_t Size) {                  \
    alwaysReport(Address, Size, Access);                                       \
  }

ACCESS_HOOKS(load, , Read)
ACCESS_HOOKS(load, _noabort, Read)
ACCESS_HOOKS(store, , Write)
ACCESS_HOOKS(store, _noabort, Write)

// These do the work themselves, so they can leave a bad one undone.

HOOK void *__asan_memcpy(void *To, const void *From, uint64_t Size) {
  if (allows(From, Size, Read) && allows(To, Size, Write))
    __builtin_memcpy(To, From, Size);
  return To;
}

HOOK void *__asan_memmove(void *To, const void *From, uint64_t Size) {
  if (allows(From, Size, Read) && allows(To, Size, Write))
    __builtin_memmove(To, From, Size);
  return To;
}

HOOK void *__asan_memset(void *To, int Byte, uint64_t Size) {
  if (allows(To, Size, Write))
    __builtin_memset(To, Byte, Size);
  return To;
}

/// The plugin sets everything up before the first kernel.
HOOK void __asan_init() {}

/// Its name is the check: code for another version does not link.
HOOK void __asan_version_mismatch_check_v8() {}

/// It would unpoison the stack, but our frames leave no poison behind.
HOOK void __asan_handle_no_return() {}
