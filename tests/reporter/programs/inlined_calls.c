/* Calls out of inlined functions, for made-up profiles to point at.  The
   labels mark instructions; nothing runs.  */

#define MARK(name)                                                            \
  __asm__ volatile(".ifndef " #name "\n" #name ":\n.endif\nnop")

__attribute__ ((noinline)) void
flush (void)
{
  MARK (in_flush);
}

static inline __attribute__ ((always_inline)) void
encode (void)
{
  MARK (in_encode);
}

static inline __attribute__ ((always_inline)) void
emit (void)
{
  encode ();
  MARK (in_emit); /* The line of emit.  */
}

/* This one has a copy of its own as well.  */
void (*volatile kept) (void);

static inline __attribute__ ((always_inline)) void
both (void)
{
  __asm__ volatile("nop");
}

__attribute__ ((noinline)) void
convert (void)
{
  MARK (in_convert); /* The first line of convert.  */
  emit ();
  MARK (late_in_convert); /* The last line of convert.  */
  MARK (before_both);
  both ();
}

int
main (void)
{
  kept = both;
  convert ();
  flush ();
  return 0;
}
