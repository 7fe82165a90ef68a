/* A library with BYTES of static TLS, as allocators have.  */

#ifndef BYTES
#define BYTES 64
#endif

static __thread volatile char block[BYTES]
    __attribute__ ((tls_model ("initial-exec")));

int
touch_block (void)
{
  return ++block[BYTES - 1];
}
