package signin

import (
	"cmp"
	"net/mail"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/cell"
)

// An Invitation is a roster row with its link.
type Invitation struct{ Name, Email, StudentID, Link string }

// InvitationsCSV returns invitations as a file for a mail merge.
func InvitationsCSV(all []Invitation) []byte {
	var rows [][]string
	for _, i := range all {
		rows = append(rows, []string{i.Name, i.Email, i.StudentID, i.Link})
	}
	return cell.CSV([]string{"name", "email", "student_id", "link"}, rows)
}

// ErrNoRoster is the cause of a refusal to invite a course that has no roster.
const ErrNoRoster refusal.Cause = "there is no roster"

// InviteRoster returns a link for each roster row, which lasts the term. Links
// are stored hashed, so each call makes new ones. Those made before still work.
func InviteRoster(by course.Teacher) (all []Invitation, err error) {
	if err := needSite(by.Scope); err != nil {
		return nil, err
	}
	for _, row := range by.Students() {
		all = append(all, invite(by.Scope, row))
	}
	if len(all) == 0 {
		return nil, refusal.Conflict("There is no roster yet, so there is nobody to invite.").Because(ErrNoRoster)
	}
	slices.SortStableFunc(all, func(a, b Invitation) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all, nil
}

// Reinvite gives one person's roster row a new link. It ends the row's other links, and all that came of them.
func Reinvite(by course.Teacher, id course.MemberID) (Invitation, error) {
	if err := needSite(by.Scope); err != nil {
		return Invitation{}, err
	}
	by.Concerns(id)
	row, ok := by.Student(by.Person(id).Student)
	if !ok {
		return Invitation{}, refusal.NotFound("%s is not linked to a row of the roster.", by.Person(id).Name).At("user")
	}
	for _, c := range secretsOf(by.Tx, by.Course.RowLogin(row.Key)) {
		c.delete(by.Tx)
	}
	return invite(by.Scope, row), nil
}

func invite(s *course.Scope, row course.Student) Invitation {
	g := Grant{Login: s.Course.RowLogin(row.Key), Name: cmp.Or(row.Name, row.Email, row.ID), Course: s.Course.ID, Role: course.AsParticipant, Row: row.Key}
	return Invitation{row.Name, row.Email, row.ID, issueLink(s, termLink, g, Landing{Course: s.Course.ID}, termLife)}
}

// A StaffInvitation names someone who is to be on the staff, with no chat login.
type StaffInvitation struct {
	Name, Email string
	Role        classroom.Role
}

const longestName = 100

// InviteStaff puts a person on the staff, and returns their link, which is good once. The same address
// is always the same login. The operator's link reaches all the courses of that login, and a teacher's only this one.
func InviteStaff(by course.Teacher, in StaffInvitation) (string, error) {
	if err := needSite(by.Scope); err != nil {
		return "", err
	}
	name := phrase.Shorten(in.Name, longestName)
	address, err := mail.ParseAddress(in.Email)
	switch {
	case name == "":
		return "", refusal.Invalid("Give the person's name.").At("name")
	case err != nil:
		return "", refusal.Invalid("That is not an e-mail address. Write it like `name@example.edu`.").At("email")
	}
	email := strings.ToLower(address.Address)
	g := Grant{Login: course.SiteLogin("staff", email), Name: name}
	if by.Login() != Operator {
		g.Course, g.Role = by.Course.ID, course.AsTeacher
	}
	m := by.UpsertMember(course.Web, chat.User{ID: g.Login.User, Name: name, Email: email})
	if _, err := classroom.AddStaff(by, m.User, in.Role); err != nil {
		return "", err
	}
	return issueLink(by.Scope, onceLink, g, Landing{Course: by.Course.ID}, invitationLife), nil
}
