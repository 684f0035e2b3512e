// The log is valid whatever bytes a name holds, and a site keeps its fingerprint
// across architectures and levels.
// LEVELS: -O0 -O2
// RUN: %build
// RUN: rm -f %t.json
// RUN: env LIBOMPTARGET_ASAN=log_format=json:log_path=%t.json %fails %run
// RUN: %python -m json.tool --json-lines %t.json | FileCheck %s

// CHECK: "version": 1,
// CHECK-NEXT: "kind": "heap-buffer-overflow",
// CHECK-NEXT: "file": "quote\"tab\tbad\ufffd.c",
// CHECK-NEXT: "line": 4,
// CHECK-NEXT: "column": 21,
// CHECK-NEXT: "function": "main",
// CHECK-NEXT: "fingerprint": "1df382fafdfec45d",
// CHECK: "action": "WRITE of size 4 at 0x[[#%x,ADDRESS:]]",
// CHECK-NEXT: "actor": "team 0 thread 0",
// CHECK-NEXT: "address": [[#%u,ADDRESS]],
// CHECK-NEXT: "size": 4,
// CHECK-NEXT: "team": 0,
// CHECK-NEXT: "thread": 0,
// CHECK: "variable": "Values",
// CHECK: "function": "target region",
// CHECK: "text": "{{.*}} is 0 bytes after the 8-byte device copy of 'Values'",

#line 1 "quote\"tab\tbad\xff.c"
int main(int Argc, char **Argv) {
  int Values[2];
#pragma omp target map(from : Values)
  Values[2L * Argc] = 1;
}
