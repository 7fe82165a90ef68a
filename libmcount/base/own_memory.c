#include "libmcount/base/own_memory.h"

#include "libmcount/base/kernel.h"

#include <fcntl.h>
#include <sys/uio.h>

/* Slower than process_vm_readv, but fewer sandboxes forbid it.  */
static long
copy_through_pipe (uint8_t *window, uintptr_t address)
{
  int ends[2] = { -1, -1 };
  long size = SYSCALL (pipe2, ends, O_CLOEXEC | O_NONBLOCK);
  if (size < 0)
    return size;
  size = SYSCALL (write, ends[1], address, WINDOW_SIZE);
  if (size > 0)
    size = SYSCALL (read, ends[0], window, size);
  SYSCALL (close, ends[0]);
  SYSCALL (close, ends[1]);
  return size;
}

/* For systemd's "~@ipc", which forbids both of the other ways.  This one fails
   in a process that has changed its user.  */
static long
copy_from_proc (uint8_t *window, uintptr_t address)
{
  long fd = SYSCALL (openat, AT_FDCWD, "/proc/thread-self/mem",
                     O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return fd;
  long size = SYSCALL (pread64, fd, window, WINDOW_SIZE, address);
  SYSCALL (close, fd);
  return size;
}

static bool
fill_window (struct own_memory *memory, uintptr_t address)
{
  struct iovec to = { memory->window, WINDOW_SIZE };
  struct iovec from = { (void *)address, WINDOW_SIZE };
  /* The process's own ID names no memory once the main thread has ended.  */
  long self = SYSCALL (gettid);
  long size = SYSCALL (process_vm_readv, self, &to, 1, &from, 1);
  if (size < 0 && size != -EFAULT)
    size = copy_through_pipe (memory->window, address);
  if (size < 0 && size != -EFAULT)
    size = copy_from_proc (memory->window, address);
  memory->window_address = size == WINDOW_SIZE ? address : 0;
  return size == WINDOW_SIZE;
}

static bool
probe (struct own_memory *memory, uintptr_t page)
{
  for (unsigned i = 0; i < PROBES_KEPT; i++)
    if (memory->probed[i] == page)
      return true;
  if (!is_readable (page))
    return false;
  memory->probed[memory->probe_count++ % PROBES_KEPT] = page;
  return true;
}

/* The bytes from ADDRESS to the next multiple of WINDOW_SIZE, or NULL.  */
static const uint8_t *
view (struct own_memory *memory, uintptr_t address)
{
  if (address < PROBE_SIZE)
    return NULL;
  if (!memory->window)
    return probe (memory, address - address % PROBE_SIZE)
               ? (const uint8_t *)address
               : NULL;
  uintptr_t start = address - address % WINDOW_SIZE;
  if (start != memory->window_address && !fill_window (memory, start))
    return NULL;
  return memory->window + (address - start);
}

static size_t
read_own (struct memory *memory, uintptr_t address, void *buffer, size_t size)
{
  uint8_t *to = buffer;
  size_t done = 0;
  const uint8_t *from;
  while (done < size
         && (from = view ((struct own_memory *)memory, address + done)))
    do
      to[done++] = *from++;
    while (done < size && (address + done) % WINDOW_SIZE);
  return done;
}

struct own_memory
own_memory (uint8_t *window)
{
  return (struct own_memory){ .memory.read = read_own, .window = window };
}
