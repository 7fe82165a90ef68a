/* Writing stubs, and finding the addresses that code takes, on aarch64.  */

#include "libmcount/count/stub_code.h"

enum
{
  ADRP_PAGE = 4096,
  /* How many instructions an add may lie from the adrp that it completes.  */
  FARTHEST_ADD = 4096
};

/* The kernel makes the instruction cache see new pages as they become
   executable.  They are not guarded, so no landing pad is needed.  */
void
arch_write_stub (uint8_t *code, const struct stub_slot *slot)
{
  uint32_t pages = (uintptr_t)slot / ADRP_PAGE - (uintptr_t)code / ADRP_PAGE;
  uint32_t stub[STUB_SIZE / 4] = {
    0x90000010 | (pages & 3) << 29 | pages >> 2 << 5, /* adrp x16, SLOT */
    0x91000210 | (uintptr_t)slot % ADRP_PAGE << 10,   /* add x16, x16, SLOT */
    0xf9400211 | SLOT_HOOK / 8 << 10, /* ldr x17, [x16, SLOT_HOOK] */
    0xd61f0220                        /* br x17 */
  };
  __builtin_memcpy (code, stub, sizeof stub);
}

/* The signed operand of adr and adrp.  */
static intptr_t
distance_of (uint32_t word)
{
  return (intptr_t)((int32_t)(word << 8) >> 13) * 4 + (word >> 29 & 3);
}

static bool
adds_to (uint32_t word, unsigned number)
{
  return (word & 0xffc003e0) == (0x91000000 | number << 5);
}

static bool
is_branch (uint32_t word)
{
  return (word & 0x1c000000) == 0x14000000;
}

/* Usually the add follows in the same block and replaces the page.  Otherwise
   the page may stay in its register, and any add nearby may use it.  */
static void
complete_page (const uint32_t *words, size_t count, size_t adrp,
               uintptr_t page, const struct address_search *search)
{
  unsigned number = words[adrp] & 31;
  for (size_t at = adrp + 1; at < count && !is_branch (words[at]); at++)
    if (adds_to (words[at], number))
      {
        search->found (search->context, page + (words[at] >> 10 & 0xfff));
        if ((words[at] & 31) == number)
          return;
      }
  for (size_t at = adrp > FARTHEST_ADD ? adrp - FARTHEST_ADD : 0;
       at < count && at < adrp + FARTHEST_ADD; at++)
    if (adds_to (words[at], number))
      search->found (search->context, page + (words[at] >> 10 & 0xfff));
}

void
arch_find_addresses (const uint8_t *code, size_t size,
                     const struct address_search *search)
{
  const uint32_t *words = (const uint32_t *)code;
  for (size_t at = 0; at < size / 4; at++)
    {
      uintptr_t pc = (uintptr_t)&words[at];
      uint32_t opcode = words[at] & 0x9f000000;
      if (opcode == 0x10000000) /* adr */
        search->found (search->context, pc + distance_of (words[at]));
      else if (opcode == 0x90000000) /* adrp */
        {
          uintptr_t page
              = (pc / ADRP_PAGE + distance_of (words[at])) * ADRP_PAGE;
          if (page + ADRP_PAGE > search->low && page <= search->high)
            complete_page (words, size / 4, at, page, search);
        }
    }
}
