; RUN: %opt -passes='function(asan-gpu-prove-accesses,print<asan-gpu-accesses>)' \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --match-full-lines

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [16 x i32] poison
@ignored = addrspace(1) global i32 0, no_sanitize_address

; CHECK-LABEL: Accesses of 'kinds':
; CHECK-NEXT: read 4 at %p
; CHECK-NEXT: write 16 at %p
; CHECK-NEXT: read 8 at %p, acquire
; CHECK-NEXT: read-write 4 at %p, monotonic
; CHECK-NEXT: read-write 8 at %p, seq_cst
; CHECK-NEXT: read %n at %q
; CHECK-NEXT: write %n at %p
; CHECK-NEXT: call 4 at %q
; CHECK-NEXT: read 1 at %p, exempt
; CHECK-NEXT: write 4 at @ignored, exempt
define void @kinds(ptr %p, ptr %q, i64 %n) {
  load i32, ptr %p
  store <4 x float> zeroinitializer, ptr %p
  load atomic i64, ptr %p acquire, align 8
  atomicrmw add ptr %p, i32 1 monotonic
  cmpxchg ptr %p, i64 0, i64 1 seq_cst monotonic
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  call void %q()
  load i8, ptr %p, !nosanitize !{}
  store i32 1, ptr addrspace(1) @ignored
  ret void
dead:
  load i16, ptr %p
  ret void
}

; What needs no bounds check is still an access.
; CHECK-NEXT: Accesses of 'in_bounds':
; CHECK-NEXT: write 4 at @tile
; CHECK-NEXT: read 4 at %element
define void @in_bounds(i32 %i) "omptarget-asan" {
  store i32 1, ptr addrspace(3) @tile
  %low = and i32 %i, 15
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %low
  load i32, ptr addrspace(3) %element
  ret void
}

; CHECK-NEXT: Accesses of 'loop':
; CHECK-NEXT: read 8 at %element, from %p by 8 to iteration (-1 + %n), dense
; CHECK-NEXT: write 4 at %element, from %p by 8 to iteration (-1 + %n)
; CHECK-NEXT: write 4 at %gathered
; CHECK-NEXT: write 4 at %q, from %q by 0 to iteration (-1 + %n), dense, conditional
define void @loop(ptr %p, ptr %q, i64 %n, i1 %sometimes) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr i64, ptr %p, i64 %i
  %index = load i64, ptr %element
  store i32 0, ptr %element
  %gathered = getelementptr i32, ptr %q, i64 %index
  store i32 0, ptr %gathered
  br i1 %sometimes, label %then, label %latch
then:
  store i32 0, ptr %q
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %header
exit:
  ret void
}

; A reduction's buffer hangs on the first argument of a target region's kernel.
; CHECK-NEXT: Accesses of '__omp_offloading_main':
; CHECK-NEXT: read 8 at %environment, exempt
; CHECK-NEXT: write 4 at %buffer, exempt
; CHECK-NEXT: write 4 at %p{{$}}
define amdgpu_kernel void @__omp_offloading_main(ptr %environment, ptr %p) {
  %buffer = load ptr, ptr %environment
  store i32 0, ptr %buffer
  store i32 0, ptr %p
  ret void
}

; CHECK-NEXT: Accesses of 'other_kernel':
; CHECK-NEXT: write 4 at %p{{$}}
define amdgpu_kernel void @other_kernel(ptr %p) {
  store i32 0, ptr %p
  ret void
}
