/* The part of an extended profile that belongs to one process, read and
   checked but not yet tied to functions.  */

#ifndef GPROF_MULTI_LOAD_SECTION_H
#define GPROF_MULTI_LOAD_SECTION_H

#include "gmon/write.h"
#include "gprof-multi/load/inputs.h"
#include "gprof-multi/load/records.h"

#include <string.h>

/* Add a copy of ITEM and of its tail.  */
void item_list_add (item_list *list, const struct gmon_item *item);
void item_list_free (item_list *list);

/* The strings of a process are the host's name and then the arguments.  */
static inline const char *
process_arguments (const struct gmon_item *process)
{
  return strchr (process->tail, '\0') + 1;
}

/* A number that is equal in all states of one program image in one process. */
uint64_t process_identity (const struct gmon_process *process);

/* The count that the COUNTER of ENTRY's layout names.  */
static inline uint64_t *
entry_counter (struct gmon_entry *entry, size_t counter)
{
  return (uint64_t *)((char *)entry + counter);
}

/* The text of the last label of KIND whose subject is LINK, or NULL.  */
const char *section_label (const struct section *section, uint32_t kind,
                           uint32_t link);

/* Forget all counted calls.  */
void section_drop_calls (struct section *section);

/* False, after a message, ends the reading.  */
typedef bool section_visitor (struct section *section, void *context);

/* Pass each section of INPUT to VISIT, holding one in memory at a time.  Its
   timeline is read only WITH_EVENTS.  False after a message.  */
bool sections_read (const struct input *input, bool with_events,
                    section_visitor *visit, void *context);

/* Append SECTION to a file.  It is of no further use then.  A process that
   is still running becomes a snapshot.  */
void section_write (struct section *section, struct gmon_writer *writer);

#endif
