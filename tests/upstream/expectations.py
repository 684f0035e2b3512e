"""Where our results for LLVM's tests differ from upstream's. See docs/testing.md."""

HOST_LEAK = "host-leak"
STALE = "stale-read"
# It adds to `alloc` data, and passes only if the buffer is a recycled one.
RECYCLES = "offloading/fortran/target-map-pointer-scopes-enter-exit.f90"

# The tests' own bugs, and the one kind of report that a sanitized run must make.
REPORTS = {
    "mapping/declare_mapper_api.cpp": "alloc-dealloc-mismatch",
    "mapping/low_alignment.c": "heap-buffer-overflow",
    "mapping/target_data_array_extension_at_exit.c": "transfer-overflow",
    "mapping/target_update_array_extension.c": "transfer-overflow",
    "mapping/target_wrong_use_device_addr.c": "SEGV",
    "mapping/alloc_fail.c": "mapping-conflict",
    "mapping/padding_not_mapped.c": "mapping-conflict",
    "mapping/present/target.c": "mapping-conflict",
    "mapping/present/target_array_extension.c": "mapping-conflict",
    "mapping/present/target_data.c": "mapping-conflict",
    "mapping/present/target_data_array_extension.c": "mapping-conflict",
    "mapping/present/target_enter_data.c": "mapping-conflict",
    "mapping/present/target_exit_data_delete.c": "mapping-conflict",
    "mapping/present/target_exit_data_release.c": "mapping-conflict",
    "mapping/present/target_update.c": "mapping-conflict",
    "mapping/present/target_update_array_extension.c": "mapping-conflict",
    "mapping/present/zero_length_array_section.c": "mapping-conflict",
    "mapping/present/zero_length_array_section_exit.c": "mapping-conflict",
    "offloading/fortran/target-defaultmap-present.f90": "mapping-conflict",
    "offloading/fortran/target_map_ompx_hold.f90": "mapping-conflict",
    "offloading/fortran/target_map_present_fail.f90": "mapping-conflict",
    "offloading/assert.cpp": "trap",
    "offloading/ctor_dtor_lazy.cpp": "trap",
    "offloading/requires.c": "offload-error",
    "mapping/auto_zero_copy.cpp": HOST_LEAK,
    "mapping/auto_zero_copy_apu.cpp": HOST_LEAK,
    "mapping/has_device_addr.cpp": HOST_LEAK,
    "mapping/is_accessible.cpp": HOST_LEAK,
    "mapping/is_device_ptr.cpp": HOST_LEAK,
    "offloading/back2back_distribute.c": HOST_LEAK,
    "offloading/bug53727.cpp": HOST_LEAK,
    "offloading/fortran/target-use-dev-ptr.f90": HOST_LEAK,
    "offloading/fortran/usm_map_close.f90": HOST_LEAK,
    "offloading/ompx_bare.c": HOST_LEAK,
    "offloading/ompx_coords.c": HOST_LEAK,
    "offloading/ompx_saxpy_mixed.c": HOST_LEAK,
}

# Their loops run past the array, or past the section that they map.
FORTRAN_OVERFLOWS = {
    "declare-target-vars-in-target-region.f90": "global",
    "double-target-call-with-declare-target.f90": "global",
    "target-map-allocatable-array-section-1d-bounds.f90": "heap",
    "target-map-dtype-alloca-array-with-bounds.f90": "heap",
    "target-map-dtype-multi-explicit-array-member-bounds.f90": "heap",
    "target-map-two-dtype-multi-member-array-1D-bounds.f90": "heap",
    "target-region-implicit-array.f90": "heap",
}
REPORTS |= {
    f"offloading/fortran/{name}": f"{place}-buffer-overflow"
    for name, place in FORTRAN_OVERFLOWS.items()
}

# These kinds come where a test expects libomptarget to abort.
FATAL_KINDS = {"mapping-conflict", "offload-error", "trap"}

# With the data checks, these take the place of the reports above.
DATA_REPORTS = {
    "mapping/declare_mapper_nested_default_mappers.cpp": {STALE},
    "mapping/declare_mapper_nested_mappers.cpp": {STALE},
    "mapping/declare_mapper_target_update.cpp": {STALE},
    "mapping/low_alignment.c": {"heap-buffer-overflow", "uninitialized-read"},
    "mapping/ompx_hold/struct.c": {STALE},
    "mapping/target_data_array_extension_at_exit.c": {"transfer-overflow", STALE},
    "offloading/host_as_target.c": {STALE},
    "offloading/weak.c": {STALE},
    RECYCLES: {"uninitialized-read"},
}

