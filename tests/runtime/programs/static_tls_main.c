int touch_block (void);

int
main (void)
{
  return touch_block () != 1;
}
