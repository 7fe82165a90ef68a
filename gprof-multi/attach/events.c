#include "gprof-multi/attach/events.h"

#include "libmcount/base/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum
{
  /* A record's size has 16 bits; the kernel takes the rest off the copy.  */
  LARGEST_COPY = LARGEST_PERF_RECORD - 8,
  SMALLEST_RING = 32 << 10,
  LARGEST_RING = 32 << 20,
  ALL_RINGS = 256 << 20,
  SAMPLES_IN_SMALL_RING = 8,
  DESCRIPTORS_FOR_FILES = 12,

  /* Older headers lack PERF_FORMAT_LOST, and the flag inherit_thread.  */
  FORMAT_LOST = 1 << 4,
  INHERIT_THREAD_BIT = 35
};

/* What ends each record but a sample.  */
struct trailer
{
  uint32_t pid;
  uint32_t tid;
  uint64_t time;
  uint64_t id;
};

static int
open_event (const struct perf_event_attr *attributes, int tid, int cpu)
{
  return (int)syscall (SYS_perf_event_open, attributes, tid, cpu, -1,
                       PERF_FLAG_FD_CLOEXEC);
}

/* Try ATTRIBUTES on the recorder itself; return 0 or an error number.  */
static int
try_attributes (struct perf_event_attr attributes)
{
  attributes.disabled = true;
  int fd = open_event (&attributes, 0, -1);
  if (fd < 0)
    return errno;
  close (fd);
  return 0;
}

static struct perf_event_attr
inherited_by_threads_only (struct perf_event_attr attributes)
{
  uint64_t flags;
  char *place = (char *)&attributes
                + offsetof (struct perf_event_attr, read_format) + 8;
  memcpy (&flags, place, sizeof flags);
  flags |= UINT64_C (1) << INHERIT_THREAD_BIT;
  memcpy (place, &flags, sizeof flags);
  return attributes;
}

/* Ask for what this kernel has and this user may see.  */
static int
choose_attributes (struct events *events, const struct event_request *request)
{
  struct perf_event_attr *chosen = &events->attributes;
  *chosen = (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = PERF_ATTR_SIZE_VER5,
    .config = PERF_COUNT_SW_TASK_CLOCK,
    .sample_period = request->period,
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID
                   | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = PERF_USER_REGISTERS,
    .sample_stack_user = LARGEST_COPY,
    .disabled = request->begins_at_exec,
    .enable_on_exec = request->begins_at_exec,
    .inherit = true,
    .exclude_hv = true,
    .exclude_callchain_user = true,
    .mmap = true,
    .mmap2 = true,
    .comm = true,
    .comm_exec = true,
    .task = true,
    .sample_id_all = true,
    .use_clockid = true,
    .clockid = CLOCK_BOOTTIME
  };
  int error = try_attributes (*chosen);
  chosen->exclude_kernel = error;
  if (error && (error = try_attributes (*chosen)))
    return error;
  if (request->wants_callchains && !chosen->exclude_kernel)
    chosen->sample_type |= PERF_SAMPLE_CALLCHAIN;
  chosen->read_format = FORMAT_LOST;
  if (try_attributes (*chosen))
    chosen->read_format = 0;
  if (request->follows_children)
    return 0;
  events->counts_strangers
      = try_attributes (inherited_by_threads_only (*chosen));
  if (!events->counts_strangers)
    *chosen = inherited_by_threads_only (*chosen);
  return 0;
}

static void
close_rings (struct events *events)
{
  for (size_t i = 0; i < events->rings.count; i++)
    {
      const struct cpu_ring *ring = &events->rings.items[i];
      munmap (ring->ring.control, getpagesize () + ring->ring.size);
      close (ring->fd);
    }
  events->rings.count = 0;
}

/* The ring belongs to an event of the recorder's own, since one of a thread
   that has ended would make poll return at once.  */
