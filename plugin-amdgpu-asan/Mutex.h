//===- Mutex.h - A mutex whose use Clang checks -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_MUTEX_H
#define OMPTARGET_ASAN_PLUGIN_MUTEX_H

#include <mutex>

#ifdef __clang__
#define THREAD_SAFETY(Annotation) __attribute__((Annotation))
#else
#define THREAD_SAFETY(Annotation)
#endif
#define GUARDED_BY(M) THREAD_SAFETY(guarded_by(M))
#define UNCHECKED_LOCKING THREAD_SAFETY(no_thread_safety_analysis)
#define REQUIRES(M) THREAD_SAFETY(requires_capability(M))

namespace omptarget_asan {

class THREAD_SAFETY(capability("mutex")) Mutex : public std::timed_mutex {};

class THREAD_SAFETY(scoped_lockable) Lock {
public:
  explicit Lock(Mutex &M) THREAD_SAFETY(acquire_capability(M)) : Held(M) {}

  /// For a dying process, in which the holder may never let go: after
  /// \p Patience, goes on without the mutex.
  Lock(Mutex &M, std::chrono::seconds Patience)
      THREAD_SAFETY(acquire_capability(M))
      : Held(M, Patience) {}

  ~Lock() THREAD_SAFETY(release_capability()) {
  } // NOLINT: it must carry the annotation.

private:
  std::unique_lock<std::timed_mutex> Held;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_MUTEX_H
