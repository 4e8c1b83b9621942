// Package operator has the pages on which the operator starts the site's courses and invites their teachers.
package operator

import (
	"embed"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

//go:embed *.html
var files embed.FS

var (
	coursesPage = page.Parse(files, "courses.html")
	invitePage  = page.Parse(files, "invite.html")
)

// Routes returns the pages. The operator is a teacher of each of the site's courses, and any teacher may invite staff.
func Routes() []page.Route {
	return []page.Route{
		{Pattern: "GET /operator", Who: page.Operator, Handle: showCourses},
		{Pattern: "POST /operator", Who: page.Operator, Handle: createCourse, Form: showCourses},
		{Pattern: "GET " + page.InCourse + "/invite", Who: page.Teacher, Handle: showInvite},
		{Pattern: "POST " + page.InCourse + "/invite", Who: page.Teacher, Handle: invite, Form: showInvite, Action: "staff invite"},
	}
}

func showCourses(r *page.Request) error {
	type listed struct {
		course.Course
		Path     string
		Teachers []string
	}
	var all []listed
	for _, pass := range r.Session.Passes(r.Scope) {
		by := pass.Participant()
		l := listed{Course: by.Course, Path: page.CoursePath(by.Course.ID)}
		for _, p := range by.Teachers() {
			if p.User != by.ID {
				l.Teachers = append(l.Teachers, p.Name)
			}
		}
		all = append(all, l)
	}
	return r.Show(coursesPage, all)
}

func createCourse(r *page.Request) error {
	if first := r.Once(); !first {
		return r.Redirect("/operator")
	}
	c, err := r.Session.CreateCourse(r.Scope, r.Form("title"), r.Form("timezone"))
	if err != nil {
		return err
	}
	return r.Done(page.CoursePath(c.ID, "invite"), phrase.New("%s has been started. Now invite its teacher.", c.Title))
}

type invitation struct {
	Roles, Sections []page.Choice
	Name, Link      string // of the invitation that has just been made
}

var roles = []page.Choice{{Value: "teacher", Label: phrase.New("Teacher")}, {Value: "assistant", Label: phrase.New("Assistant")}}

func showInvite(r *page.Request) error {
	sections := []page.Choice{{Label: phrase.New("All sections")}}
	for _, name := range r.SectionNames() {
		sections = append(sections, page.Choice{Value: name, Label: name})
	}
	return r.Show(invitePage, invitation{Roles: roles, Sections: sections})
}

func invite(r *page.Request) error {
	in := signin.StaffInvitation{Name: r.Form("name"), Email: r.Form("email"), Role: classroom.Role{Assistant: r.Form("role") == "assistant", Section: r.Form("section")}}
	link, err := signin.InviteStaff(r.Teacher(), in)
	if err != nil {
		return err
	}
	return r.Show(invitePage, invitation{Name: in.Name, Link: link})
}