static int
add_ring (struct events *events, int cpu, size_t size)
{
  struct perf_event_attr holder = { .type = PERF_TYPE_SOFTWARE,
                                    .size = PERF_ATTR_SIZE_VER5,
                                    .config = PERF_COUNT_SW_DUMMY,
                                    .disabled = true,
                                    .exclude_kernel = true,
                                    .exclude_hv = true,
                                    .watermark = true,
                                    .wakeup_watermark = size / 4,
                                    .use_clockid = true,
                                    .clockid = CLOCK_BOOTTIME };
  int fd = open_event (&holder, 0, cpu);
  if (fd < 0)
    return errno == ENODEV ? 0 : errno;
  uint8_t *pages = mmap (NULL, getpagesize () + size, PROT_READ | PROT_WRITE,
                         MAP_SHARED, fd, 0);
  if (pages == MAP_FAILED)
    {
      close (fd);
      return ENOBUFS;
    }
  *VECTOR_ADD (&events->rings)
      = (struct cpu_ring){ .cpu = cpu,
                           .fd = fd,
                           .ring
                           = { (void *)pages, pages + getpagesize (), size } };
  return 0;
}

/* A ring should last an eighth of a second, for a recorder on a busy core.  */
static size_t
wanted_ring_size (int64_t period, long cpus)
{
  size_t size = (size_t)SAMPLES_IN_SMALL_RING * LARGEST_PERF_RECORD;
  while (size < LARGEST_RING && 2 * size * cpus <= ALL_RINGS
         && (int64_t)(size / LARGEST_PERF_RECORD) * period < SECOND / 8)
    size *= 2;
  return size;
}

int
events_open (struct events *events, const struct event_request *request)
{
  int error = choose_attributes (events, request);
  if (error)
    return error;
  long cpus = sysconf (_SC_NPROCESSORS_CONF);
  size_t smallest = greater (SMALLEST_RING, getpagesize ());
  error = ENOBUFS;
  for (size_t size = wanted_ring_size (request->period, cpus);
       error == ENOBUFS && size >= smallest; size /= 2)
    {
      error = 0;
      for (int cpu = 0; cpu < cpus && !error; cpu++)
        error = add_ring (events, cpu, size);
      if (error)
        close_rings (events);
      events->attributes.sample_stack_user
          = lesser (size / SAMPLES_IN_SMALL_RING, LARGEST_COPY);
    }
  return error;
}

static void
close_events_from (struct events *events, size_t first)
{
  while (events->descriptors.count > first)
    close (events->descriptors.items[--events->descriptors.count]);
}

void
events_close (struct events *events)
{
  close_events_from (events, 0);
  close_rings (events);
  free (events->descriptors.items);
  free (events->rings.items);
}

bool
descriptor_is_spare (int fd)
{
  return (uint64_t)fd + DESCRIPTORS_FOR_FILES < resource_limit (RLIMIT_NOFILE);
}

static int
add_event (struct events *events, int tid, const struct cpu_ring *ring)
{
  int fd = open_event (&events->attributes, tid, ring->cpu);
  if (fd < 0)
    return errno;
  *VECTOR_ADD (&events->descriptors) = fd;
  if (!descriptor_is_spare (fd))
    return EMFILE;
  return ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) ? errno : 0;
}

int
events_add_thread (struct events *events, int tid)
{
  size_t first = events->descriptors.count;
  int error = 0;
  for (size_t i = 0; i < events->rings.count && !error; i++)
    error = add_event (events, tid, &events->rings.items[i]);
  if (error)
    close_events_from (events, first);
  return error;
}

bool
events_wait (const struct events *events, int64_t ns, int other)
{
  size_t count = events->rings.count;
  struct pollfd *watched = xcalloc (count + 1, sizeof *watched);
  for (size_t i = 0; i <= count; i++)
    watched[i]
        = (struct pollfd){ .fd = i < count ? events->rings.items[i].fd : other,
                           .events = POLLIN };
  struct timespec timeout = to_timespec (greater (ns, 0));
  ppoll (watched, count + 1, &timeout, NULL);
  bool is_readable = watched[count].revents;
  free (watched);
  return is_readable;
}

