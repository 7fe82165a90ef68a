#include "libmcount/base/bpf.h"

#include <stdbool.h>

struct machine
{
  uint32_t a;
  uint32_t x;
  uint32_t memory[BPF_MEMWORDS];
};

static uint32_t
load (const struct machine *machine, struct sock_filter step,
      const struct seccomp_data *data)
{
  typedef uint32_t __attribute__ ((may_alias)) word;
  switch (BPF_MODE (step.code))
    {
    case BPF_ABS:
      return ((const word *)data)[step.k % sizeof *data / sizeof (word)];
    case BPF_MEM:
      return machine->memory[step.k % BPF_MEMWORDS];
    case BPF_LEN:
      return sizeof *data;
    default:
      return step.k;
    }
}

/* OPERAND is not 0 for a division.  */
static uint32_t
compute (int operation, uint32_t a, uint32_t operand)
{
  switch (operation)
    {
    case BPF_ADD:
      return a + operand;
    case BPF_SUB:
      return a - operand;
    case BPF_MUL:
      return a * operand;
    case BPF_DIV:
      return a / operand;
    case BPF_AND:
      return a & operand;
    case BPF_OR:
      return a | operand;
    case BPF_XOR:
      return a ^ operand;
    case BPF_LSH:
      return a << operand % 32;
    case BPF_RSH:
      return a >> operand % 32;
    default:
      return -a;
    }
}

static size_t
distance (struct sock_filter step, uint32_t a, uint32_t operand)
{
  int test = BPF_OP (step.code);
  if (test == BPF_JA)
    return step.k;
  bool holds = test == BPF_JEQ   ? a == operand
               : test == BPF_JGT ? a > operand
               : test == BPF_JGE ? a >= operand
                                 : (a & operand) != 0;
  return holds ? step.jt : step.jf;
}

/* The sternest verdict that can be reached from the first of COUNT
   instructions.  The kernel ranks verdicts as signed numbers.  */
static uint32_t
sternest_verdict (const struct sock_filter *code, size_t count)
{
  uint8_t is_reached[BPF_MAXINSNS / 8] = { 1 };
  int32_t sternest = SECCOMP_RET_ALLOW;
  for (size_t at = 0; at < count; at++)
    {
      struct sock_filter step = code[at];
      size_t skips[2] = { 0, 0 };
      if (!(is_reached[at / 8] >> at % 8 & 1))
        continue;
      if (BPF_CLASS (step.code) == BPF_RET)
        {
          int32_t verdict = BPF_RVAL (step.code) == BPF_A
                                ? (int32_t)SECCOMP_RET_KILL
                                : (int32_t)step.k;
          sternest = verdict < sternest ? verdict : sternest;
          continue;
        }
      if (BPF_CLASS (step.code) == BPF_JMP)
        {
          bool always = BPF_OP (step.code) == BPF_JA;
          skips[0] = always ? step.k : step.jt;
          skips[1] = always ? step.k : step.jf;
        }
      for (size_t i = 0, next; i < 2; i++)
        if ((next = at + 1 + skips[i]) < count)
          is_reached[next / 8] |= 1 << next % 8;
    }
  return sternest;
}

static bool
loads_argument (struct sock_filter step)
{
  return BPF_MODE (step.code) == BPF_ABS
         && step.k >= offsetof (struct seccomp_data, args);
}

uint32_t
bpf_verdict (const struct sock_filter *code, size_t count,
             const struct seccomp_data *data, enum bpf_arguments arguments)
{
  struct machine machine = { 0 };
  for (size_t at = 0; at < count; at++)
    {
      struct sock_filter step = code[at];
      uint32_t operand = BPF_SRC (step.code) == BPF_X ? machine.x : step.k;
      switch (BPF_CLASS (step.code))
        {
        case BPF_LD:
          if (arguments == WORST_ARGUMENTS && loads_argument (step))
            return sternest_verdict (code + at, count - at);
          machine.a = load (&machine, step, data);
          break;
        case BPF_LDX:
          machine.x = load (&machine, step, data);
          break;
        case BPF_ST:
          machine.memory[step.k % BPF_MEMWORDS] = machine.a;
          break;
        case BPF_STX:
          machine.memory[step.k % BPF_MEMWORDS] = machine.x;
          break;
        case BPF_ALU:
          if (BPF_OP (step.code) == BPF_DIV && !operand)
            return SECCOMP_RET_KILL;
          machine.a = compute (BPF_OP (step.code), machine.a, operand);
          break;
        case BPF_JMP:
          at += distance (step, machine.a, operand);
          break;
        case BPF_RET:
          return BPF_RVAL (step.code) == BPF_A ? machine.a : step.k;
        default:
          if (BPF_MISCOP (step.code) == BPF_TAX)
            machine.x = machine.a;
          else
            machine.a = machine.x;
        }
    }
  return SECCOMP_RET_ALLOW;
}
