package gradebook

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/base/cell"
)

// A Doubt is a reason why a claim cannot be approved together with others.
type Doubt int

// The doubts.
const (
	NoDoubt     Doubt = iota
	NoRow             // no row has what the person gave
	SeveralRows       // Claim.Count rows have it
	RowIsLinked       // the row is linked to Claim.HolderName
	RowDisputed       // Claim.Count people claim the row
	RowHasWork        // staff have given the row a score or an extension, so its claim is approved singly
)

// A Claim is a person's request for a roster row, as staff see it.
type Claim struct {
	Number   int64 // changes with the text, so that staff decide only on what they saw
	User     course.MemberID
	ChatName string
	Text     string
	Row      course.Student // if exactly one row has the text

	Doubt      Doubt
	Count      int
	HolderName string
}

// Claims are those that wait for staff, oldest first.
type Claims struct {
	HasRoster bool
	Ready     []Claim // each is the only claim to a row that is free
	Doubtful  []Claim
}

// ListClaims looks up each waiting claim in the roster.
func ListClaims(by course.Teacher) Claims {
	s := by.Scope
	find := newFinder(s)
	claimants := map[course.StudentKey]int{}
	var all []Claim
	for _, stored := range waiting(s) {
		cl := Claim{Number: stored.Number, User: stored.User, ChatName: chatName(s, stored.User), Text: stored.Text}
		switch found := find.claimed(cl.Text); len(found) {
		case 0:
			cl.Doubt = NoRow
		case 1:
			cl.Row = find.rows[found[0]]
			claimants[cl.Row.Key]++
		default:
			cl.Doubt, cl.Count = SeveralRows, len(found)
		}
		all = append(all, cl)
	}
	list := Claims{HasRoster: hasRoster(s)}
	for _, cl := range all {
		switch {
		case cl.Doubt != NoDoubt:
		case cl.Row.User != "":
			cl.Doubt, cl.HolderName = RowIsLinked, chatName(s, cl.Row.User)
		case claimants[cl.Row.Key] > 1:
			cl.Doubt, cl.Count = RowDisputed, claimants[cl.Row.Key]
		case s.RowHasWork(cl.Row.Key):
			cl.Doubt = RowHasWork
		default:
			list.Ready = append(list.Ready, cl)
			continue
		}
		list.Doubtful = append(list.Doubtful, cl)
	}
	return list
}

// chatName returns the platform's name for someone, never the roster's.
func chatName(s *course.Scope, user course.MemberID) string {
	m, _ := s.Member(user)
	return cmp.Or(m.Name, string(user))
}

// Decided counts the claims that were settled.
type Decided struct{ Approved, Declined int }

// DecideClaims approves ready claims and declines doubtful ones, by their numbers.
// It skips a number whose claim has changed, or was settled, since it was listed.
func (g Gradebook) DecideClaims(by course.Teacher, toApprove, toDecline []int64) (Decided, error) {
	list := ListClaims(by)
	var decided Decided
	for _, cl := range list.Ready {
		if slices.Contains(toApprove, cl.Number) {
			approve(by.Scope, cl.User, cl.Row)
			decided.Approved++
		}
	}
	for _, cl := range list.Doubtful {
		if slices.Contains(toDecline, cl.Number) {
			decline(by.Scope, cl.User, cl.Text)
			decided.Declined++
		}
	}
	return decided, g.kinds.Refresh(by.Scope)
}

// CountLinks returns how many roster rows are linked to a person, and how many rows there are.
func CountLinks(by course.Teacher) (linked, rows int) {
	all := by.Students()
	for _, row := range all {
		if row.User != "" {
			linked++
		}
	}
	return linked, len(all)
}

// ExportLinks returns a CSV file of who is linked to which row, and who to none.
func ExportLinks(by course.Teacher) []byte {
	s := by.Scope
	var rows [][]string
	for _, p := range s.Class() {
		linked := "no"
		if p.User != "" && p.Student != "" {
			linked = "yes"
		}
		rows = append(rows, append(p.Cells(), chatName(s, p.User), linked))
	}
	return cell.CSV(append(course.PersonColumns(), "chat_name", "linked"), rows)
}
