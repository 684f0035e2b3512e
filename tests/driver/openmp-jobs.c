// RUN: %jobs -fsanitize=address %s 2>&1 | FileCheck %s --implicit-check-not=asanrtl
// RUN: %jobs -fsanitize=address -fsanitize-address-gpu-runtime=external %s \
// RUN:   2>&1 | FileCheck %s
// CHECK: "-triple" "amdgcn-amd-amdhsa"
// CHECK-SAME: ocml.bc
// CHECK-SAME: "-fpass-plugin={{[^"]*}}passes.so"
// CHECK-SAME: "-debug-info-kind=line-tables-only"
// CHECK-SAME: "-fsanitize=address" "-mllvm" "-asan-globals=0"
// CHECK: "-emit-obj"
// CHECK-SAME: "-fsanitize=address"
// CHECK-SAME: "-fpass-plugin={{[^"]*}}passes.so"
// CHECK-SAME: "-debug-info-kind=constructor"
// CHECK: clang-linker-wrapper"
// CHECK-SAME: =-load{{(-pass-plugin)?=[^"]*}}passes.so"
// CHECK-SAME: "-rpath"
// CHECK-SAME: -opt=-omptarget-asan-hooks={{[^"]*}}devicertl.bc"

// The user's choice of debug information stands.
// RUN: %jobs -fsanitize=address -g %s 2>&1 | not grep line-tables-only
// RUN: %jobs -fsanitize=address -g1 %s 2>&1 | not grep kind=constructor
// RUN: %jobs -fsanitize=address -g0 %s 2>&1 | not grep debug-info-kind

// Only the host gets other sanitizers.
// RUN: %jobs -fsanitize=address,undefined -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UBSAN
// UBSAN: "-triple" "amdgcn-amd-amdhsa"
// UBSAN-NOT: signed-integer-overflow
// UBSAN: "-fsanitize=address"
// UBSAN: "-emit-obj" {{.*}} "-fsanitize=address,{{.*}}signed-integer-overflow

// RUN: %jobs -Xarch_device -fsanitize=address %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEVICE --implicit-check-not=clang_rt.asan \
// RUN:     --implicit-check-not='"-fsanitize='
// DEVICE: "-triple" "amdgcn-amd-amdhsa" {{.*}}passes.so{{.*}} "-fsanitize=address"
// DEVICE: "-emit-obj" {{.*}} "-fpass-plugin=

// DEFINE: %{host} = FileCheck %s --check-prefix=HOST \
// DEFINE:   --implicit-check-not=-fpass-plugin
// RUN: %jobs -Xarch_host -fsanitize=address -c %s 2>&1 | %{host}
// RUN: %jobs -fsanitize=address -fno-gpu-sanitize -c %s 2>&1 | %{host}
// HOST: "-triple" "amdgcn-amd-amdhsa"
// HOST-NOT: "-fsanitize=
// HOST: "-emit-obj" {{.*}} "-fsanitize=address"

// RUN: %jobs -fsanitize=address -fsanitize-address-gpu-lds=global %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LDS
// LDS: "-triple" "amdgcn-amd-amdhsa" {{.*}} "-omptarget-asan-lds=global"
// LDS: clang-linker-wrapper" {{.*}}-opt=-omptarget-asan-lds=global"

// RUN: %jobs --offload-arch=gfx1100 -fsanitize=address -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SEVERAL
// SEVERAL-DAG: "-target-cpu" "gfx90a" {{.*}} "-fpass-plugin=
// SEVERAL-DAG: "-target-cpu" "gfx1100" {{.*}} "-fpass-plugin=

// A link cannot know what its objects need.
// RUN: touch %t.o
// RUN: %jobs %t.o 2>&1 | FileCheck %s --check-prefix=LINK
// RUN: %clang -### --offload-link %t.o 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: clang-linker-wrapper" {{.*}}-load-pass-plugin=

// DEFINE: %{refused} = FileCheck %s --check-prefix=REFUSED
// RUN: not %jobs -fsanitize=address -fopenmp-target-jit %s 2>&1 | %{refused}
// RUN: not %jobs -fsanitize=address -fopenmp-target-jit %t.o 2>&1 | %{refused}
// RUN: not %jobs -fsanitize=address -foffload-lto=thin %s 2>&1 | %{refused}
// RUN: %jobs -fopenmp-target-jit %s
// REFUSED: error: '-f{{.*}}' cannot be used with '-fsanitize=address' on AMDGPU

// A build gives the device's flags to links and to host-only files too.
// DEFINE: %{device} = -Werror -Xarch_device -fsanitize=address -fgpu-sanitize
// RUN: %jobs %{device} %t.o
// RUN: %clang -### %{device} -c %s

// In unchecked device code, only sanitizers that need no runtime stay.
// RUN: %jobs -fsanitize=null,shift -fsanitize-trap=null -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TRAP
// TRAP: "-triple" "amdgcn-amd-amdhsa"
// TRAP-NOT: "-fsanitize={{[^"]*}}shift
// TRAP: "-fsanitize=null"
// TRAP: "-emit-obj" {{.*}} "-fsanitize=null,shift
