; RUN: %opt -passes=asan-gpu-merge-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; One test spans the three elements. The index that is loaded between them is
; not known in time.
; CHECK-LABEL: @neighbours(
; CHECK: [[FIRST:%.*]] = getelementptr i8, ptr %middle, i64 -4
; CHECK-NEXT: call i1 @asan.leaves_bounds.p0(ptr [[FIRST]], i64 12, i64 0)
; CHECK: load i32, ptr %middle, align 4, !asan.in_bounds
; CHECK: load i32, ptr %left, align 4, !asan.in_bounds
; CHECK: load i32, ptr %far, align 4{{$}}
; CHECK: store i32 %z, ptr %right, align 4, !asan.in_bounds
; CHECK: phi i32
; CHECK-COUNT-4: !asan.fallback
define i32 @neighbours(ptr %p, i64 %i) #0 {
  %middle = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %middle
  %left = getelementptr i8, ptr %middle, i64 -4
  %y = load i32, ptr %left
  %far = getelementptr i32, ptr %p, i32 %y
  %z = load i32, ptr %far
  %after = add i64 %i, 1
  %right = getelementptr i32, ptr %p, i64 %after
  store i32 %z, ptr %right
  ret i32 %x
}

; Two arguments with one index are versioned together.
; CHECK-LABEL: @one_index(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %i, i32 4, i32 0, i32 4)
; CHECK: call i1 @asan.leaves_window.p0(ptr %q, i64 %i, i32 4, i32 0, i32 4)
; CHECK-NOT: br i1
; CHECK: br i1
; CHECK-COUNT-2: ptr addrspace(1) {{%.*}}, align 4, !asan.in_bounds
; CHECK-COUNT-2: !asan.likely_bad
define amdgpu_kernel void @one_index(ptr %p, ptr %q, i64 %i) #0 {
  %from = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr i32, ptr %q, i64 %i
  store i32 %x, ptr %to
  ret void
}

; So are bytes with an index and bytes without.
; CHECK-LABEL: @coefficient(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 0, i32 0, i32 0, i32 4)
; CHECK-NOT: br i1
; CHECK: call i1 @asan.leaves_window.p0(ptr %q, i64 %i, i32 4, i32 0, i32 4)
; CHECK-COUNT-2: !asan.in_bounds
define amdgpu_kernel void @coefficient(ptr %p, ptr %q, i64 %i) #0 {
  %x = load i32, ptr %p
  %to = getelementptr i32, ptr %q, i64 %i
  store i32 %x, ptr %to
  ret void
}

; An access alone gains its 32-bit offset. The copy keeps all 64 bits.
; CHECK-LABEL: @alone(
; CHECK: call i1 @asan.leaves_window.p1(ptr addrspace(1) %p, i64 %i, i32 8, i32 16, i32 24)
; CHECK: [[LOW:%.*]] = trunc i64 %i to i32
; CHECK-NEXT: [[SCALED:%.*]] = mul i32 [[LOW]], 8
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[SCALED]], 16
; CHECK-NEXT: [[HIDDEN:%.*]] = call i32 @llvm.expect.i32(i32 [[SUM]],
; CHECK-NEXT: [[OFFSET:%.*]] = zext i32 [[HIDDEN]] to i64
; CHECK-NEXT: [[NARROW:%.*]] = getelementptr i8, ptr addrspace(1) %p, i64 [[OFFSET]]
; CHECK-NEXT: store i64 0, ptr addrspace(1) [[NARROW]]
; CHECK: store i64 0, ptr addrspace(1) %element, {{.*}} !asan.likely_bad
define amdgpu_kernel void @alone(ptr addrspace(1) %p, i64 %i) #0 {
  %after = add i64 %i, 2
  %element = getelementptr i64, ptr addrspace(1) %p, i64 %after
  store i64 0, ptr addrspace(1) %element
  ret void
}

