// Time in Go and in C, on several goroutines.  An argument says how it ends.
package main

// __attribute__ ((noinline)) void spin (long n) { while (n--) __asm__ volatile (""); }
import "C"

import (
	"os"
	"syscall"
)

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

type server struct{ done chan bool }

//go:noinline
func (s *server) handle() {
	C.spin(200000000)
	s.done <- true
}

func main() {
	s := &server{make(chan bool)}
	go s.handle()
	fib(35)
	<-s.done
	switch os.Args[1] {
	case "exit":
		os.Exit(3)
	case "kill":
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
}
