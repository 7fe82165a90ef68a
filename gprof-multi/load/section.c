#include "gprof-multi/load/section.h"

#include "gmon/read.h"
#include "gprof-multi/load/sites.h"
#include "gprof-multi/support/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void
item_list_add (item_list *list, const struct gmon_item *item)
{
  struct gmon_item *copy = VECTOR_ADD (list);
  *copy = *item;
  copy->tail = xcalloc (item->tail_size, 1);
  if (item->tail)
    memcpy (copy->tail, item->tail, item->tail_size);
}

void
item_list_free (item_list *list)
{
  for (size_t i = 0; i < list->count; i++)
    free (list->items[i].tail);
  free (list->items);
  *list = (item_list){ 0 };
}

uint64_t
process_identity (const struct gmon_process *process)
{
  const uint64_t parts[] = { process->start_ns, process->run, process->pid };
  return hash_words (parts, COUNT_OF (parts));
}

const char *
section_label (const struct section *section, uint32_t kind, uint32_t link)
{
  const item_list *labels = &section->items[GMON_LABEL];
  for (size_t i = labels->count; i--;)
    if (labels->items[i].label.kind == kind
        && labels->items[i].label.subject == link)
      return labels->items[i].tail;
  return NULL;
}

void
section_drop_calls (struct section *section)
{
  for (uint32_t type = 0; type < GMON_TYPES; type++)
    if (section->entries[type].count && gmon_layout_of (type)->counter
        && type != GMON_SAMPLES)
      section->entries[type].count = 0;
  section_process (section)->process.lost_calls = 0;
}

/* Where the item or entry of TYPE that LINK names lies in the file.  */
static gmon_ref
ref_of_link (const struct section *section, enum gmon_type type, uint32_t link)
{
  if (!link)
    return 0;
  return section->items[type].count
             ? section->items[type].items[link - 1].ref
             : section->entries[type].items[link - 1].ref;
}

/* The search goes back from the end in doubling steps, since a frame's caller
   mostly lies just before it, and so is among the last that were kept.  */
static uint32_t
link_of_ref (const struct section *section, enum gmon_type type, gmon_ref ref)
{
  size_t low = section->items[type].count + section->entries[type].count;
  size_t high = low + 1;
  for (size_t step = 1; low > 1 && ref_of_link (section, type, low) > ref;
       step *= 2)
    {
      high = low;
      low = low > step ? low - step : 1;
    }
  while (low && low < high)
    {
      uint32_t middle = (uint32_t)(low + (high - low) / 2);
      gmon_ref found = ref_of_link (section, type, middle);
      if (found == ref)
        return middle;
      if (found < ref)
        low = middle + 1;
      else
        high = middle;
    }
  return 0;
}

/* Whether what REF names may have been added after the reader, or whoever
   copied the file, had passed its place.  */
static bool
may_be_newer (const struct section *section, const struct gmon_reader *reader,
              gmon_ref ref)
{
  uint64_t offset = (uint64_t)ref * GMON_UNIT;
  return reader->is_live
         || section_process (section)->process.state == GMON_STATE_SNAPSHOT
         || (!reader->header.length && offset >= reader->header.used
             && offset < reader->file_size);
}

/* Turn FIELD, which lies at OWNER, into a link.  False if it names nothing. */
static bool
make_link (struct section *section, struct gmon_reader *reader, gmon_ref owner,
           gmon_ref *field, enum gmon_type target, bool is_required)
{
  gmon_ref ref = *field;
  *field = ref ? link_of_ref (section, target, ref) : 0;
  if (*field || (!ref && !is_required))
    return true;
  if (!may_be_newer (section, reader, ref))
    gmon_damaged (reader, (uint64_t)owner * GMON_UNIT,
                  "a reference leads nowhere");
  return false;
}

/* Turn the references of OWNER, an item or entry of TYPE that lies at REF,
   into links.  */
static bool
link_fields (struct section *section, struct gmon_reader *reader,
             enum gmon_type type, void *owner, gmon_ref ref)
{
  for (const struct gmon_reference *it = gmon_layout_of (type)->references;
       it->offset; it++)
    if (!make_link (section, reader, ref, gmon_field (owner, it), it->target,
                    it->is_required))
      return false;
  return true;
}

static void
unlink_fields (const struct section *section, enum gmon_type type, void *owner)
{
  for (const struct gmon_reference *it = gmon_layout_of (type)->references;
       it->offset; it++)
    *gmon_field (owner, it)
        = ref_of_link (section, it->target, *gmon_field (owner, it));
}

static bool
link_entry (struct section *section, struct gmon_reader *reader,
            enum gmon_type type, struct gmon_entry *entry)
{
  /* A writer that is killed can leave half of an event.  */
  if (type == GMON_EVENTS)
    {
      entry->object = 0;
      return (entry->event.sample
              = link_of_ref (section, GMON_SAMPLES, entry->event.sample));
    }
  if (!link_fields (section, reader, type, entry, entry->ref))
    return false;
  if (type == GMON_SAMPLES && entry->sample.walk_end > GMON_WALK_NOT_TAKEN)
    entry->sample.walk_end = GMON_WALK_NO_RULE;
  return make_link (section, reader, entry->ref, &entry->object, GMON_OBJECT,
                    false);
}

