"""How the tests that are not about linking link."""

# GNU ld otherwise reads all of libLLVM, which libomptarget needs, and that takes
# half of a small program's build.
QUICK_LINK = "-Wl,--allow-shlib-undefined"
