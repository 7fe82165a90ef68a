/* Takes the addresses of a library's functions, which makes them those of
   PLT slots in a program that is not position-independent.  */

void work (int n);
int tiny (int n);

int
main (void)
{
  void (*volatile worker) (int) = work;
  int (*volatile helper) (int) = tiny;
  for (int i = 0; i < 10; i++)
    worker (i);
  helper (1);
  return 0;
}
