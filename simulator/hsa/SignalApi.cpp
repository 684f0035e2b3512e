//===- SignalApi.cpp - HSA calls about signals ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

using namespace amdgpusim;

static std::shared_ptr<Signal> signalOf(hsa_signal_t Handle) {
  return Runtime::instance().signal(Handle);
}

hsa_status_t hsa_signal_create(hsa_signal_value_t Initial,
                               uint32_t NumConsumers,
                               const hsa_agent_t *Consumers,
                               hsa_signal_t *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Out || (NumConsumers && !Consumers))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Out->handle = Machine->Signals.add(std::make_shared<Signal>(Initial));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t Initial,
                                   uint32_t NumConsumers,
                                   const hsa_agent_t *Consumers,
                                   uint64_t /*Attributes*/, hsa_signal_t *Out) {
  return hsa_signal_create(Initial, NumConsumers, Consumers, Out);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t Handle) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  return Machine->Signals.remove(Handle.handle)
             ? HSA_STATUS_SUCCESS
             : HSA_STATUS_ERROR_INVALID_SIGNAL;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t Handle) {
  return signalOf(Handle)->load();
}
hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t Handle) {
  return signalOf(Handle)->load();
}

void hsa_signal_store_screlease(hsa_signal_t Handle, hsa_signal_value_t Value) {
  signalOf(Handle)->store(Value);
}
void hsa_signal_store_relaxed(hsa_signal_t Handle, hsa_signal_value_t Value) {
  signalOf(Handle)->store(Value);
}

void hsa_signal_add_screlease(hsa_signal_t Handle, hsa_signal_value_t Value) {
  signalOf(Handle)->add(Value);
}
void hsa_signal_subtract_screlease(hsa_signal_t Handle,
                                   hsa_signal_value_t Value) {
  signalOf(Handle)->add(-uint64_t(Value));
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t Handle,
                                             hsa_signal_condition_t Kind,
                                             hsa_signal_value_t Operand,
                                             uint64_t Ticks, hsa_wait_state_t) {
  return signalOf(Handle)->wait({Kind, Operand}, Ticks);
}

/// Calls \p Handler when \p Until holds, and again as long as it asks for that.
static void watch(const std::shared_ptr<Signal> &Watched, Condition Until,
                  hsa_amd_signal_handler Handler, void *Data) {
  auto Post = [=, Weak = std::weak_ptr(Watched)](int64_t Value) {
    Runtime::instance().Callbacks.post([=] {
      if (Handler(Value, Data))
        if (std::shared_ptr<Signal> Again = Weak.lock())
          watch(Again, Until, Handler, Data);
    });
  };
  if (!Watched->defer(Until, Post))
    Post(Watched->load());
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t Handle,
                                          hsa_signal_condition_t Kind,
                                          hsa_signal_value_t Operand,
                                          hsa_amd_signal_handler Handler,
                                          void *Data) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::shared_ptr<Signal> Watched = Machine->Signals.find(Handle.handle);
  if (!Watched)
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  if (!Handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  watch(Watched, {Kind, Operand}, Handler, Data);
  return HSA_STATUS_SUCCESS;
}