; The guess at a field may be wrong, so the copy tests the access again.
; CHECK-LABEL: @field(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %i, i32 4, i32 0, i32 4)
; CHECK-NOT: !asan.likely_bad
define amdgpu_kernel void @field(ptr %struct, i64 %i) #0 {
  %p = load ptr, ptr %struct
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element
  ret void
}

; Each side of a copy has its own proof.
; CHECK-LABEL: @copy(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %i, i32 24, i32 0, i32 24)
; CHECK: call void @llvm.memcpy{{.*}}(ptr %to, {{.*}}), !asan.source_in_bounds !{{[0-9]+$}}
define amdgpu_kernel void @copy(ptr %p, i64 %i, i64 %address) #0 {
  %to = inttoptr i64 %address to ptr
  %from = getelementptr [3 x i64], ptr %p, i64 %i
  call void @llvm.memcpy(ptr %to, ptr %from, i64 24, i1 false)
  ret void
}

; Once the keys need no check, the second can be loaded early, and one more test
; covers all that they steer.
; CHECK-LABEL: @gather(
; CHECK: call i1 @asan.leaves_window.p0(ptr %keys, i64 0, i32 0, i32 0, i32 32)
; CHECK: %j = load
; CHECK-NOT: br i1
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %i,
; CHECK-NOT: br i1
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %j,
define amdgpu_kernel void @gather(ptr %keys, ptr %p) #0 {
  %i = load i64, ptr %keys
  %first = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %first
  %second.key = getelementptr i8, ptr %keys, i64 8
  %j = load i64, ptr %second.key
  %second = getelementptr i32, ptr %p, i64 %j
  %y = load i32, ptr %second
  %third.key = getelementptr i8, ptr %keys, i64 16
  %k = load i64, ptr %third.key
  %fourth.key = getelementptr i8, ptr %keys, i64 24
  %l = load i64, ptr %fourth.key
  ret void
}

; It cannot if a store may change it.
; CHECK-LABEL: @scatter(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %i,
; CHECK: store i64 0
; CHECK: %j = load
define amdgpu_kernel void @scatter(ptr %keys, ptr %p) #0 {
  %i = load i64, ptr %keys
  %first = getelementptr i64, ptr %p, i64 %i
  store i64 0, ptr %first
  %second.key = getelementptr i8, ptr %keys, i64 8
  %j = load i64, ptr %second.key
  %second = getelementptr i32, ptr %p, i64 %j
  %y = load i32, ptr %second
  %third.key = getelementptr i8, ptr %keys, i64 16
  %k = load i64, ptr %third.key
  %fourth.key = getelementptr i8, ptr %keys, i64 24
  %l = load i64, ptr %fourth.key
  ret void
}

; Each pair can become one instruction, and both share one branch.
; CHECK-LABEL: @pairs(
; CHECK-COUNT-2: call i1 @asan.leaves_bounds.p0(ptr {{.*}}, i64 16, i64 0)
; CHECK-COUNT-4: !asan.in_bounds
define void @pairs(ptr %p, ptr %q) #0 {
  %p.im = getelementptr i8, ptr %p, i64 8
  %q.im = getelementptr i8, ptr %q, i64 8
  %re = load double, ptr %p
  %im = load double, ptr %p.im
  store double %im, ptr %q
  store double %re, ptr %q.im
  ret void
}

; These two cannot.
; CHECK-LABEL: @gap(
; CHECK-NOT: @asan.leaves_
; CHECK: ret void
define void @gap(ptr %p) #0 {
  %far = getelementptr i8, ptr %p, i64 8
  store i32 0, ptr %p
  store i32 0, ptr %far
  ret void
}

