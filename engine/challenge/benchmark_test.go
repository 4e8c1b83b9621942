package challenge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agon-chat/agon/engine/habitat"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

// benchmarkCases runs work on 64 worlds of each family, with the chosen programs in them, and
// compares it with hashing their receipts.
func benchmarkCases(b *testing.B, choose func(ID) Programs, work func(*Cases, []habitat.World)) {
	for _, id := range []ID{1, 32, 1001, 1004, 2001, 2002, 2003, 2004} {
		b.Run(fmt.Sprintf("%s-%d", id.Family(), id), func(b *testing.B) {
			cases := check.Must(Training(id, 64))
			worlds := check.Must(cases.Graft(choose(id)))
			var receipts [][]byte
			for _, w := range worlds {
				receipt, _ := w.AppendReceipt(nil)
				receipts = append(receipts, receipt)
			}
			check.AgainstSHA256(b, receipts, func() { work(cases, worlds) })
		})
	}
}

// The target is at most 1/6 x-sha256.
func BenchmarkScore(b *testing.B) {
	benchmarkScore(b, ID.Par)
}

func benchmarkScore(b *testing.B, choose func(ID) Programs) {
	benchmarkCases(b, choose, func(c *Cases, _ []habitat.World) { check.Must(c.ScorePrograms(choose(c.id))) })
}

// BenchmarkScoreLongProgram has the most rules that a program may, and tries
// nearly all of them on every tick.
func BenchmarkScoreLongProgram(b *testing.B) {
	benchmarkScore(b, func(id ID) Programs {
		programs := id.Par()
		for i := range programs {
			long := &programs[i]
			for n := 200; len(long.Rules) < habitat.MaxRules; n++ {
				long.Rules = slices.Insert(long.Rules, 0, when(move(habitat.Back), slotZero(n)))
			}
		}
		return programs
	})
}

// The target is at most 4 x-sha256.
func BenchmarkReceipt(b *testing.B) {
	var receipt []byte
	benchmarkCases(b, ID.Par, func(_ *Cases, worlds []habitat.World) {
		for _, w := range worlds {
			receipt, _ = w.AppendReceipt(receipt[:0])
		}
	})
}

func BenchmarkDerive(b *testing.B) {
	benchmarkCases(b, ID.Par, func(c *Cases, _ []habitat.World) { check.Must(Training(c.id, c.Len())) })
}

// BenchmarkBoard verifies 1,000 result files, of 36 challenges. The target is
// at most 10 x-sha256. The hashing is of bytes already in memory, on one core,
// so GOMAXPROCS=1 compares like with like.
func BenchmarkBoard(b *testing.B) {
	for _, form := range []string{"canonical", "indented"} {
		b.Run(form, func(b *testing.B) {
			var kinds [][]byte
			for _, id := range append(Published(), 1001, 1002, 1003, 1004) {
				result := evaluate(id, "resilient", nil)
				if form == "indented" {
					var indented bytes.Buffer
					check.Check(b, json.Indent(&indented, result, "", "  "))
					result = indented.Bytes()
				}
				kinds = append(kinds, result)
			}
			dir := b.TempDir()
			files := make([][]byte, 1000)
			for i := range files {
				files[i] = kinds[i%len(kinds)]
				check.Check(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".json")), files[i], 0o644))
			}
			check.AgainstSHA256(b, files, func() { check.Must(ReadBoard(b.Context(), os.DirFS(dir), nil)) })
		})
	}
}
