/* A library that puts one frame between its caller and a callback.  */

int
pass_through (int (*callback) (void))
{
  return callback () + 1;
}