; A byte selects one of 256 elements, whichever it is. The table may be smaller,
; so the copy tests each access.
; CHECK-LABEL: @table(
; CHECK: call i1 @asan.leaves_window.p0(ptr %keys, i64 0, i32 0, i32 0, i32 2)
; CHECK: call i1 @asan.leaves_window.p0(ptr %table, i64 0, i32 0, i32 0, i32 1024)
; CHECK: %x = load i32, ptr addrspace(1) {{%.*}}, align 4, !asan.in_bounds
; CHECK-NOT: !asan.likely_bad
define amdgpu_kernel void @table(ptr %keys, ptr %table) #0 {
  %key = load i8, ptr %keys
  %index = zext i8 %key to i64
  %entry = getelementptr i32, ptr %table, i64 %index
  %x = load i32, ptr %entry
  %second = getelementptr i8, ptr %keys, i64 1
  store i8 0, ptr %second
  ret void
}

; A variable must stay in the entry block, or its stack would be dynamic.
; CHECK-LABEL: @late_variable(
; CHECK-NEXT: alloca
define amdgpu_kernel void @late_variable(ptr %p) #0 {
  store i32 0, ptr %p
  store i32 1, ptr %p
  %variable = alloca i32, addrspace(5)
  ret void
}

; These are 4 bytes apart only if the narrow sum does not wrap, whatever it
; claims. Then the second address follows from the first.
; CHECK-LABEL: @signed_index(
; CHECK: call i1 @asan.leaves_bounds.p0(ptr {{.*}}, i64 8, i64 0)
; CHECK: [[FROZEN:%.*]] = freeze i32
; CHECK-NEXT: [[BIASED:%.*]] = add i32 [[FROZEN]], -2147483648
; CHECK-NEXT: icmp ugt i32 [[BIASED]], -2
; CHECK: [[LOWEST:%.*]] = getelementptr i8, ptr %first, i64 0
; CHECK: [[SECOND:%.*]] = getelementptr i8, ptr [[LOWEST]], i64 4
; CHECK-NEXT: store i32 0, ptr [[SECOND]], align 4, !asan.in_bounds
; CHECK: [[WRAPPED:%.*]] = sext i32 %after.checked
define void @signed_index(ptr %p, i32 %i) #0 {
  %wide = sext i32 %i to i64
  %first = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %first
  %after = add nsw i32 %i, 1
  %wide.after = sext i32 %after to i64
  %second = getelementptr i32, ptr %p, i64 %wide.after
  store i32 0, ptr %second
  ret void
}

; A window keeps such an index far from wrapping, unless its elements are bytes.
; CHECK-LABEL: @confined_index(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %wide, i32 4, i32 0, i32 8)
; CHECK-NOT: icmp ugt
; CHECK: call i1 @asan.leaves_window.p0(ptr %q, i64 %wide, i32 1, i32 0, i32 2)
; CHECK: icmp ugt i32 {{%.*}}, -2
define amdgpu_kernel void @confined_index(ptr %p, ptr %q, i32 %i) #0 {
  %wide = sext i32 %i to i64
  %after = add nsw i32 %i, 1
  %wide.after = sext i32 %after to i64
  %first = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %first
  %second = getelementptr i32, ptr %p, i64 %wide.after
  store i32 0, ptr %second
  %first.byte = getelementptr i8, ptr %q, i64 %wide
  store i8 0, ptr %first.byte
  %second.byte = getelementptr i8, ptr %q, i64 %wide.after
  store i8 0, ptr %second.byte
  ret void
}

; The two extensions agree only from 0 to INT_MAX. The constant may lie deep.
; CHECK-LABEL: @mixed_extensions(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %wide, i32 4, i32 56, i32 68)
; CHECK: [[FROZEN:%.*]] = freeze i32
; CHECK-NEXT: [[LOWEST:%.*]] = add i32 [[FROZEN]], -2
; CHECK-NEXT: icmp ugt i32 [[LOWEST]], 2147483645
define amdgpu_kernel void @mixed_extensions(ptr %p, i32 %row, i32 %i) #0 {
  %middle = getelementptr i8, ptr %p, i64 64
  %here = add i32 %row, %i
  %wide = zext i32 %here to i64
  %first = getelementptr i32, ptr %middle, i64 %wide
  store i32 0, ptr %first
  %before = sub i32 %i, 2
  %there = add i32 %before, %row
  %wide.there = sext i32 %there to i64
  %second = getelementptr i32, ptr %middle, i64 %wide.there
  store i32 0, ptr %second
  ret void
}

