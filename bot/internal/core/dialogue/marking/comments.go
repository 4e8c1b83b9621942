package marking

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

const (
	mostComments   = 30
	longestComment = 1000
)

// comments holds each marker's saved comments, oldest first.
var comments = store.NewTable[[]string]("dialogue.marking.comments")

// Comments returns the comments that the caller has saved in the course.
func Comments(by course.Staff) []string {
	saved, _ := comments.Get(by.Tx, by.Key(string(by.ID)))
	return saved
}

// SaveComment keeps a comment for the caller to use again.
func SaveComment(by course.Staff, text string) error {
	text = strings.TrimSpace(text)
	saved := Comments(by)
	switch n := utf8.RuneCountInString(text); {
	case n == 0:
		return refusal.Invalid("Write the comment first, and then save it.").At("reason")
	case n > longestComment:
		return refusal.Limit("A saved comment may have %d characters, and this has %d.", longestComment, n).At("reason")
	case slices.Contains(saved, text):
		return nil
	case len(saved) >= mostComments:
		return refusal.Limit("You have %d saved comments. Remove one first.", mostComments).At("reason")
	}
	comments.Put(by.Tx, by.Key(string(by.ID)), append(saved, text))
	return nil
}

// RemoveComment forgets one of the caller's saved comments.
func RemoveComment(by course.Staff, text string) {
	comments.Put(by.Tx, by.Key(string(by.ID)), slices.DeleteFunc(Comments(by), func(saved string) bool { return saved == text }))
}

// Feature returns what is stored about markers.
func Feature() feature.Feature {
	return feature.Feature{
		Name: "marking",
		Data: func(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
			var data struct {
				Comments    []string    `json:"saved_comments,omitempty"`
				Reservation reservation `json:"reservation,omitzero"`
			}
			data.Comments, _ = comments.Get(s.Tx, s.Key(string(user)))
			data.Reservation, _ = reservations.Get(s.Tx, s.Key(string(user)))
			return json.Marshal(data)
		},
		Erase: func(s *course.Scope, user course.MemberID) error {
			comments.Delete(s.Tx, s.Key(string(user)))
			reservations.Delete(s.Tx, s.Key(string(user)))
			return nil
		},
	}
}
