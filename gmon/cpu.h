/* Choosing the header for this CPU.  A folder keeps what differs by CPU in a
   subfolder for each: #include CPU_HEADER (libmcount/base, syscall.h).  */

#ifndef GMON_CPU_H
#define GMON_CPU_H

#define CPU_QUOTE(path) #path

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#if defined __x86_64__
#define CPU_HEADER(folder, name) CPU_QUOTE (folder/x86_64/name)
#elif defined __aarch64__
#define CPU_HEADER(folder, name) CPU_QUOTE (folder/aarch64/name)
#else
#error "recording has not been ported to this CPU"
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
