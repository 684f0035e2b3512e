//===- Events.cpp - What host threads sleep on ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/Events.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <cstring>

using namespace llvm;

namespace amdgpusim::kfd {

Status Events::create(kfd_ioctl_create_event_args &Call) {
  // A signal's number is also its slot in the page of mailboxes.
  const bool IsSignal = Call.event_type == KFD_IOC_EVENT_SIGNAL;
  std::lock_guard Lock(Mutex);
  uint32_t Id = IsSignal ? 1 : 1 << 30;
  for (auto At = All.lower_bound(Id); At != All.end() && At->first == Id; ++At)
    ++Id;
  if (IsSignal && Id >= KFD_SIGNAL_EVENT_LIMIT)
    return ENOSPC;

  All[Id] =
      std::make_shared<Event>(Event{Call.event_type, Call.auto_reset != 0});
  Call.event_id = Call.event_trigger_data = Id;
  Call.event_slot_index = IsSignal ? Id : 0;
  // For a discrete GPU the runtime has that page, and only tests this for zero.
  Call.event_page_offset = IsSignal;
  return 0;
}

Status Events::destroy(uint32_t Id) {
  std::lock_guard Lock(Mutex);
  auto Removed = All.extract(Id);
  if (!Removed)
    return EINVAL;
  Removed.mapped()->IsDestroyed = true;
  Changed.notify_all();
  return 0;
}

void Events::wake(Event &E) {
  E.IsSet = !E.ResetsItself || !E.Waiters;
  ++E.Age;
  if (E.Waiters)
    Changed.notify_all();
}

Status Events::set(uint32_t Id) {
  std::lock_guard Lock(Mutex);
  auto Found = All.find(Id);
  if (Found == All.end() || Found->second->Type != KFD_IOC_EVENT_SIGNAL)
    return EINVAL;
  wake(*Found->second);
  return 0;
}

Status Events::reset(uint32_t Id) {
  std::lock_guard Lock(Mutex);
  auto Found = All.find(Id);
  if (Found == All.end() || Found->second->Type != KFD_IOC_EVENT_SIGNAL)
    return EINVAL;
  Found->second->IsSet = false;
  return 0;
}

void Events::reportFault(const kfd_hsa_memory_exception_data &Fault) {
  std::lock_guard Lock(Mutex);
  for (auto &[Id, E] : All) {
    if (E->Type != KFD_IOC_EVENT_MEMORY)
      continue;
    E->Fault = Fault;
    wake(*E);
  }
}

Status Events::wait(kfd_ioctl_wait_events_args &Call) {
  struct Waiter {
    std::shared_ptr<Event> Of;
    /// For a signal, the first word is the age that the caller saw last, or 0.
    kfd_event_data *Data;
    uint64_t KnownAge = 0;
    uint64_t AgeAtStart = 0;
    bool WasSet = false;

    bool isWoken() const { return WasSet || Of->Age != AgeAtStart; }
  };

  std::unique_lock Lock(Mutex);
  SmallVector<Waiter> Waiters;
  for (kfd_event_data &Data :
       MutableArrayRef(reinterpret_cast<kfd_event_data *>(Call.events_ptr),
                       Call.num_events)) {
    auto Found = All.find(Data.event_id);
    if (Found == All.end())
      return EINVAL;
    Waiters.push_back({Found->second, &Data});
  }
  for (Waiter &W : Waiters) {
    Event &E = *W.Of;
    if (E.Type == KFD_IOC_EVENT_SIGNAL)
      std::memcpy(&W.KnownAge, W.Data, sizeof(W.KnownAge));
    W.AgeAtStart = E.Age;
    W.WasSet = E.IsSet || (W.KnownAge && W.KnownAge != E.Age);
    E.IsSet &= !E.ResetsItself;
    E.Waiters += !W.WasSet;
  }

  auto IsLost = [&] {
    return any_of(Waiters, [](const Waiter &W) { return W.Of->IsDestroyed; });
  };
  auto IsComplete = [&] {
    size_t Woken = count_if(Waiters, std::mem_fn(&Waiter::isWoken));
    return Woken == Waiters.size() || (Woken && !Call.wait_for_all);
  };
  // The largest timeout, which means none, is seven weeks.
  Changed.wait_for(Lock, std::chrono::milliseconds(Call.timeout),
                   [&] { return IsLost() || IsComplete(); });
  for (Waiter &W : Waiters)
    W.Of->Waiters -= !W.WasSet;
  if (IsLost())
    return EIO;

  Call.wait_result = KFD_IOC_WAIT_RESULT_TIMEOUT;
  if (!IsComplete())
    return 0;
  Call.wait_result = KFD_IOC_WAIT_RESULT_COMPLETE;
  for (Waiter &W : Waiters) {
    if (W.isWoken() && W.Of->Type == KFD_IOC_EVENT_MEMORY)
      W.Data->memory_exception_data = W.Of->Fault;
    if (W.isWoken() && W.KnownAge)
      std::memcpy(W.Data, &W.Of->Age, sizeof(W.KnownAge));
  }
  return 0;
}

} // namespace amdgpusim::kfd
