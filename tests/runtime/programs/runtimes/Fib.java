import java.lang.management.ManagementFactory;

// Recursion for some CPU time, first interpreted and then compiled.
public class Fib {
  static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  public static void main(String[] arguments) {
    System.out.println(ProcessHandle.current().pid());
    int sum = 0;
    while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 800_000_000)
      sum += fib(30);
    System.out.println(sum);
  }
}
