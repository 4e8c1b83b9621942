package links

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func connectLMS(c *command.Call) error {
	invitation, err := lms.Invite(c.Teacher())
	if err != nil {
		return err
	}
	m := view.Say("If your LMS does not have Agon yet, give its administrator this address for dynamic registration:")
	m.Line("`%s`", invitation.Address)
	m.Line("Then open Agon from your course in the LMS, and type the code: `%s`", invitation.Code)
	for _, tie := range lms.Statuses(c.Teacher()) {
		m.Item("*%s* is connected, with %s.", tie.Title, phrase.Count(tie.Students, "student", "students"))
	}
	m.Note("Each works once, for 14 days. The site's LMS page takes a registration by hand, and shows which grades have been sent.")
	return c.Reply(m.Button("Open the site", "web"))
}

func tellRefused(s *course.Scope, n lms.RefusedNotice) {
	m := view.Say("*%s* in your LMS did not take %s. The site's LMS page says why.", n.LMSCourse, phrase.Count(n.Count, "grade", "grades"))
	send.Staff(s, m.Button("Open the site", "web"))
}
