// What the runtime in watch.c shares with the program that it watches.
#ifndef WATCH_H
#define WATCH_H

#include <stdint.h>

struct Watch {
  /// The program sets the device addresses of a buffer here.
  uint64_t Begin;
  uint64_t End;
  /// The runtime counts bytes: inside the buffer, and just past it.
  uint64_t Read;
  uint64_t Written;
  uint64_t Overrun;
};

extern struct Watch Watched;

#endif // WATCH_H
