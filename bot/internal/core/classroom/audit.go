package classroom

import (
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// auditShown is how many entries the reply itself lists.
const auditShown = 10

func showAudit(c *command.Call) error {
	m := view.Title("Audit record of %s", c.Course.Title)
	var rows [][]string
	for _, e := range slices.Backward(c.AuditRecord()) {
		by, about := c.Person(e.By).Name, ""
		if e.About != "" {
			about = c.Person(e.About).Name
		}
		if len(rows) < auditShown {
			m.Item("%s · %s · `%s` %s", c.Date(e.At), by, e.Command, view.Shorten(strings.TrimSpace(about+" "+e.Detail), 80))
		}
		rows = append(rows, []string{e.At.In(c.Course.Zone()).Format(time.RFC3339), by, string(e.By), e.Command, about, string(e.About), e.Detail})
	}
	m.Note("Newest first. The file has all %s.", view.Count(len(rows), "entry", "entries"))
	return c.Reply(m.File("audit.csv", view.CSV([]string{"at", "by", "by_id", "command", "about", "about_id", "detail"}, rows)))
}
