package store

import (
	"strings"
	"testing"
)

func BenchmarkStore(b *testing.B) {
	for name, newLocation := range backends {
		b.Run(name, func(b *testing.B) { benchmark(b, newLocation(b)) })
	}
}

func benchmark(b *testing.B, location string) {
	record := strings.Repeat("x", 200)
	db := mustOpen(b, location)
	for i := range int64(10) {
		ok(b, db.Update(b.Context(), func(tx *Tx) error {
			for n := range int64(10_000) {
				notes.Put(tx, K("board").Int(n).Int(i), record)
			}
			return nil
		}))
	}
	// Adds a job to a queue, and takes the oldest.
	queue := func(tx *Tx) error {
		n := tx.Next("job")
		notes.Put(tx, K("queue").Int(n), record)
		notes.First(tx, K("queue"))
		notes.Delete(tx, K("queue").Int(n-100))
		return nil
	}
	b.Run("update", func(b *testing.B) {
		for b.Loop() {
			ok(b, db.Update(b.Context(), queue))
		}
	})
	b.Run("update-64-at-once", func(b *testing.B) {
		b.SetParallelism(32)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				if err := db.Update(b.Context(), queue); err != nil {
					b.Error(err)
				}
			}
		})
	})
	b.Run("count-100000", func(b *testing.B) {
		for b.Loop() {
			ok(b, db.View(b.Context(), func(tx *Tx) error { equal(b, notes.Count(tx, K("board")), 100_000); return nil }))
		}
	})
	ok(b, db.Close())
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			ok(b, mustOpen(b, location).Close())
		}
	})
}
