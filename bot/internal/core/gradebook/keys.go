package gradebook

import (
	"crypto/sha256"
	"fmt"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/store"
)

// departed holds the key of each row that an upload lacked, by a hash of who it was.
var departed = store.NewTable[course.StudentKey]("gradebook.departed")

func departedKey(s *course.Scope, row course.Student) store.Key {
	return s.Key(fmt.Sprintf("%x", sha256.Sum256([]byte(row.Name+"\n"+row.Email+"\n"+row.ID))))
}

// keepKeys gives each of a file's rows the key that its student has had, and a newcomer one that nobody has had.
// Scores and sign-in links go by a row's key, while a file's own keys may be row numbers, which sorting hands to someone else.
func keepKeys(s *course.Scope, known, rows []course.Student, was map[int]int) {
	stays := map[int]bool{}
	for _, j := range was {
		stays[j] = true
	}
	reserved := map[course.StudentKey]bool{}
	for j, row := range known {
		reserved[row.Key] = true
		if !stays[j] {
			departed.Put(s.Tx, departedKey(s, row), row.Key)
		}
	}
	for _, key := range departed.All(s.Tx, s.Key()) {
		reserved[key] = true
	}
	given := map[course.StudentKey]bool{}
	for i, row := range rows {
		key, had := departed.Get(s.Tx, departedKey(s, row))
		if had {
			departed.Delete(s.Tx, departedKey(s, row))
		}
		if j, paired := was[i]; paired {
			key, had = known[j].Key, true
		}
		if !had || given[key] {
			key = row.Key
			for reserved[key] {
				key += "+"
			}
		}
		rows[i].Key, reserved[key], given[key] = key, true, true
	}
}
