; RUN: %opt -passes=asan-gpu-shrink-hooks,deadargelim -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; Calls that agree share a row.
; CHECK: [[TABLE:@asan.calls.*]] = {{.*}} [2 x { i32, i64 }] [{ i32, i64 } { i32 1, i64 16 }, { i32, i64 } { i32 2, i64 32 }]

; CHECK-LABEL: @caller(
; CHECK-NEXT: call i64 @__omptarget_asan_check(i64 %x, i32 4)
; CHECK-NEXT: call i64 @__omptarget_asan_check(i64 %a, i32 8)
; CHECK-NEXT: call void @__omptarget_asan_report(i32 0, i64 %a)
; CHECK-NEXT: call void @__omptarget_asan_report(i32 1, i64 %b)
; CHECK-NEXT: call void @__omptarget_asan_report(i32 0, i64 %x)
define void @caller(i64 %x) {
  %a = call i64 @__omptarget_asan_check(i64 %x, i32 0, i32 4)
  %b = call i64 @__omptarget_asan_check(i64 %a, i32 0, i32 8)
  call void @__omptarget_asan_report(i32 1, i64 %a, i64 16)
  call void @__omptarget_asan_report(i32 2, i64 %b, i64 32)
  call void @__omptarget_asan_report(i32 1, i64 %x, i64 16)
  ret void
}

; What no caller asks for is dropped.
; CHECK-LABEL: define {{.*}} @__omptarget_asan_check(
; CHECK-NOT: @use
; CHECK: ret i64
define internal i64 @__omptarget_asan_check(i64 %address, i32 %reach, i32 %size) {
  %wide = zext i32 %size to i64
  %end = add i64 %address, %wide
  %wanted = icmp ne i32 %reach, 0
  br i1 %wanted, label %further, label %done
further:
  call void @use(i32 %reach, i64 %address, i64 %end)
  br label %done
done:
  ret i64 %end
}

; CHECK-LABEL: define {{.*}} @__omptarget_asan_report(
; CHECK: getelementptr {{.*}} [[TABLE]]
; CHECK: [[KIND:%.*]] = load i32
; CHECK: [[SIZE:%.*]] = load i64, {{.*}} !range [[SIZES:![0-9]+]]
; CHECK: call void @use(i32 [[KIND]], i64 %offset, i64 [[SIZE]])
define internal void @__omptarget_asan_report(i32 %kind, i64 %offset, i64 %size) {
  call void @use(i32 %kind, i64 %offset, i64 %size)
  ret void
}

declare void @use(i32, i64, i64)

; CHECK: [[SIZES]] = !{i64 16, i64 33}
