/* Functions for made-up profiles to point at, with names such as compilers
   give to clones; they never run.  */

void work (void);
void parse_clone (void) __asm__("parse.constprop.0");
void parse_part (void) __asm__("parse.part.0");
void method (void) __asm__("_ZN5model5solveEd");

void
step (void)
{
}

void
parse (void)
{
}

void
parse_clone (void)
{
}

void
parse_part (void)
{
}

void
method (void)
{
}

int
main (void)
{
  work ();
  return 0;
}
