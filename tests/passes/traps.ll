; RUN: %opt -passes=asan-gpu-keep-traps -S %s | FileCheck %s --check-prefix=KEEP
; RUN: %opt -S %s -passes=asan-gpu-keep-traps,asan-gpu-mark-runtime-traps,asan-gpu-supply-libc,asan-gpu-report-traps \
; RUN:   | FileCheck %s --check-prefix=REPORT

target triple = "amdgcn-amd-amdhsa"

; KEEP-LABEL: @program(
; KEEP: call void @llvm.trap() [[NOMERGE:#[0-9]+]]
; KEEP: call void @abort() [[NOMERGE]]
; KEEP-NEXT: unreachable
; KEEP: call void @llvm.trap() [[UNREACHABLE:#[0-9]+]]
; KEEP: clangs_own:
; KEEP-NEXT: unreachable
; KEEP: attributes [[NOMERGE]] = { nomerge }
; KEEP: attributes [[UNREACHABLE]] = { nomerge "omptarget-asan-trap"="2" }
; REPORT-LABEL: @program(
; REPORT: call void @__omptarget_asan_fatal(i32 [[#TRAP:]], i64 0,
; REPORT: call void @__omptarget_asan_fatal(i32 [[#TRAP]], i64 1,
; REPORT: call void @__omptarget_asan_fatal(i32 [[#TRAP]], i64 2,
define void @program(i32 %which) "omptarget-asan" !dbg !2 {
  switch i32 %which, label %clangs_own [ i32 0, label %traps
                                         i32 1, label %aborts
                                         i32 2, label %unexpected ]
traps:
  call void @llvm.trap(), !dbg !4
  ret void
aborts:
  call void @abort(), !dbg !4
  unreachable, !dbg !4
unexpected:
  unreachable, !dbg !4
clangs_own:
  unreachable
}

; REPORT-LABEL: @omp_set_lock(
; REPORT-NEXT: call void @__omptarget_asan_fatal(i32 [[#TRAP]], i64 4,
define void @omp_set_lock() {
  call void @llvm.trap()
  unreachable
}

; REPORT-LABEL: @__assert_fail(
; REPORT-NEXT: call void @llvm.trap()
define void @__assert_fail() {
  call void @llvm.trap()
  unreachable
}

declare void @abort() noreturn

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !DILocation(line: 1, scope: !2)
