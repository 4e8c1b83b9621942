package gradebook

import (
	"cmp"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A LinkedNotice tells a person that they are now linked to the roster row with that name.
type LinkedNotice struct {
	User    course.MemberID
	RowName string
}

// An UnlinkedNotice tells a person that staff have undone their link.
type UnlinkedNotice struct{ User course.MemberID }

// A DeclinedNotice tells a person that staff declined their claim.
// It gives no reason, since that would tell what the roster holds.
type DeclinedNotice struct {
	User  course.MemberID
	Claim string
}

// LinkInput says whom to link to which row.
type LinkInput struct {
	User course.MemberID
	Row  string          // its address, id or name; if empty, the person's claim
	From course.MemberID // who has the row now, if it is to be taken from them
}

// A Link is a person and a roster row, by name.
type Link struct {
	ChatName string // the platform's name for the person
	RowName  string
}

// RowTaken is the cause of refusing a link to a row that someone else has.
type RowTaken struct {
	Link              // that was asked for
	Row        string // as it was named or claimed
	Holder     course.MemberID
	HolderName string
}

func (RowTaken) Error() string { return "the row is linked to someone else" }

// Link links a person to a roster row, and tells them and anyone who loses the row.
func (g Gradebook) Link(by course.Teacher, in LinkInput) (Link, error) {
	s := by.Scope
	by.Concerns(in.User)
	name := chatName(s, in.User)
	cl, _ := claims.Get(s.Tx, s.Key(string(in.User)))
	typed := cmp.Or(in.Row, cl.Text)
	switch {
	case !hasRoster(s):
		return Link{}, refusal.Conflict("There is no roster yet.").Because(ErrNoRoster)
	case typed == "":
		return Link{}, refusal.Invalid("%s has claimed no row.", name).At("row").Because(ErrNoClaim)
	}
	row, err := newFinder(s).named(typed)
	if err != nil {
		return Link{}, err
	}
	link := Link{ChatName: name, RowName: row.Name}
	switch row.User {
	case in.User:
	case "":
		approve(s, in.User, row)
	case s.SiteMemberOf(row.Key): // the student came by the row's link first
		s.Unlink(in.User)
		dropClaimAndFormerRow(s, in.User)
		s.Notify(LinkedNotice{in.User, row.Name})
		return link, g.JoinRow(s, in.User, row.Key)
	case in.From:
		unlink(s, row.User)
		approve(s, in.User, row)
	default:
		taken := RowTaken{Link: link, Row: typed, Holder: row.User, HolderName: chatName(s, row.User)}
		return Link{}, refusal.Conflict("*%s* is linked to %s.", row.Name, taken.HolderName).At("row").Because(taken)
	}
	return link, g.kinds.Refresh(s)
}

// Unlinked is the link that was undone.
type Unlinked struct {
	Link
	Declined bool // the person had only a claim, and RowName is empty
}

// Unlink undoes a person's link or, if they have none, declines their claim. It tells them which.
func (g Gradebook) Unlink(by course.Teacher, user course.MemberID) (Unlinked, error) {
	s := by.Scope
	by.Concerns(user)
	name := chatName(s, user)
	if p := s.Person(user); p.Student != "" {
		unlink(s, user)
		return Unlinked{Link: Link{ChatName: name, RowName: p.Name}}, g.kinds.Refresh(s)
	}
	cl, claimed := claims.Get(s.Tx, s.Key(string(user)))
	if !claimed {
		return Unlinked{}, refusal.NotFound("%s is linked to no row, and claims none.", name).Because(ErrNoClaim)
	}
	decline(s, user, cl.Text)
	return Unlinked{Link: Link{ChatName: name}, Declined: true}, nil
}

// approve links a person to a row, and tells them.
func approve(s *course.Scope, user course.MemberID, row course.Student) {
	s.Link(user, row.Key)
	dropClaimAndFormerRow(s, user)
	s.Notify(LinkedNotice{user, row.Name})
}

// unlink undoes a person's link, and tells them.
func unlink(s *course.Scope, user course.MemberID) {
	row := s.Person(user).Student
	s.Unlink(user)
	dropClaimAndFormerRow(s, user)
	s.Notify(UnlinkedNotice{user})
	account.PartRow(s, row)
}

// decline deletes a claim, and tells the person who made it.
func decline(s *course.Scope, user course.MemberID, text string) {
	claims.Delete(s.Tx, s.Key(string(user)))
	s.Notify(DeclinedNotice{user, text})
}
