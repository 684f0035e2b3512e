; RUN: %opt -passes='function(asan-gpu-hoist-allocas),asan-gpu-fortran-name-variables,function(asan-gpu-fortran-check-runtime-arrays)' \
; RUN:   -S %s | %opt -passes=asan-gpu-fortran-buffer-output -S | FileCheck %s
; RUN: not %opt -passes=asan-gpu-fortran-refuse-unsupported -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED
; REFUSED: a.f90:3: cpu_time is not supported on the GPU

target triple = "amdgcn-amd-amdhsa"

; CHECK:      define void @step
; CHECK-NEXT:   %.omp.line = alloca
; CHECK-NEXT:   [[LINE:%.*]] = addrspacecast
; CHECK-NEXT:   %pair = alloca [2 x float]
; CHECK-NEXT:   %.omp.temporary{{[0-9]*}} = alloca { ptr, i64
; CHECK:      loop:
; CHECK-NEXT:   alloca i32
; CHECK:        @_FortranAioBeginExternalListOutput(i32 6, ptr [[LINE]],
define void @step(i1 %again) !dbg !2 {
  br label %body
body:
  %1 = alloca { ptr, i64, i32, i8, i8, i8, i8 }, addrspace(5), !dbg !4
  %2 = alloca [2 x float], addrspace(5), !dbg !4
    #dbg_declare(ptr addrspace(5) %1, !5, !DIExpression(), !4)
  br label %loop
loop:
  %3 = alloca i32, addrspace(5)
  br i1 %again, label %loop, label %done
done:
  call ptr @_FortranAioBeginExternalListOutput(i32 6, ptr null, i32 3), !dbg !4
  call double @_FortranACpuTime(), !dbg !4
  ret void
}

; CHECK:      define void @assign
; CHECK-NEXT:   @_FortranACheckArray(ptr %from, i32 1)
; CHECK-NEXT:   @_FortranACheckArray(ptr %to, i32 0)
; CHECK-NEXT:   @_FortranAAssign(
define void @assign(ptr %to, ptr %from) sanitize_address {
  call void @_FortranAAssign(ptr %to, ptr %from, ptr null, i32 3)
  ret void
}

define void @_FortranAAssign(ptr, ptr, ptr, i32) {
  ret void
}
define ptr @_FortranAioBeginExternalListOutput(i32, ptr %line, i32) {
  ret ptr %line
}
declare double @_FortranACpuTime()

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !3)
!2 = distinct !DISubprogram(file: !3, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.f90", directory: "")
!4 = !DILocation(line: 3, column: 11, scope: !2)
!5 = !DILocalVariable(name: "pair", scope: !2, file: !3, line: 3)