; A sum of 16 bits wraps too soon to share a test.
; CHECK-LABEL: @short_index(
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %wide, i32 4, i32 0, i32 4)
; CHECK: call i1 @asan.leaves_window.p0(ptr %p, i64 %wide.after, i32 4, i32 0, i32 4)
define amdgpu_kernel void @short_index(ptr %p, i16 %i) #0 {
  %wide = sext i16 %i to i64
  %first = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %first
  %after = add nsw i16 %i, 1
  %wide.after = sext i16 %after to i64
  %second = getelementptr i32, ptr %p, i64 %wide.after
  store i32 0, ptr %second
  ret void
}

; Two accesses with remembered bounds are cheaper to check one by one.
; CHECK-LABEL: @update(
; CHECK-NOT: @asan.leaves_
define void @update(ptr %p) #0 {
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

; A copy would repeat as many checks as it saves.
; CHECK-LABEL: @interleaved(
; CHECK-NOT: @asan.leaves_
define amdgpu_kernel void @interleaved(ptr %struct) #0 {
  %p = load ptr, ptr %struct
  store i8 0, ptr %p
  %field = getelementptr i8, ptr %struct, i64 8
  %q = load ptr, ptr %field
  store i8 0, ptr %q
  ret void
}

; The copy of a loop checks each access for itself.
; CHECK-LABEL: @fallback(
; CHECK-NOT: @asan.leaves_
define amdgpu_kernel void @fallback(ptr %p, i64 %i) #0 {
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element, !asan.fallback !{}
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK-NOT: @asan.leaves_
; CHECK: ret void
define amdgpu_kernel void @barrier(ptr %p) #0 {
  store i32 0, ptr %p
  call void @llvm.amdgcn.s.barrier()
  store i32 1, ptr %p
  ret void
}

; Only the ends of a progression are tested, and that its stride is short.
; CHECK-LABEL: @planes(
; CHECK-NOT: %middle =
; CHECK: icmp ugt i64 {{%.*}}, 1431655764
; CHECK-NEXT: or i1
; CHECK-NEXT: @asan.leaves_window.p0(ptr %p, i64 %i,
; CHECK-NOT: leaves_window
; CHECK: @asan.leaves_window.p0(ptr %p, i64 %last,
; CHECK-NOT: leaves_window
; CHECK-COUNT-3: !asan.in_bounds
define amdgpu_kernel void @planes(ptr %p, i64 %i, i64 %n) #0 {
  %first.at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %first.at
  %middle = add i64 %i, %n
  %middle.at = getelementptr i32, ptr %p, i64 %middle
  store i32 1, ptr %middle.at
  %thrice = mul i64 %n, 3
  %last = add i64 %i, %thrice
  %last.at = getelementptr i32, ptr %p, i64 %last
  store i32 2, ptr %last.at
  ret void
}

; An address from a member is computed again after the members' stretch. As a
; phi it would hide the member, and have no window.
; CHECK-LABEL: @member_address(
; CHECK: @asan.leaves_window.p0(ptr %f,
; CHECK: [[DATA:%.*]] = phi ptr
; CHECK: @asan.leaves_window.p0(ptr [[DATA]], i64 %i,
define amdgpu_kernel void @member_address(ptr %f, i64 %i) #0 {
  %data = load ptr, ptr %f
  %element = getelementptr i32, ptr %data, i64 %i
  %second = getelementptr i8, ptr %f, i64 8
  %value = load i32, ptr %second
  call void @llvm.amdgcn.s.barrier()
  store i32 %value, ptr %element
  ret void
}

attributes #0 = { "omptarget-asan" }
