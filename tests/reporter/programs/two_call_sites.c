/* Calls its library from two lines.  */

void serve (double seconds);

int
main (void)
{
  for (int i = 0; i < 3; i++)
    serve (0.05);
  serve (0.05);
  return 0;
}
