package gradebook

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/identity"
)

// matchRules are the ways to find a stored row's student in a file, surest
// first. A rule pairs two rows that have an equal key and pass same.
// Stored keys alone will not do: a file may gain or lose its ids, and they may
// be mere row numbers, which sorting hands to someone else.
var matchRules = []struct {
	key  func(course.Student) string
	same func(a, b course.Student) bool
}{
	{rowKeyOf, func(a, b course.Student) bool { return a.Name == b.Name && a.Email == b.Email && a.ID == b.ID }},
	{rowEmail, func(a, b course.Student) bool { return !a.SharesEmail && (likeNames(a, b) || !differ(a.ID, b.ID)) }},
	{func(r course.Student) string { return withName(r, r.Email) }, func(_, _ course.Student) bool { return true }},
	{func(r course.Student) string { return withName(r, r.ID) }, namesAgree},
	{rowID, namesAgree},
	{rowKeyOf, namesAgree},
	{rowName, func(a, b course.Student) bool { return (a.Email == "" || b.Email == "") && (a.ID == "" || b.ID == "") }},
}

func rowKeyOf(r course.Student) string { return string(r.Key) }
func rowEmail(r course.Student) string { return r.Email }
func rowID(r course.Student) string    { return r.ID }
func rowName(r course.Student) string  { return r.Name }

func withName(r course.Student, value string) string {
	if value == "" {
		return ""
	}
	return r.Name + " " + value
}

// pair maps the index of each new row to the index of the same student's old row.
func pair(old, rows []course.Student) map[int]int {
	was := map[int]int{}
	taken := map[int]bool{}
	for _, rule := range matchRules {
		if len(was) == min(len(old), len(rows)) {
			break
		}
		before := index(old, rule.key)
		for key, found := range index(rows, rule.key) {
			i := found[0]
			if _, paired := was[i]; paired || len(found) > 1 {
				continue
			}
			likely := slices.DeleteFunc(before[key], func(j int) bool { return taken[j] || !rule.same(old[j], rows[i]) })
			if len(likely) == 1 {
				was[i], taken[likely[0]] = likely[0], true
			}
		}
	}
	return was
}

// index lists the rows that have each non-empty key, in lower case.
func index(rows []course.Student, key func(course.Student) string) map[string][]int {
	found := map[string][]int{}
	for i, row := range rows {
		if m := strings.ToLower(key(row)); m != "" {
			found[m] = append(found[m], i)
		}
	}
	return found
}

func differ(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }

// likeNames reports whether two rows may have the same name, which a file may lack or give more fully.
func likeNames(a, b course.Student) bool {
	nameless := func(r course.Student) bool { return r.Name == r.ID || r.Name == r.Email }
	return nameless(a) || nameless(b) || identity.LikeNames(a.Name, b.Name)
}

// namesAgree is likeNames, but wants the very same name if the address has changed.
func namesAgree(a, b course.Student) bool {
	if differ(a.Email, b.Email) {
		return strings.EqualFold(a.Name, b.Name) && a.Name != a.ID
	}
	return likeNames(a, b)
}
