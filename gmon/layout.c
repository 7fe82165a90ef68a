#include "gmon/layout.h"

#include <endian.h>
#include <string.h>

#define RECORD(type, digits) .size = sizeof (struct type), .numbers = (digits)
#define TABLE(type, digits) RECORD (type, digits), .is_table = true
#define ITEM(member) offsetof (struct gmon_item, member)
#define ENTRY(member) offsetof (struct gmon_entry, member)

#define ARCS                                                                  \
  TABLE (gmon_arc, "8884"),                                                   \
      .counter = ENTRY (arc.calls),                                           \
      .references = { { ENTRY (arc.caller_object), GMON_OBJECT, false } }

#define ARCS_WITH_FUNCTION                                                    \
  TABLE (gmon_enter_arc, "8884484"),                                          \
      .counter = ENTRY (arc.calls),                                           \
      .references = { { ENTRY (arc.caller_object), GMON_OBJECT, false },      \
                      { ENTRY (enter.function_object), GMON_OBJECT, false } }

const struct gmon_layout gmon_header_layout
    = { RECORD (gmon_header, "11114888") };
const struct gmon_layout gmon_table_layout = { RECORD (gmon_table, "4444") };

/* A type refers only to itself and to types before it.  */
static const struct gmon_layout layouts[GMON_TYPES] = {
  [GMON_PROCESS]
  = { RECORD (gmon_process, "444444444444888888"), .strings = 1 },
  [GMON_OBJECT] = { RECORD (gmon_object, "44448888"), .strings = 1 },
  [GMON_THREAD] = { RECORD (gmon_thread, "444") },
  [GMON_NOTE] = { RECORD (gmon_note, "444"), .strings = 1 },
  [GMON_IMAGE]
  = { RECORD (gmon_image, "4444"),
      .references = { { ITEM (image.object), GMON_OBJECT, false } } },
  [GMON_MCOUNT_ARCS] = { ARCS },
  [GMON_ENTER_ARCS] = { ARCS_WITH_FUNCTION },
  [GMON_LIBCALL_ARCS] = { ARCS },
  [GMON_FRAMES]
  = { TABLE (gmon_frame, "844"),
      .references = { { ENTRY (frame.caller), GMON_FRAMES, false },
                      { ENTRY (frame.object), GMON_OBJECT, false } } },
  [GMON_SAMPLES]
  = { TABLE (gmon_sample, "44448844"),
      .least_size = offsetof (struct gmon_sample, cause),
      .counter = ENTRY (sample.samples),
      .references = { { ENTRY (sample.frame), GMON_FRAMES, true },
                      { ENTRY (sample.thread), GMON_THREAD, false } } },
  [GMON_EXTENTS]
  = { TABLE (gmon_extent, "844"),
      .references = { { ENTRY (extent.object), GMON_OBJECT, false } } },
  [GMON_IFUNC_ARCS] = { ARCS_WITH_FUNCTION },
  [GMON_NAME]
  = { RECORD (gmon_name, "4444844"), .strings = 2,
      .references = { { ITEM (name.object), GMON_OBJECT, false } } },
  [GMON_LABEL]
  = { RECORD (gmon_label, "4444"), .strings = 1,
      .references = { { ITEM (label.subject), GMON_OBJECT, false } } },
  [GMON_SWITCH] = { RECORD (gmon_switch, "4488") },
  [GMON_TIMELINE] = { RECORD (gmon_timeline, "448") },
  [GMON_EVENTS]
  = { TABLE (gmon_event, "844"),
      .references = { { ENTRY (event.sample), GMON_SAMPLES, true } } },
  [GMON_ANSWERS] = { RECORD (gmon_answers, "448") },
  [GMON_COVERAGE]
  = { RECORD (gmon_coverage, "4444444"),
      .references = { { ITEM (coverage.object), GMON_OBJECT, false } } },
  [GMON_SITES]
  = { RECORD (gmon_sites, "44444"),
      .references = { { ITEM (sites.object), GMON_OBJECT, false } } },
  [GMON_COUNTERS] = { RECORD (gmon_counters, "44444") },
  [GMON_PATCHED_ARCS] = { ARCS },
};

const struct gmon_layout *
gmon_layout_of (uint32_t type)
{
  return type < GMON_TYPES && layouts[type].size ? &layouts[type] : NULL;
}

void
gmon_convert (void *to, const void *from, const struct gmon_layout *layout)
{
  memcpy (to, from, layout->size);
  if (BYTE_ORDER == LITTLE_ENDIAN)
    return;
  uint8_t *out = to;
  const uint8_t *in = from;
  for (const char *digit = layout->numbers; *digit; digit++)
    {
      int size = *digit - '0';
      for (int i = size; i > 0; i--)
        *out++ = in[i - 1];
      in += size;
    }
}
