// Recursion, and a callback from a built-in function, for some CPU time.
function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function byDigits(a, b) {
  return String(a) < String(b) ? -1 : 1;
}

console.log(process.pid);
while (process.cpuUsage().user < 700000) {
  fib(28);
  Array.from({ length: 5000 }, (_, i) => (i * 7919) % 5003).sort(byDigits);
}
process.exit(0);
