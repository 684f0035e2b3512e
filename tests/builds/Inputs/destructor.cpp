// The device runs this destructor when libomptarget shuts down.

#pragma omp declare target
namespace {
struct Flag {
  volatile int IsSet = 1;
  ~Flag() { IsSet = 0; }
} Alive;
} // namespace
#pragma omp end declare target
