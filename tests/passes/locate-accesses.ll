; RUN: %opt -passes=asan-gpu-locate-accesses -omptarget-asan-skip-repairs=rescope-locations \
; RUN:   -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; An access without a line borrows that of its user, or of its operand.
; CHECK: load {{.*}} !dbg [[USER:![0-9]+]]
; CHECK: store {{.*}} !dbg [[OPERAND:![0-9]+]]
; A function without debug information gets a scope for what is inlined into it.
; CHECK: define void @runtime(ptr %p) !dbg [[RUNTIME:![0-9]+]]
; CHECK: [[USER]] = !DILocation(line: 11,
; CHECK: [[OPERAND]] = !DILocation(line: 12,
; CHECK: [[RUNTIME]] = distinct !DISubprogram(name: "runtime"
; CHECK: !DILocation(line: 11, {{.*}} inlinedAt:
define void @f(ptr %p) !dbg !2 {
  %x = load i32, ptr %p
  %y = add i32 %x, 1, !dbg !11
  %z = mul i32 %y, 3, !dbg !12
  store i32 %z, ptr %p
  ret void
}

define void @runtime(ptr %p) {
  store i32 0, ptr %p, !dbg !11
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(file: !3, line: 10, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!11 = !DILocation(line: 11, scope: !2)
!12 = !DILocation(line: 12, scope: !2)
