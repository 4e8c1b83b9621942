package gradebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
)

// dataOf returns a person's claim and former row. Package classroom supplies their present row.
func dataOf(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	var data struct {
		Claim  claim          `json:"claim,omitzero"`
		Former course.Student `json:"former_row,omitzero"`
	}
	data.Claim, _ = claims.Get(s.Tx, s.Key(string(user)))
	data.Former, _ = former.Get(s.Tx, s.Key(string(user)))
	return json.Marshal(data)
}

func erase(s *course.Scope, user course.MemberID) error {
	if row, linked := s.Student(s.Person(user).Student); linked {
		eraseRow(s, row)
	}
	dropClaimAndFormerRow(s, user)
	return nil
}

// dropClaimAndFormerRow deletes the records that could still link a person to a row.
func dropClaimAndFormerRow(s *course.Scope, user course.MemberID) {
	claims.Delete(s.Tx, s.Key(string(user)))
	former.Delete(s.Tx, s.Key(string(user)))
}

func check(s *course.Scope) error {
	rows := s.Students()
	if slices.ContainsFunc(rows, func(row course.Student) bool { return !row.OnlyInLMS }) && !hasFile(s) {
		return errors.New("there are rows, but no file")
	}
	for _, row := range rows {
		if m, _ := s.Member(row.User); row.User != "" && m.Student != row.Key {
			return fmt.Errorf("a row is linked to %s, who is not linked to it", row.User)
		}
		if found, _ := s.StudentByEmail(row.Email); row.Email != "" && !row.SharesEmail && found != row {
			return errors.New("a row cannot be found by its address")
		}
	}
	for _, m := range s.Members() {
		if row, _ := s.Student(m.Student); m.Student != "" && row.User != m.User {
			return fmt.Errorf("%s is linked to a row that is not linked to them", m.User)
		}
	}
	var users []course.MemberID
	for _, cl := range claims.All(s.Tx, s.Key()) {
		users = append(users, cl.User)
	}
	for _, row := range former.All(s.Tx, s.Key()) {
		users = append(users, row.User)
	}
	for _, user := range users {
		if _, known := s.Member(user); !known {
			return fmt.Errorf("%s has a claim or a former row, but is no member", user)
		}
	}
	return nil
}
