package web_test

import (
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

// The bot has no chat platform, and no course file is used.
func TestBrowserATeachersWholeTerm(t *testing.T) {
	s := webtest.New(t, bot.Config{})
	s.World.Restart(func(cfg *bot.Config) { cfg.Platforms = nil })
	s.Serve(s.Bot.Handler())
	operator := s.Operator()
	operator.Post("/operator", "title", "Reasoning with Evidence", "timezone", "Lisbon")
	invitation := s.Link(operator.Post("/courses/1/invite", "name", "Dr Mei Ito", "email", "ito@example.edu").Body)
	b := s.Browser(s.Stranger()).TolerateFailedRequests()
	b.Go(invitation).Follow("Sign in").Sees("Start your course").Check("first-steps")

	b.Follow("Write a template").Fill("title", "Coffee and long life", "scenario", "A survey finds that coffee drinkers live longer. What follows?")
	b.Follow("Add a rubric row").Follow("Add a misconception").Fill(
		"rubric[0].title", "Other causes", "rubric[0].levels[0].means", "Names none.", "rubric[0].levels[1].means", "Names one.",
		"misconceptions[0].means", "A correlation shows a cause.", "id", "coffee")
	b.Follow("Save the draft").Sees("Fill this in.").Check("template-form")
	b.Fill("rubric[0].levels[2].means", "Says how to test one.").Follow("Save the draft")
	b.Follow("Add a reading").Attach("readings", "survey.txt", "We asked 4,000 adults what they drink.\n\nWe did not ask what they earn.").Follow("Upload")
	b.Sees("We did not ask").Check("reading").Follow("Coffee and long life").Check("template")
	b.Follow("Rehearse").Follow("Start the rehearsal").Sees("Rehearse again")
	b.Eval(`document.querySelector("details").open = true`)
	b.Check("rehearsal").Follow("Coffee and long life").Follow("Publish…").Sees("tokens").Follow("Publish")
	b.Follow("Set for the class").Fill("closes", "2027-02-01T17:00", "release", "review").Check("assignment-form").Follow("Set the assignment").Check("assignment")

	b.Follow("Overview").Follow("Go to the roster").Follow("Upload a roster")
	b.Attach("roster", "class.csv", "Name,Email,Section\nAna Lima,ana@example.edu,A\nBen Okafor,ben@example.edu,B\nCai Wen,cai@example.edu,A\n").Follow("Upload")
	b.Sees("Read 3 students").Follow("See the roster").Check("roster").Follow("Ana Lima").Check("person").Follow("New link").Follow("Make the link")
	ana := s.Open(s.Link(b.Eval(`document.getElementById("link").value`)))
	const coffee = "/courses/1/dialogues/coffee"
	page := ana.Post(coffee + "/start")
	for _, turn := range []string{"Perhaps the healthy can afford coffee.", "Compare people of the same income."} {
		page = ana.Post(page.Find(turnAction), "text", turn)
	}
	ana.Get(coffee + "/report").Says("once staff have looked them over")

	const template, assignment = "/courses/1/author/templates/coffee", "/courses/1/author/activities/coffee"
	b.Go(template+"/edit").Fill("scenario", "A survey finds that coffee drinkers live longer. Should you start?").Follow("Save the draft")
	b.Follow("Versions").Check("versions").Go(template + "/publish").Follow("Publish")
	b.Go(assignment).Follow("Grade again").Fill("version", "coffee@2").Follow("Start the regrade").Sees("Apply the new grades").Check("regrade")
	b.Follow("Apply the new grades").Follow("Release grades").Follow("Release the grades").Sees("Released: 1 grade.")
	ana.Get(coffee + "/report").Says("Passed")

	b.Go("/courses/1/author").Follow("New contest").Fill("title", "The spring cup", "challenges", "1", "cases", "4").Follow("Set up the contest").Check("contest-staff")
	b.Go("/courses/1/author").Check("assignments").Follow("Course").Check("course").Follow("Staff").Check("staff").Follow("Usage").Check("usage").Follow("Audit").Check("audit")
	b.Follow("Settings").Follow("End the course").Type("confirmed", " ").Follow("End the course").Sees("The course has ended.").Check("exports")
	b.Follow("The gradebook")
	if grades := b.Eval(`fetch("?file=grades").then((answer) => answer.text())`); !strings.Contains(grades, "Ana Lima,ana@example.edu,A,100") {
		t.Errorf("the gradebook is:\n%s", grades)
	}
}