# They look at a copy that they have left old on purpose.
OLD_COPIES = [
    "fortran/declare-target-to-vars-target-region-and-update.f90",
    "fortran/dtype-member-overlap-map.f90",
    "fortran/target-defaultmap.f90",
    "fortran/target-map-dtype-arr-bounds-member-enter-exit.f90",
    "fortran/target-map-enter-exit-array-2.f90",
    "fortran/target-map-enter-exit-array-bounds.f90",
    "fortran/target-map-enter-exit-scalar.f90",
    "fortran/target_map_common_block.f90",
    "fortran/target_update.f90",
    "strided_multiple_update.c",
    "strided_partial_update.c",
    "strided_ptr_multiple_update_from.c",
    "strided_ptr_partial_update_from.c",
    "strided_update.c",
    "target_update_from.c",
    "target_update_strided_struct_from.c",
    "target_update_strided_struct_multiple_from.c",
    "target_update_strided_struct_partial_from.c",
]
DATA_REPORTS |= {f"offloading/{name}": {STALE} for name in OLD_COPIES}
DATA_REPORTS |= {
    f"offloading/fortran/{name}": {"global-buffer-overflow", STALE}
    for name, place in FORTRAN_OVERFLOWS.items()
    if place == "global"
}

# Each team runs the whole loop, and writes its own time to every element.
RACE_REPORTS = {"offloading/schedule.c": {"data-race"}}
FAMILY_REPORTS = {"data": DATA_REPORTS, "races": RACE_REPORTS}

# They test libomptarget's maps without copies, which the sanitizer turns off.
ZERO_COPY = {
    "mapping/auto_zero_copy.cpp",
    "mapping/auto_zero_copy_apu.cpp",
    "mapping/auto_zero_copy_globals.cpp",
}

# Their RUN lines pass only if the bug goes unnoticed, so the report is the result.
STOPPED_BY_REPORT = {
    "mapping/declare_mapper_api.cpp",
    "mapping/low_alignment.c",
    "mapping/target_wrong_use_device_addr.c",
    RECYCLES,
    *(f"offloading/fortran/{name}" for name in FORTRAN_OVERFLOWS),
}

# They depend on a layout of host variables that the host's ASan changes.
DEVICE_CHECKS_ONLY = {
    "mapping/use_device_ptr/target_data_use_device_ptr_existing.cpp",
    "mapping/use_device_ptr/target_data_use_device_ptr_ref_existing.cpp",
    "offloading/info.c",
}

# It expects full teams, which its loop is too short to give more than 1,024 of.
# A real gfx942 has 304 compute units, and so 1,216 teams by default.
ENVIRONMENT = {
    "offloading/default_thread_limit.c": {"LIBOMPTARGET_AMDGPU_TEAMS_PER_CU": "3"}
}

# Their host code uses device addresses.
LARGE_BAR = {
    "offloading/fortran/target-has-device-addr1.f90",
    "offloading/fortran/target-has-device-addr3.f90",
    "offloading/fortran/usm_map_close.f90",
}

# Unless a report is expected of the test as it is.
EDITED_WHEN_SANITIZED = {
    RECYCLES: {"map(alloc: arg_alloc)": "map(to: arg_alloc)"},
    # Checked code corrects Flang's order of an item's file and name.
    "offloading/fortran/dump_map_tables.f90": {
        "{{.*}} at a(:n):": "a(:n) at {{.*}}dump_map_tables.f90:"
    },
}

# Upstream expects these to fail: stock Clang 19 crashes in an -O1 device link, and
# stock Flang has no device runtime. With our driver they must pass.
REPAIRED = {
    "offloading/fortran/implicit-record-field-mapping.f90",
    "api/omp_dynamic_shared_memory_amdgpu.c",
    "api/omp_dynamic_shared_memory_mixed_amdgpu.c",
    "offloading/bug51781.c",
    "offloading/bug51982.c",
}

# Stress tests too large for a CPU. A copy runs with smaller loop bounds.
SHORTENED = {
    "offloading/barrier_fence.c": {"r < 50": "r < 1", "j < 512 * 32": "j < 4"},
    "offloading/ompx_saxpy_mixed.c": {"1 << 29": "1 << 18"},
}
