// Package dialogues has a student's pages for a dialogue and its report.
package dialogues

import (
	"embed"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
)

//go:embed *.html
var files embed.FS

// Preview stands in a path in place of an assignment's id, for a teacher's preview. No id can be the same.
const Preview = "_preview"

type pages struct{ talk.Dialogues }

// Routes returns the pages.
func Routes(core talk.Dialogues) []page.Route {
	p := pages{core}
	const path = page.InCourse + "/dialogues/{id}"
	return []page.Route{
		{Pattern: "GET " + path, Who: page.Member, Handle: p.show},
		{Pattern: "POST " + path + "/start", Who: page.Member, Handle: p.start, Form: p.show},
		{Pattern: "POST " + path + "/resume", Who: page.Member, Handle: p.resume, Form: p.show},
		{Pattern: "POST " + path + "/turn", Who: page.Member, Handle: p.turn, Form: p.show, Turn: true},
		{Pattern: "POST " + path + "/leave", Who: page.Member, Handle: p.leave, Form: p.show},
		{Pattern: "GET " + path + "/abandon", Who: page.Member, Handle: confirmAbandon},
		{Pattern: "POST " + path + "/abandon", Who: page.Member, Handle: p.abandon, Form: confirmAbandon},
		{Pattern: "GET " + path + "/readings/{name}", Who: page.Member, Handle: downloadReading},
		{Pattern: "GET " + path + "/report", Who: page.Member, Handle: showReport},
		{Pattern: "POST " + path + "/appeal", Who: page.Member, Handle: appeal, Form: showReport},
	}
}

// assignment returns the id in the path, which is empty for a preview.
func assignment(r *page.Request) course.ActivityID {
	if r.Activity() == Preview {
		return ""
	}
	return r.Activity()
}

func path(r *page.Request, parts ...any) string {
	return r.Path(append([]any{"dialogues", r.Activity()}, parts...)...)
}
