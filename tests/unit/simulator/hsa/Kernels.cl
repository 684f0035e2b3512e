// Kernels for the tests of the HSA runtime. Each takes up to three arguments of
// eight bytes.

typedef unsigned Word;
typedef unsigned long Number;

#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()

__attribute__((visibility("protected"))) global Word Variable = 42;
global Word Zeroed[4];
global Word *global PointerToVariable = &Variable;

static Word acquire(global Word *From) {
  return __atomic_load_n(From, __ATOMIC_ACQUIRE);
}
static void release(global Word *To, Word Value) {
  __atomic_store_n(To, Value, __ATOMIC_RELEASE);
}
static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void copyWord(global Word *To, volatile global Word *From) {
  *To = *From;
}

kernel void readGlobals(global Word *Out) {
  Out[0] = *PointerToVariable;
  Out[1] = Zeroed[3];
}

kernel void addAtomically(global Word *Counter, global Word *Old) {
  *Old = __atomic_fetch_add(Counter, 1, __ATOMIC_RELAXED);
}

kernel void markItem(global Word *Out, Number Width, Number Height) {
  Word X = GROUP * 4 + ITEM;
  Word Y =
      __builtin_amdgcn_workgroup_id_y() * 3 + __builtin_amdgcn_workitem_id_y();
  Word Z =
      __builtin_amdgcn_workgroup_id_z() * 2 + __builtin_amdgcn_workitem_id_z();
  Out[(Z * Height + Y) * Width + X] += 1;
}

// Says that it runs, and then spins, without sleeping, until it is let go.
kernel void waitForHost(global Word *Started, global Word *Go) {
  release(&Started[GROUP], 1);
  while (!acquire(Go))
    ;
}

// The first wave spins until the last one has run.
kernel void waitForLastWave(global Word *Flag) {
  if (ITEM == 255)
    release(Flag, 1);
  if (ITEM == 0)
    while (!acquire(Flag))
      ;
}

// Half of the waves end before the barrier.
kernel void reverseThroughLds(global Word *Out) {
  local Word Shared[128];
  if (ITEM >= 128)
    __builtin_amdgcn_endpgm();
  Shared[ITEM] = ITEM;
  synchronize();
  Out[ITEM] = Shared[127 - ITEM];
}

// Reads one word through the scalar cache before and after the host changes it.
kernel void readTwice(global Word *Flags, volatile constant Word *Data,
                      global Word *Out) {
  Word Value;
  __asm__ volatile("s_load_dword %0, %1, 0\ns_waitcnt lgkmcnt(0)"
                   : "=&s"(Value)
                   : "s"(Data));
  Out[0] = Value;
  release(&Flags[0], 1);
  while (!acquire(&Flags[1]))
    ;
  __asm__ volatile("s_load_dword %0, %1, 0\ns_waitcnt lgkmcnt(0)"
                   : "=&s"(Value)
                   : "s"(Data));
  Out[1] = Value;
  Out[2] = acquire((global Word *)(Number)Data);
}

// RDNA4 reads these with scalar loads.
kernel void readNarrow(global Word *Out, constant char *Bytes) {
  Out[0] = (unsigned char)Bytes[1];
  Out[1] = Bytes[3];
  Out[2] = ((constant unsigned short *)Bytes)[0];
  Out[3] = ((constant short *)Bytes)[1];
}

kernel void useLds(global Word *Out, Number Offset) {
  volatile local Word *Cell = (local Word *)(Word)Offset;
  *Cell = 7;
  *Out = *Cell;
}

__attribute__((noinline)) static Word storeAndLoad(volatile Word *Cell) {
  *Cell = 7;
  return *Cell;
}

kernel void useFlatLds(global Word *Out, Number Offset, Number IsGlobal) {
  Word *Cell = (local Word *)(Word)Offset;
  *Out = storeAndLoad(IsGlobal ? (Word *)Out : Cell);
}

kernel void useStack(global Word *Out, Number Index) {
  volatile Word Array[64];
  Array[Index] = 7;
  *Out = Array[Index];
}

kernel void jumpTo(Number Address) {
  __asm__ volatile("s_setpc_b64 %0" : : "s"(Address));
}

kernel void trap(void) { __builtin_trap(); }

kernel void unsupported(void) { __asm__ volatile("v_cubeid_f32 v0, 0, 0, 0"); }

kernel void useUndeclaredRegister(void) {
  __asm__ volatile("v_mov_b32 v200, 0");
}
