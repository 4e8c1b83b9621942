package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/session"
)

func TestAProgramComesInEveryWay(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		s.createCourse()
		program := file("wall.txt", wallFollower)
		ways := map[fakechat.Person]func(person) heard{
			// Discord's editor and the console put the lines on one.
			"inline":   func(p person) heard { return p.do("submit 1", rest("program", wallFollower)) },
			"attached": func(p person) heard { return p.do("submit 1", attach(program)) },
			"pasted":   func(p person) heard { p.do("submit 1"); return p.fill(fields{"program": wallFollower}) },
			"uploaded": func(p person) heard { p.do("submit 1"); return p.fill(nil, program) },
			"dropped":  func(p person) heard { return p.say("submit 1", program) },
			"fenced":   func(p person) heard { return p.say("submit 1 ```\n" + wallFollower + "\n```") },
		}
		for name, submit := range ways {
			p := s.person(name)
			p.do("list")
			submit(p).says("4 of 4")
		}
		rows := s.export("practice/1")
		if len(rows) != len(ways) || slices.ContainsFunc(rows, func(row fields) bool { return row["total_work"] != rows[0]["total_work"] }) {
			s.t.Errorf("the entries differ: %v", rows)
		}
	})
}

func TestACommentCannotSwallowAProgramOnDiscord(t *testing.T) {
	on(t, []platform{onDiscord}, func(_ *testing.T, s *site) {
		commented := strings.Replace(wallFollower, "drop\n", "drop # deliver\n", 1)
		s.person("ana").do("submit 1", rest("program", commented)).says("line breaks").lacks("of 4")
	})
}

// reopen goes back to a form that was refused. Slack and the console keep it
// open, unless the refusal came later; Discord has always closed it.
func (p person) reopen(refusal heard) {
	p.site.t.Helper()
	const retry = "Edit and send again"
	if slices.ContainsFunc(refusal.posts(), func(post fakechat.Post) bool { return slices.Contains(post.Buttons, retry) }) {
		p.press(retry)
	}
}

func TestARefusedProgramStaysInItsForm(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		ana := s.person("ana")
		ana.do("submit 1")
		mistyped := strings.Replace(wallFollower, "pickup", "pikcup", 1)
		ana.reopen(ana.fill(fields{"program": mistyped}).says("ine 2", "pickup"))
		ana.reopen(ana.fill(nil).says("ine 2", "pickup")) // it is all still there
		ana.fill(fields{"program": wallFollower}).says("4 of 4")
	})
}

func TestACourseFileComesThroughItsForm(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		teacher := s.teacher()
		teacher.do("admin apply")
		teacher.reopen(teacher.fill(nil, file("course.yaml", strings.Replace(ethics, "theme:", "thme:", 1))).says("theme"))
		s.ever().in(general).isSilent()
		teacher.fill(nil, file("course.yaml", ethics)).says("week1")
		s.ever().in(general).says("The night bus")
	})
}

func TestATemplateIsWrittenByFormAndARefusalLosesNothing(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		s.createCourse()
		teacher := s.teacher()
		story, sentences := essay(40) // nearly all that a field holds
		teacher.do("admin template new")
		teacher.press(session.Steelman.Guide().Title)
		teacher.reopen(teacher.fill(fields{"id": "night-bus", "title": "Exams", "scenario": story, "criteria": criteria}).says("already a template"))
		teacher.fill(fields{"id": "exams"}).says("Saved as a draft")

		teacher.do("admin template edit exams")
		teacher.fill(fields{"type": "revision"}).says("Saved as a draft")
		teacher.do("admin template show exams").says("Exams", session.Revision.Guide().Title, criteria).says(sentences...)
	})
}
