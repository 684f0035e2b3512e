// Three byte loads and one 32-bit store.
extern "C" __attribute__((global)) void kernel(const unsigned char *In,
                                               unsigned *Out) {
  *Out = In[0] + In[8] + In[16];
}
