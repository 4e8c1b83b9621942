package standings

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// BenchmarkBoard reads a board on which each entry is another person's best,
// which is the most rows that so many entries can make.
func BenchmarkBoard(b *testing.B) {
	const id = 1001
	for _, size := range []int{1000, 100_000} {
		db, random := open(b), rand.New(rand.NewPCG(1, 2))
		index := func(tx *store.Tx) Index { return Index{Tx: tx, Contest: store.K("cup"), Overall: Cases} }
		var last course.MemberID
		for from := 0; from < size; from += 1000 {
			err := db.Update(b.Context(), func(tx *store.Tx) error {
				for n := from; n < from+1000; n++ {
					score := challenge.Score{CasesPassed: random.IntN(65), CasesTotal: 64, TotalWork: 200_000 + random.IntN(200_000), SubmissionHash: fmt.Sprintf("sha256:%064x", n)}
					e := entry(fmt.Sprint("U", n), id, n, 0, score)
					index(tx).Set(e.User, Sheet{e})
				}
				return nil
			})
			if err != nil {
				b.Fatal(err)
			}
		}
		for _, read := range []struct {
			name string
			ok   func(Index) bool
		}{
			{"FirstPage", func(x Index) bool { return x.Size(id) == size && len(x.Page(id, 0, 10)) == 10 }},
			{"TenthPage", func(x Index) bool { return x.Size(id) == size && len(x.Page(id, 90, 10)) == 10 }},
			{"LastPage", func(x Index) bool { return len(x.Page(id, size-10, 10)) == 10 }},
			{"OwnRankOfTheLast", func(x Index) bool {
				if last == "" {
					last = x.Page(id, size-1, 1)[0].User
				}
				row, _ := x.Find(id, x.Sheet(last))
				return row.Rank == size
			}},
		} {
			b.Run(fmt.Sprintf("%s/entries=%d", read.name, size), func(b *testing.B) {
				for b.Loop() {
					var ok bool
					if err := db.View(b.Context(), func(tx *store.Tx) error { ok = read.ok(index(tx)); return nil }); err != nil || !ok {
						b.Fatal("the board was misread: ", err)
					}
				}
			})
		}
	}
}
