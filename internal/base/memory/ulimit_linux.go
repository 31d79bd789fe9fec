package memory

import (
	"fmt"
	"os"
	"syscall"
)

// addressSpace returns what `ulimit -v` and `ulimit -d` leave, once the Go runtime has reserved its part.
func addressSpace() (uint64, error) {
	var all, data syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &all); err != nil {
		return 0, err
	}
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &data); err != nil {
		return 0, err
	}
	sizes, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(sizes), &pages); err != nil {
		return 0, err
	}
	const reservedAtOnce = 64 << 20 // what the runtime has reserved and can still fill
	left := min(all.Cur-min(all.Cur, pages*uint64(os.Getpagesize()))+reservedAtOnce, data.Cur)
	return left / 2, nil // freed memory keeps its addresses, and a large slice may not fit in them
}
