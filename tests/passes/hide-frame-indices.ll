; DEFINE: %{llc} = llc -mcpu=gfx90a -O1
; RUN: %opt -passes=asan-gpu-hide-frame-indices %s | %{llc} | FileCheck %s
; LLVM 22 needs the repair, and 19 does not.
; RUN: %{llc} < %s | FileCheck %s %if llvm-22 %{ --check-prefix=STOCK %}

target triple = "amdgcn-amd-amdhsa"

; The addition that carries has the negative constant.
; CHECK: {{s_add_u32|v_add_co_u32}}{{.*}} -8
; STOCK-NOT: -8
; STOCK: s_addc_u32 {{.*}}, -1
define amdgpu_kernel void @section(ptr addrspace(1) %out) {
  %first = alloca [64 x i32], addrspace(5)
  %array = alloca [4 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %first
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  %base = getelementptr i8, ptr %flat, i64 -8
  store ptr %base, ptr addrspace(1) %out
  ret void
}
