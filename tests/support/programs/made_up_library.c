/* Functions for made-up profiles to point at; they never run.  */

void
step (void)
{
}

void
work (void)
{
}

void
idle (void)
{
}
