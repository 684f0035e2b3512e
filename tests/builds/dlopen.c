// Libraries that are opened, closed and opened again.
// LEVELS: -O2

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{library} = %clang %offload -fPIC -shared %inputs/sum.c
// RUN: %{library} %device_checks -o one.so
// RUN: %{library} %device_checks -DSTEP=2 %inputs/destructor.cpp -o two.so
// RUN: %{library} -fsanitize=address -shared-libasan -o host-asan.so

// DEFINE: %{args} = ./two.so 8 ./one.so 8 ./one.so 8 ./two.so 8 ./two.so
// CHECK: sum 72
// CHECK: sum 36
// CHECK: sum 36
// CHECK: sum 72
// BUG: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}sum.c:20:
// DEFINE: %{check} = %amdgpu-sim -- ./opener %{args} 8 2>&1 | FileCheck %s \
// DEFINE:   --implicit-check-not=ERROR && %fails %amdgpu-sim -- ./opener \
// DEFINE:   %{args} 9 2>&1 | FileCheck %s --check-prefixes=CHECK,BUG

// By a program that has never heard of OpenMP or of us.
// RUN: gcc %s -o opener && %{check}
// RUN: sh -c 'LD_PRELOAD=$("$0" -print-file-name=libclang_rt.asan-x86_64.so) "$@"' \
// RUN:   %clang %sums ./opener ./host-asan.so

// By ones with kernels, which map data before any library is there.
// RUN: %clang %offload -D_GNU_SOURCE -DKERNEL %s -o opener && %{check}
// RUN: %clang %offload -D_GNU_SOURCE -DKERNEL -fsanitize=address %s -o opener && %{check}

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void call(const char *Path, int Count, int KeepAddressesFree) {
  void *Library = dlopen(Path, RTLD_NOW);
  if (!Library) {
    puts(dlerror());
    exit(2);
  }
  void *Sum = dlsym(Library, "sum");
  struct dl_find_object Where;
  _dl_find_object(Sum, &Where);
  printf("sum %d\n", ((int (*)(int))Sum)(Count));
  dlclose(Library);

  // Then the next library lies elsewhere, and any use of this one faults.
  if (!KeepAddressesFree &&
      mmap(Where.dlfo_map_start,
           (char *)Where.dlfo_map_end - (char *)Where.dlfo_map_start, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
           0) == MAP_FAILED)
    exit(3);
}

int main(int Argc, char **Argv) {
  int Calls = 0;
#ifdef KERNEL
#pragma omp target data map(Calls)
#endif
  for (int I = 1; I + 1 < Argc; I += 2) {
    call(Argv[I], atoi(Argv[I + 1]), /*KeepAddressesFree=*/I >= 5);
#ifdef KERNEL
#pragma omp target map(Calls)
#endif
    ++Calls;
  }
  return Calls != Argc / 2;
}
