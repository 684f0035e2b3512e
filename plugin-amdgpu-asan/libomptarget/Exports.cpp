//===- Exports.cpp - What our libomptarget adds ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// First, since LLVM's headers define the poisoning functions away.
#include "omptarget-asan.h"

#include "Construct.h"
#include "ProcessHooks.h"
#include "Sanitizer.h"
#include "Seams.h"
#include <cstdlib>
#include <unistd.h>

using namespace omptarget_asan;

extern "C" {

// Checked host code refers to these; see Version.h and Hooks.h.

extern const char __omptarget_asan_requires_its_libomptarget = 0;

void *__omptarget_asan_filter_free(void *Pointer) {
  return seam::mayFreeOnHost(Pointer) ? Pointer : nullptr;
}

int __omptarget_asan_set_poison(void *Pointer, size_t Size, int Poison) {
  return seam::isEnabled() &&
         Sanitizer::get().setPoison(rangeOf(Pointer, Size), Poison);
}

void ompx_asan_register_memory(const void *Pointer, size_t Size) {
  Sanitizer::get().model().lock()->Map.addForeign(rangeOf(Pointer, Size));
}

int ompx_asan_unregister_memory(const void *Pointer) {
  return Sanitizer::get().model().lock()->Map.removeForeign(
             reinterpret_cast<uint64_t>(Pointer))
             ? 0
             : -1;
}

// These stand in for libc's, which would lose a report and its exit status.
// They have no symbol version, so that they satisfy a reference to any.

void _exit(int Status) { exitImmediately(Status); }
void _Exit(int Status) noexcept { exitImmediately(Status); }

} // extern "C"

/// Runs after the program's own exit handlers and destructors.
[[gnu::destructor]] static void finish() { Sanitizer::get().atExit(); }
