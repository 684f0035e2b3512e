// A sanitizer runtime that counts the accesses to one buffer. Compile it with
//   clang --target=amdgcn-amd-amdhsa -nogpulib -ffreestanding -O2
//         -emit-llvm -c watch.c
#include "watch.h"

enum { Margin = 64 };

static void note(uint64_t Address, uint64_t Size, uint64_t *Count) {
  if (Address < Watched.Begin || Address >= Watched.End + Margin)
    return;
  if (Address + Size > Watched.End)
    Count = &Watched.Overrun;
  __atomic_fetch_add(Count, Size, __ATOMIC_RELAXED);
}

void __asan_loadN(uint64_t Address, uint64_t Size) {
  note(Address, Size, &Watched.Read);
}
void __asan_load1(uint64_t Address) { __asan_loadN(Address, 1); }
void __asan_load2(uint64_t Address) { __asan_loadN(Address, 2); }
void __asan_load4(uint64_t Address) { __asan_loadN(Address, 4); }
void __asan_load8(uint64_t Address) { __asan_loadN(Address, 8); }
void __asan_load16(uint64_t Address) { __asan_loadN(Address, 16); }

void __asan_storeN(uint64_t Address, uint64_t Size) {
  note(Address, Size, &Watched.Written);
}
void __asan_store1(uint64_t Address) { __asan_storeN(Address, 1); }
void __asan_store2(uint64_t Address) { __asan_storeN(Address, 2); }
void __asan_store4(uint64_t Address) { __asan_storeN(Address, 4); }
void __asan_store8(uint64_t Address) { __asan_storeN(Address, 8); }
void __asan_store16(uint64_t Address) { __asan_storeN(Address, 16); }

// These three replace the operation, so they must also perform it.
void *__asan_memmove(void *To, const void *From, uint64_t Size) {
  __asan_loadN((uint64_t)From, Size);
  __asan_storeN((uint64_t)To, Size);
  return __builtin_memmove(To, From, Size);
}
void *__asan_memcpy(void *To, const void *From, uint64_t Size) {
  return __asan_memmove(To, From, Size);
}
void *__asan_memset(void *To, int Byte, uint64_t Size) {
  __asan_storeN((uint64_t)To, Size);
  return __builtin_memset(To, Byte, Size);
}
