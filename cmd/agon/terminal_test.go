package main

import (
	"os"
	"runtime"
	"testing"
)

func TestAPipeOverTheLimitCostsLittleMoreThanTheLimit(t *testing.T) {
	const limit = 16 << 20
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	data := make([]byte, limit+1)
	go func() {
		_, _ = out.Write(data)
		out.Close()
	}()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = (&terminal{in: in}).readFile("-", "a receipt", limit)
	runtime.ReadMemStats(&after)
	if want := "-: a receipt may be at most 16 MiB"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 2*limit {
		t.Errorf("it took %d bytes", used)
	}
}
