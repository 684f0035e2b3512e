//===- TaskTool.cpp - Follows the host's tasks ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TaskTool.h"
#include "Sanitizer.h"
#include "omp-tools.h"
#include <dlfcn.h>

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace std::chrono_literals;

/// A kernel may be waiting for something that the host has yet to do.
static constexpr auto Patience = 10s;

static std::atomic<bool> IsRequested;
static std::atomic<ompt_get_task_info_t> GetTaskInfo;
static std::atomic<uint32_t> NumTasks, NumRegions;

namespace {
/// The last task that a thread has made.
struct NewTask {
  TaskId Id = 0, Parent = 0;
  bool IsNextTarget = false;
  TaskId Target = 0;
};
} // namespace

static thread_local NewTask Made;

static RegionChecker &regions() { return Sanitizer::get().races().regions(); }

/// For what only ends the pendency of tasks.
static void editIfPending(function_ref<void(TaskGraph &)> Edit) {
  if (regions().hasPendingTasks())
    regions().editTasks(Edit);
}

static TaskTag tagOf(const ompt_data_t *Task) {
  return bit_cast<TaskTag>(Task ? Task->value : 0);
}

static TaskTag nameTask(ompt_data_t &Task, TaskTag Place) {
  do
    Place.Id = ++NumTasks;
  while (!Place.Id);
  Task.value = bit_cast<uint64_t>(Place);
  return Place;
}

static void beginParallel(ompt_data_t *Parent, const ompt_frame_t *,
                          ompt_data_t *Region, unsigned, int, const void *) {
  TaskTag Place = {};
  Place.Region = ++NumRegions;
  Region->value = bit_cast<uint64_t>(Place);
  editIfPending([&](TaskGraph &G) { G.retireAncestors(tagOf(Parent).Id); });
}

static void endParallel(ompt_data_t *Region, ompt_data_t *, int, const void *) {
  editIfPending([&](TaskGraph &G) { G.endRegion(tagOf(Region).Region); });
}

static void passImplicitTask(ompt_scope_endpoint_t End, ompt_data_t *Region,
                             ompt_data_t *Task, unsigned, unsigned, int) {
  if (End == ompt_scope_begin)
    nameTask(*Task, tagOf(Region));
  else
    editIfPending([&](TaskGraph &G) { G.endTaskwait(tagOf(Task).Id); });
}

static void createTask(ompt_data_t *Parent, const ompt_frame_t *,
                       ompt_data_t *Task, int, int, const void *) {
  TaskTag Tag = nameTask(*Task, tagOf(Parent));
  Made.Id = Tag.Id;
  Made.Parent = tagOf(Parent).Id;
  editIfPending([&](TaskGraph &G) { G.retireAncestors(Made.Parent); });
  if (!std::exchange(Made.IsNextTarget, false))
    return;
  Made.Target = Tag.Id;
  regions().editTasks([&](TaskGraph &G) { G.addTarget(Tag, Made.Parent); });
}

static void addDependences(ompt_data_t *Task, const ompt_dependence_t *List,
                           int Count) {
  SmallVector<Dependence> Dependences;
  for (const ompt_dependence_t &Each : ArrayRef(List, Count)) {
    ompt_dependence_type_t Type = Each.dependence_type;
    if (Type == ompt_dependence_type_source ||
        Type == ompt_dependence_type_sink)
      return;
    bool IsAll = Type == ompt_dependence_type_out_all_memory ||
                 Type == ompt_dependence_type_inout_all_memory;
    Dependences.push_back({IsAll ? Dependence::AllMemory : Each.variable.value,
                           Type == ompt_dependence_type_in});
  }
  regions().editTasks([&](TaskGraph &G) {
    G.addDependences(tagOf(Task).Id, Made.Parent, Dependences);
  });
}

static void switchTask(ompt_data_t *Task, ompt_task_status_t Status,
                       ompt_data_t *) {
  if (is_contained({ompt_task_complete, ompt_task_cancel,
                    ompt_task_late_fulfill, ompt_taskwait_complete},
                   Status))
    regions().editTasks([&](TaskGraph &G) { G.finish(tagOf(Task).Id); });
}

