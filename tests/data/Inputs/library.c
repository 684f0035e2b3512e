// It is built without any checks.

void zero(int *Values, int Count) {
  for (volatile int I = 0; I < Count; ++I)
    Values[I] = 0;
}

void zeroInside(int **Handle, int Count) { zero(*Handle, Count); }

static int *Kept;
void keep(int *Values) { Kept = Values; }
void setKept(int Value) { Kept[1] = Value; }

void drive(void (*Step)(int *), int *Values, int Count) {
  for (int Round = 0; Round < 2; ++Round) {
    zero(Values, Count);
    Step(Values);
  }
}

void fillOnDevice(unsigned char *Bytes, int Count, int Value) {
#pragma omp target is_device_ptr(Bytes)
  for (int I = 0; I < Count; ++I)
    Bytes[I] = Value;
}
