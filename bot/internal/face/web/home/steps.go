package home

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// A step is one thing that the teacher of a new course has to do.
type step struct {
	Title, About, Button phrase.Phrase
	Path                 string
	Done, Next           bool
}

// firstSteps returns what starts a course, or nothing once all of it is done.
func firstSteps(r *page.Request) []step {
	ids, isSet := template.IDs(r.Scope), len(r.Activities()) > 0
	published := slices.ContainsFunc(ids, func(id string) bool {
		_, ok := template.Newest(r.Scope, id)
		return ok
	})
	steps := []step{
		{
			Title: phrase.New("Write an exercise"), About: phrase.New("A scenario is enough. Try it yourself, and then publish it."),
			Button: phrase.New("Write a template"), Path: r.Path("author", "new-template"), Done: published || isSet,
		},
		{
			Title: phrase.New("Set it for the class"), About: phrase.New("Choose its dates, and when students see their grades."),
			Button: phrase.New("Set an assignment"), Path: r.Path("author", "new-assignment"), Done: isSet,
		},
		{
			Title: phrase.New("Bring in your students"), About: phrase.New("Upload a roster, and send each student their link."),
			Button: phrase.New("Go to the roster"), Path: r.Path("manage", "roster"), Done: r.Course.Members != course.ByRoster || r.HasRoster(),
		},
	}
	if len(ids) > 0 {
		steps[0].Button, steps[0].Path = phrase.New("Finish your draft"), r.Path("author", "templates", ids[0])
	}
	next := slices.IndexFunc(steps, func(s step) bool { return !s.Done })
	if next < 0 {
		return nil
	}
	steps[next].Next = true
	return steps
}