static void passWait(ompt_sync_region_t Kind, ompt_scope_endpoint_t End,
                     ompt_data_t *, ompt_data_t *Task, const void *) {
  TaskTag Tag = tagOf(Task);
  if (Kind == ompt_sync_region_taskgroup)
    return regions().editTasks([&](TaskGraph &G) {
      End == ompt_scope_begin ? G.beginTaskgroup(Tag.Id) : G.endTaskgroup(Tag);
    });
  if (End == ompt_scope_begin || !Task)
    return;
  if (Kind == ompt_sync_region_taskwait)
    return editIfPending([&](TaskGraph &G) { G.endTaskwait(Tag.Id); });
  editIfPending([&](TaskGraph &G) { G.endBarrier(Tag); });
  ++Tag.Phase;
  Task->value = bit_cast<uint64_t>(Tag);
}

/// A taskgroup combines its reductions between its wait and its end.
static void passInnerWait(ompt_sync_region_t Kind, ompt_scope_endpoint_t End,
                          ompt_data_t *, ompt_data_t *Task, const void *) {
  if (Kind == ompt_sync_region_taskgroup && End == ompt_scope_end)
    regions().editTasks([Tag = tagOf(Task)](TaskGraph &G) {
      G.endTaskgroup(Tag);
      G.beginTaskgroup(Tag.Id);
    });
}

static int initialize(ompt_function_lookup_t Lookup, int, ompt_data_t *) {
  auto Set = [&](ompt_callbacks_t Event, auto *Callback) {
    reinterpret_cast<ompt_set_callback_t>(Lookup("ompt_set_callback"))(
        Event, reinterpret_cast<ompt_callback_t>(Callback));
  };
  Set(ompt_callback_parallel_begin, beginParallel);
  Set(ompt_callback_parallel_end, endParallel);
  Set(ompt_callback_implicit_task, passImplicitTask);
  Set(ompt_callback_task_create, createTask);
  Set(ompt_callback_dependences, addDependences);
  Set(ompt_callback_task_schedule, switchTask);
  Set(ompt_callback_sync_region, passWait);
  Set(ompt_callback_sync_region_wait, passInnerWait);
  GetTaskInfo =
      reinterpret_cast<ompt_get_task_info_t>(Lookup("ompt_get_task_info"));
  return true;
}

/// libomp has room for one tool, and the user's comes first.
extern "C" ompt_start_tool_result_t *ompt_start_tool(unsigned Version,
                                                     const char *Runtime) {
  static ompt_start_tool_result_t Tool = {initialize, [](ompt_data_t *) {}, {}};
  // The next may be libomp's own, which looks further in turn.
  auto *Next = reinterpret_cast<decltype(&ompt_start_tool)>(
      dlsym(RTLD_NEXT, "ompt_start_tool"));
  if (ompt_start_tool_result_t *Other = Next ? Next(Version, Runtime) : nullptr)
    return Other;
  return IsRequested && StringRef(std::getenv("OMP_TOOL_LIBRARIES")).empty()
             ? &Tool
             : nullptr;
}

void races::requestTaskTool() { IsRequested = true; }

TaskId races::currentTask() {
  ompt_data_t *Task = nullptr;
  if (ompt_get_task_info_t Get = GetTaskInfo)
    Get(0, nullptr, &Task, nullptr, nullptr, nullptr);
  return tagOf(Task).Id;
}

void races::expectTargetTask() { Made.IsNextTarget = true; }

void races::awaitTargetTask() {
  Made.IsNextTarget = false;
  FaultCollector &Faults = Sanitizer::get().faults();
  if (!GetTaskInfo)
    Faults.warnOnce("races with 'nowait' regions are not checked, because "
                    "OpenMP has started with another OMPT tool, or with none");
  else if (!regions().await(std::exchange(Made.Target, 0), Patience))
    Faults.warnOnce(
        "a 'nowait' region takes long, so the host goes on; its "
        "accesses are not compared with that region's until it ends");
}
