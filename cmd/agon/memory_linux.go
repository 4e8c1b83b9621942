package main

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

// respectMemoryCap tells the garbage collector of a cap set by a container or
// by ulimit -d. Otherwise it lets the heap grow to twice what is in use, and
// the process dies of memory that it could have freed.
func respectMemoryCap() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	limit := uint64(math.MaxInt64)
	if container, err := memlimit.FromCgroup(); err == nil && container > 0 {
		limit = min(limit, container)
	}
	var data unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_DATA, &data) == nil {
		limit = min(limit, data.Cur)
	}
	debug.SetMemoryLimit(heapWithin(int64(limit)))
}

// heapWithin leaves room under a cap for what the garbage collector does not
// count: the program itself, its threads' stacks and gaps in the heap.
func heapWithin(limit int64) int64 { return max(limit/4, limit-192<<20) }