/* Entries that lead nowhere are dropped.  A frame sees only those kept before
   it, so that the frames can form no loop.  */
static bool
link_section (struct section *section, struct gmon_reader *reader)
{
  for (enum gmon_type type = 0; type < (int)GMON_TYPES; type++)
    {
      for (size_t i = 0; i < section->items[type].count; i++)
        {
          struct gmon_item *item = &section->items[type].items[i];
          link_fields (section, reader, type, item, item->ref);
        }
      struct gmon_entry *entries = section->entries[type].items;
      size_t count = section->entries[type].count;
      section->entries[type].count = 0;
      for (size_t i = 0; i < count && !reader->trouble; i++)
        if (link_entry (section, reader, type, &entries[i]))
          entries[section->entries[type].count++] = entries[i];
    }
  return !reader->trouble;
}

static void
add_record (struct section *section, struct gmon_reader *reader,
            struct gmon_item item)
{
  uint32_t type = item.record.type;
  if (gmon_layout_of (type)->is_table)
    for (struct gmon_entry entry; gmon_read_entry (reader, &entry);)
      *VECTOR_ADD (&section->entries[type]) = entry;
  else
    item_list_add (&section->items[type], &item);
}

static void
section_free (struct section *section)
{
  for (size_t type = 0; type < GMON_TYPES; type++)
    {
      item_list_free (&section->items[type]);
      free (section->entries[type].items);
    }
}

static bool
explain (const char *name, const struct gmon_reader *reader)
{
  const struct gmon_header *header = &reader->header;
  switch (reader->trouble)
    {
    case GMON_FINE:
      return true;
    case GMON_UNREADABLE:
      return fail ("%s: %s", name, strerror (reader->error_number));
    case GMON_FOREIGN:
      return fail ("%s: not an extended profile", name);
    case GMON_TOO_NEW:
      return fail ("%s: has format version %" PRIu32
                   ", and this program reads "
                   "up to version %d; use a newer gprof-multi",
                   name, header->version, GMON_FORMAT_VERSION);
    case GMON_CUT_OFF:
      return fail ("%s: the file is cut off (truncated) after %" PRIu64
                   " bytes; copy or record it again",
                   name, reader->file_size);
    default:
      return fail ("%s: the file is damaged at byte %" PRIu64
                   ": %s; copy or record it again",
                   name, reader->damage_offset, reader->damage);
    }
}

bool
sections_read (const struct input *input, bool with_events,
               section_visitor *visit, void *context)
{
  int fd = input_open (input);
  if (fd < 0)
    return false;
  struct gmon_reader reader;
  struct gmon_item item = { 0 };
  bool more
      = gmon_reader_open (&reader, fd) && gmon_read_record (&reader, &item);
  if (!reader.trouble && (!more || item.record.type != GMON_PROCESS))
    gmon_damaged (&reader, reader.header.first,
                  "it does not begin with a process");
  bool ok = !reader.trouble;
  while (ok && more)
    {
      struct section section
          = { .file = input->name, .is_live = reader.is_live };
      do
        if (with_events || item.record.type != GMON_EVENTS)
          add_record (&section, &reader, item);
      while ((more = gmon_read_record (&reader, &item))
             && item.record.type != GMON_PROCESS);
      ok = link_section (&section, &reader);
      if (ok)
        expand_sites (&section);
      ok = ok && visit (&section, context);
      section_free (&section);
    }
  gmon_reader_close (&reader);
  return explain (input->name, &reader) && ok;
}

static void
write_entries (struct section *section, struct gmon_writer *writer,
               enum gmon_type type)
{
  struct gmon_entry *entries = section->entries[type].items;
  size_t count = section->entries[type].count;
  for (size_t i = 0; i < count; i++)
    entries[i].object = ref_of_link (section, GMON_OBJECT, entries[i].object);
  for (size_t i = 0, table_end = 0; i < count; i++)
    {
      if (i == table_end)
        table_end += gmon_write_table (writer, type, entries + i, count - i);
      unlink_fields (section, type, &entries[i]);
      gmon_write_entry (writer, type, &entries[i]);
    }
}

/* In the order of the types, whatever is referred to is written first.  */
void
section_write (struct section *section, struct gmon_writer *writer)
{
  /* Without its lock, an open process would pass for one that was killed.  */
  struct gmon_process *process = &section_process (section)->process;
  if (section->is_live && process->state == GMON_STATE_OPEN)
    process->state = GMON_STATE_SNAPSHOT;
  for (enum gmon_type type = 0; type < (int)GMON_TYPES; type++)
    {
      for (size_t i = 0; i < section->items[type].count; i++)
        {
          struct gmon_item *item = &section->items[type].items[i];
          unlink_fields (section, type, item);
          gmon_write_item (writer, item);
        }
      write_entries (section, writer, type);
    }
}