static void
pass_mapping (struct cursor in, const struct event_handlers *handlers,
              void *data)
{
  int pid = (int)cursor_u32 (&in), tid = (int)cursor_u32 (&in);
  struct mapping mapping = { .start = cursor_u64 (&in) };
  mapping.end = mapping.start + cursor_u64 (&in);
  mapping.offset = cursor_u64 (&in);
  uint32_t major = cursor_u32 (&in), minor = cursor_u32 (&in);
  mapping.device = makedev (major, minor);
  mapping.inode = cursor_u64 (&in);
  /* The inode's generation, the protection and the flags.  */
  cursor_bytes (&in, 16);
  mapping.path = cursor_string (&in);
  if (!in.failed)
    handlers->mapped (data, pid, tid, &mapping);
}

static void
pass_record (const struct perf_event_header *record, int64_t time,
             const struct event_handlers *handlers, void *data)
{
  struct cursor in = cursor_over (record + 1, record->size - sizeof *record);
  /* These records start with two or four ids, or with two 64-bit numbers.  */
  const int *ids = (const int *)(record + 1);
  switch (record->type)
    {
    case PERF_RECORD_MMAP2:
      pass_mapping (in, handlers, data);
      break;
    case PERF_RECORD_COMM:
      handlers->named (data, ids[0], ids[1], (const char *)(ids + 2),
                       record->misc & PERF_RECORD_MISC_COMM_EXEC, time);
      break;
    case PERF_RECORD_FORK:
      handlers->born (data, ids[0], ids[2], ids[3], time);
      break;
    case PERF_RECORD_EXIT:
      handlers->ended (data, ids[2]);
      break;
    case PERF_RECORD_LOST:
      cursor_u64 (&in);
      handlers->lost (data, cursor_u64 (&in));
      break;
    default:
      break;
    }
}

static int64_t
oldest_time (const struct perf_ring *ring)
{
  const struct perf_event_header *record = perf_ring_word (ring, 0);
  size_t trailer = record->type == PERF_RECORD_SAMPLE
                       ? sizeof *record
                       : record->size - sizeof (struct trailer);
  return *(const int64_t *)perf_ring_word (
      ring, trailer + offsetof (struct trailer, time));
}

/* The ring whose turn it is, or NULL once all that is due has been read.  */
static struct cpu_ring *
next_ring (const struct events *events, int64_t *time)
{
  struct cpu_ring *next = NULL;
  bool any_is_due = false;
  for (size_t i = 0; i < events->rings.count; i++)
    {
      struct cpu_ring *ring = &events->rings.items[i];
      uint64_t tail = ring->ring.control->data_tail;
      any_is_due |= tail < ring->due;
      if (tail < ring->visible && (!next || oldest_time (&ring->ring) < *time))
        {
          next = ring;
          *time = oldest_time (&ring->ring);
        }
    }
  return any_is_due ? next : NULL;
}

void
events_drain (struct events *events, const struct event_handlers *handlers,
              void *data)
{
  /* A record can depend on an earlier one in another ring, as a sample does on
     a mapping.  That one was whole before, so the second look sees it.  */
  struct cpu_ring *rings = events->rings.items, *next;
  for (size_t i = 0; i < events->rings.count; i++)
    rings[i].due = perf_ring_head (&rings[i].ring);
  for (size_t i = 0; i < events->rings.count; i++)
    rings[i].visible = perf_ring_head (&rings[i].ring);

  for (int64_t time = 0; (next = next_ring (events, &time));)
    {
      const struct perf_event_header *record
          = perf_ring_oldest (&next->ring, next->visible, events->spare);
      struct perf_sample sample;
      if (record->type != PERF_RECORD_SAMPLE)
        pass_record (record, time, handlers, data);
      else if (perf_sample_read (record, events->attributes.sample_type,
                                 &sample))
        handlers->sample (data, &sample, next - rings);
      perf_ring_pass (&next->ring, record);
    }
}

struct event_totals
events_stop (const struct events *events)
{
  struct event_totals totals = { 0 };
  for (size_t i = 0; i < events->descriptors.count; i++)
    {
      uint64_t values[2] = { 0 };
      ioctl (events->descriptors.items[i], PERF_EVENT_IOC_DISABLE, 0);
      if (read (events->descriptors.items[i], values, sizeof values) > 0)
        {
          totals.ns += (int64_t)values[0];
          totals.lost += values[1];
        }
    }
  return totals;
}
