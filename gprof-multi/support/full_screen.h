/* Taking over the terminal, and giving it back however the process ends.  */

#ifndef GPROF_MULTI_FULL_SCREEN_H
#define GPROF_MULTI_FULL_SCREEN_H

/* Standard output is a terminal.  Messages to it are held back until it is
   left, unless they are forgotten before.  */
void full_screen_enter (void);
void full_screen_leave (void);
void full_screen_forget_messages (void);

/* Replace what the screen shows by the lines of TEXT.  */
void full_screen_draw (const char *text);

enum
{
  KEY_NONE = 0, /* The time is up, or the screen must be drawn again.  */
  KEY_UP = 256,
  KEY_DOWN
};

/* Wait at most SECONDS for a key.  */
int full_screen_key (double seconds);

#endif
