// square is inlined into weight, and weight into total.
package main

import (
	"os"
	"sort"
	"strconv"
)

func square(x int) int {
	return x * x * (x ^ 5)
}

func weight(x int) int {
	return square(x)%1000 + 1
}

//go:noinline
func total(count int) int {
	sum := 0
	for i := 0; i < count; i++ {
		sum += weight(i)
	}
	return sum
}

func main() {
	sort.Strings(os.Args)
	os.Stdout.WriteString(strconv.Itoa(total(100000000 * len(os.Args))))
}
