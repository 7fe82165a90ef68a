#include "libmcount/runtimes/python_layout.h"

#include "libmcount/base/bytes.h"

enum
{
  FIRST_MINOR = 10,
  MINOR_COUNT = 5,
  FINAL_RELEASE = 0xf,
  /* From this version on, _PyRuntime begins with a list of offsets, since they
     depend on how it was built.  */
  FIRST_LISTING_MINOR = 13,
  LISTED_FREE_THREADED = 16,
  IS_LISTED = 0x8000,

  ANCHOR = PYTHON_FIELD_COUNT,
  HAS_LINE_PAIRS,
  COMPACT_SIZE,
  FREE_THREADED_KIND_SHIFT,
  ROW_COUNT,
  KIND_SHIFT = 2
};

/* The offset is the word that lies so far into the list.  */
#define L(place) (IS_LISTED | (place))

/* clang-format off */
static const uint16_t versions[ROW_COUNT][MINOR_COUNT] = {
  /*                           3.10 3.11 3.12  3.13     3.14  */
  [RUNTIME_INTERPRETERS] =   {  32,  40,  40, L (40),  L (40) },
  [INTERPRETER_NEXT] =       {   0,   0,   0, L (64),  L (64) },
  [INTERPRETER_THREADS] =    {   8,  16,  72, L (72),  L (72) },
  [THREAD_NEXT] =            {   8,   8,   8, L (168), L (192) },
  [THREAD_ID] =              { 176, 152, 136, L (192), L (216) },
  [THREAD_FRAME] =           {  24,   0,   0, L (184), L (208) },
  [THREAD_CFRAME] =          {  48,  56,  56, 0,       0 },
  [CFRAME_FRAME] =           {   0,   8,   0, 0,       0 },
  [CFRAME_PREVIOUS] =        {   8,  16,   8, 0,       0 },
  [FRAME_PREVIOUS] =         {  24,  48,   8, L (232), L (256) },
  [FRAME_CODE] =             {  32,  32,   0, L (240), L (264) },
  [FRAME_INSTRUCTION] =      {  96,  56,  56, L (248), L (272) },
  [FRAME_MARK] =             {   0,  68,  70, L (264), L (288) },
  [FRAME_TLBC_INDEX] =       {   0,   0,   0, 0,       L (304) },
  [CODE_TLBC] =              {   0,   0,   0, 0,       L (392) },
  [CODE_NAME] =              { 112, 128, 128, L (296), L (336) },
  [CODE_FILENAME] =          { 104, 112, 112, L (280), L (320) },
  [CODE_LINETABLE] =         { 120, 136, 136, L (304), L (344) },
  [CODE_FIRSTLINENO] =       {  40,  72,  68, L (312), L (352) },
  [CODE_BYTECODE] =          {   0, 184, 192, L (344), L (384) },
  [OBJECT_TYPE] =            {   8,   8,   8, L (360), L (408) },
  [BYTES_SIZE] =             {  16,  16,  16, L (520), L (600) },
  [BYTES_VALUE] =            {  32,  32,  32, L (528), L (608) },
  [STRING_STATE] =           {  32,  32,  32, L (544), L (624) },
  [STRING_LENGTH] =          {  16,  16,  16, L (552), L (632) },
  [STRING_ASCII_TEXT] =      {  48,  48,  40, L (560), L (640) },
  [COMPACT_SIZE] =           {  24,  24,  16, 16,      16 },
  [HAS_LINE_PAIRS] =         {   1,   0,   0, 0,       0 },
  [FREE_THREADED_KIND_SHIFT] = { 0,   0,   0, 2,       8 },
  [ANCHOR] = { ANCHOR_CFRAME_EACH, ANCHOR_CFRAME_ENTRY, ANCHOR_ENTRY_FRAME,
               ANCHOR_ENTRY_FRAME, ANCHOR_ENTRY_FRAME }
};
/* clang-format on */

bool
python_layout_read (struct python_layout *layout, uint32_t version,
                    struct memory *memory, uintptr_t runtime)
{
  static const uint8_t cookie[] = { 'x', 'd', 'e', 'b', 'u', 'g', 'p', 'y' };
  unsigned minor = version >> 16 & 0xff, column = minor - FIRST_MINOR;
  uintptr_t is_free_threaded = 0;
  if (version >> 24 != 3 || column >= MINOR_COUNT
      || (version >> 4 & 0xf) != FINAL_RELEASE)
    return false;
  if (minor >= FIRST_LISTING_MINOR
      && (!memory_equals (memory, runtime, cookie, sizeof cookie)
          || !memory_word (memory, runtime + LISTED_FREE_THREADED,
                           &is_free_threaded)))
    return false;
  layout->anchor = versions[ANCHOR][column];
  layout->has_line_pairs = versions[HAS_LINE_PAIRS][column];
  layout->compact_size = versions[COMPACT_SIZE][column];
  layout->kind_shift = is_free_threaded
                           ? versions[FREE_THREADED_KIND_SHIFT][column]
                           : KIND_SHIFT;
  for (size_t field = 0; field < COUNT_OF (layout->at); field++)
    {
      uintptr_t offset = versions[field][column];
      if ((offset & IS_LISTED)
          && (!memory_word (memory, runtime + offset - IS_LISTED, &offset)
              || offset > UINT16_MAX))
        return false;
      layout->at[field] = offset;
    }
  return true;
}
