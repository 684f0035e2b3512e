; RUN: %opt -passes=asan-gpu-inline-checked-calls -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @kernel(
; CHECK-NEXT: store i32 1, ptr %p, align 4, !dbg [[INLINED:![0-9]+]]
; CHECK-NEXT: call void @opted_out(
; CHECK-NEXT: call void @no_frame_in_reports(
; CHECK: [[INLINED]] = !DILocation(line: 2, {{.*}}inlinedAt:
define amdgpu_kernel void @kernel(ptr %p) "omptarget-asan" !dbg !3 {
  call void @small(ptr %p), !dbg !6
  call void @opted_out(ptr %p), !dbg !6
  call void @no_frame_in_reports(ptr %p), !dbg !6
  ret void
}

define internal void @small(ptr %p) noinline "omptarget-asan" !dbg !4 {
  store i32 1, ptr %p, !dbg !7
  ret void
}

define internal void @opted_out(ptr %p) noinline !dbg !5 {
  store i32 2, ptr %p
  ret void
}

define internal void @no_frame_in_reports(ptr %p) noinline "omptarget-asan" {
  store i32 3, ptr %p
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "kernel", unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "small", unit: !1, spFlags: DISPFlagDefinition)
!5 = distinct !DISubprogram(name: "opted_out", unit: !1, spFlags: DISPFlagDefinition)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !4)
