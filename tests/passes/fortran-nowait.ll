; A loop says `nowait` if the host's version of it has no barrier.
; RUN: %opt -passes=asan-gpu-fortran-mark-nowait-loops %S/Inputs/nowait-host.ll -o %t.bc
; RUN: %opt -passes=asan-gpu-fortran-mark-nowait-loops -omptarget-asan-host-module=%t.bc \
; RUN:   -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

declare void @__kmpc_for_static_loop_4u(i32)

; CHECK: call void @__kmpc_for_static_loop_4u(i32 1), !dbg
; CHECK: call void @__kmpc_for_static_loop_4u(i32 2) [[NOWAIT:#[0-9]+]], !dbg
; CHECK: attributes [[NOWAIT]] = { "omptarget-asan-nowait" }
define void @step() !dbg !3 {
  call void @__kmpc_for_static_loop_4u(i32 1), !dbg !4
  call void @__kmpc_for_static_loop_4u(i32 2), !dbg !5
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "a.f90", directory: "")
!3 = distinct !DISubprogram(name: "step", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 4, scope: !3)
!5 = !DILocation(line: 9, scope: !3)
