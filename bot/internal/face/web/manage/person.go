package manage

import (
	"cmp"
	"errors"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

var (
	personPage = parse("person.html")
	staffPage  = parse("staff.html")
)

// person returns whom the path names.
func person(r *page.Request) (course.Person, error) { return r.FindPerson(r.HTTP.PathValue("user")) }

// member is like person, but refuses a roster row that nobody has come for.
func member(r *page.Request) (course.Person, error) {
	p, err := person(r)
	if err == nil && p.User == "" {
		err = refusal.Conflict("%s is on the roster, but has not come yet.", p.Name)
	}
	return p, err
}

func personPath(r *page.Request, p course.Person) string { return r.Path("manage", "people", p.ID()) }

// askAbout shows a form about the person in the path.
func askAbout(r *page.Request, f form.Form) error {
	p, err := person(r)
	f.Back = form.Link{Label: form.Text(p.Name), Path: personPath(r, p)}
	return cmp.Or(err, f.Show(r))
}

func showPerson(r *page.Request) error {
	p, err := person(r)
	if err != nil {
		return err
	}
	data := struct {
		course.Person
		Path   string
		Member course.Member
		Login  course.Login
		Rivals []course.MemberID
	}{Person: p, Path: personPath(r, p)}
	if p.User != "" {
		data.Member, _ = r.Member(p.User)
		data.Login, data.Rivals = r.Course.LoginOf(p.User), account.Rivals(r.Teacher(), p.User)
	}
	return r.Show(personPage, data)
}

func askReinvite(r *page.Request) error {
	return askAbout(r, form.Form{
		Title: phrase.New("Make a new link?"), Submit: phrase.New("Make the link"),
		Notes: []form.Note{{Text: phrase.New("Their earlier links stop working, and whoever signed in with one is signed out. Their work is kept.")}},
	})
}

func reinvite(r *page.Request) error {
	p, err := person(r)
	if err != nil {
		return err
	}
	invitation, err := signin.Reinvite(r.Teacher(), p.ID())
	if err != nil {
		return err
	}
	return askAbout(r, form.Form{
		Title: phrase.New("Send this link to %s", p.Name), Copy: invitation.Link,
		Lead: phrase.New("It lasts the term, and signs in whoever has it. It is not shown again."),
	})
}

func askLink(r *page.Request) error {
	f := form.Form{Title: phrase.New("Link to the roster"), Submit: phrase.New("Link them"), Fields: []form.Field{
		{Name: "row", Label: phrase.New("Roster row"), Hint: phrase.New("Its e-mail address, student number or name. Left empty, the one that they claimed.")},
	}}
	if refused := r.Problem(); refused != nil {
		if taken, ok := errors.AsType[gradebook.RowTaken](refused); ok {
			f.Fields = append(f.Fields, form.Field{Name: "from", Label: phrase.New("Take the row from"), Choices: []form.Choice{
				{Label: phrase.New("Nobody")}, {Value: string(taken.Holder), Label: form.Text(taken.HolderName)},
			}})
		}
	}
	return askAbout(r, f)
}

func (p pages) link(r *page.Request) error {
	who, err := member(r)
	if err != nil {
		return err
	}
	link, err := p.Gradebook.Link(r.Teacher(), gradebook.LinkInput{User: who.User, Row: r.Form("row"), From: course.MemberID(r.Form("from"))})
	if err != nil {
		return form.At("row", err)
	}
	return r.Done(personPath(r, who), phrase.New("%s is linked to the row of %s.", link.ChatName, link.RowName))
}

func (p pages) unlink(r *page.Request) error {
	who, err := member(r)
	if err != nil {
		return err
	}
	undone, err := p.Gradebook.Unlink(r.Teacher(), who.User)
	return cmp.Or(err, r.Done(personPath(r, who), phrase.New("%s is linked to no row. Their work is kept.", undone.ChatName)))
}

func (p pages) keep(r *page.Request) error {
	who, err := member(r)
	if err != nil {
		return err
	}
	if err := p.Accounts.Keep(r.Teacher(), who.User); err != nil {
		return err
	}
	return r.Done(personPath(r, who), phrase.New("The logins of %s now count as one person here.", who.Name))
}

func showStaff(r *page.Request) error { return r.Show(staffPage, classroom.Staff(r.Teacher())) }

var roleField = form.Field{Name: "role", Label: phrase.New("Role"), Type: form.Radio, Value: "none", Choices: []form.Choice{
	{Value: "teacher", Label: phrase.New("Teacher"), Hint: phrase.New("Can do everything.")},
	{Value: "assistant", Label: phrase.New("Assistant"), Hint: phrase.New("Follows progress, marks, and extends dates.")},
	{Value: "none", Label: phrase.New("Not on the staff"), Hint: phrase.New("A student, if the course admits them.")},
}}

func askRole(r *page.Request) error {
	p, err := member(r)
	if err != nil {
		return err
	}
	m, _ := r.Member(p.User)
	present := setting.Values{"section": m.Section}
	if m.IsTeacher() {
		present["role"] = "teacher"
	} else if m.Staff {
		present["role"] = "assistant"
	}
	fields := slices.Concat([]form.Field{roleField}, form.Section(r, phrase.New("An assistant’s section"), phrase.New("All sections")))
	return askAbout(r, form.Form{Title: phrase.New("The role of %s", p.Name), Fields: form.Filled(fields, present), Submit: phrase.New("Save")})
}

func setRole(r *page.Request) error {
	p, err := member(r)
	if err != nil {
		return err
	}
	role, err := setting.ParseChoice("role", r.Form("role"), "teacher", "assistant", "none")
	switch {
	case err != nil:
	case role == "none":
		err = classroom.RemoveStaff(r.Teacher(), p.User)
	case role == "teacher":
		_, err = classroom.AddStaff(r.Teacher(), p.User, classroom.Role{})
	default:
		_, err = classroom.AddStaff(r.Teacher(), p.User, classroom.Role{Assistant: true, Section: r.Form("section")})
	}
	if err != nil {
		return err
	}
	r.Staff().Audit("%s", role)
	next := r.Path("manage", "staff")
	if p.User == r.Staff().ID && role != "teacher" { // who may no longer see that page
		next = "/"
	}
	return r.Done(next, phrase.New("The role of %s is saved.", p.Name))
}

func askErase(r *page.Request) error {
	p, err := person(r)
	if err != nil {
		return err
	}
	erasure, err := classroom.PlanErasure(r.Teacher(), p.ID())
	if err != nil {
		return err
	}
	f := form.Form{Title: phrase.New("Erase %s?", p.Name), Submit: phrase.New("Erase their data"), Danger: true}
	f.Fields = []form.Field{form.Confirm(phrase.New("I know that this cannot be undone"))}
	f.Note(phrase.New("This deletes their transcripts, grades and entries in this course, and any roster row that they are linked to."))
	if erasure.RosterStays {
		f.Warn(phrase.New("They are not linked to the roster, so it stays as it is. If it lists them, upload a file without them."))
	}
	f.Note(phrase.New("Messages already in a chat, files already exported and older backups are not Agon’s to delete."))
	return askAbout(r, f)
}

func (p pages) erase(r *page.Request) error {
	who, err := person(r)
	if err := cmp.Or(err, form.Confirmed(r)); err != nil {
		return err
	}
	if _, err := p.Classroom.Erase(r.Teacher(), who.ID()); err != nil {
		return err
	}
	return r.Done(r.Path("manage", "roster"), phrase.New("Their data is deleted."))
}
