; RUN: %opt -passes=asan-gpu-locate-variant-calls -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: call void @variant(ptr %argument), !dbg [[ARGUMENT:![0-9]+]]
; CHECK: call void @variant(ptr %member), !dbg [[OWN:![0-9]+]]
; CHECK-DAG: [[ARGUMENT]] = !DILocation(line: 11,
; CHECK-DAG: [[OWN]] = !DILocation(line: 4,
define void @f(ptr %p) !dbg !2 {
  %argument = load ptr, ptr %p, !dbg !11
  call void @variant(ptr %argument), !dbg !4
  %member = load ptr, ptr %p, !dbg !5
  call void @variant(ptr %member), !dbg !4
  ret void
}

declare void @variant(ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(file: !3, line: 10, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !DILocation(line: 4, scope: !2)
!5 = !DILocation(line: 5, scope: !2)
!11 = !DILocation(line: 11, scope: !2)
