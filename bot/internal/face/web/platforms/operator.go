package platforms

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

var registrationsPage = page.Parse(files, "registrations.html")

func showRegistrations(r *page.Request) error {
	type listed struct {
		lms.Registration
		Title string // of the course that made it
		Tied  int
	}
	var data struct {
		Registrations []listed
		KeysMade      []time.Time
	}
	for _, reg := range lms.Registrations(r.Tx) {
		c, _ := course.Get(r.Tx, reg.Course)
		data.Registrations = append(data.Registrations, listed{reg, c.Title, reg.Ties(r.Tx)})
	}
	for _, key := range lms.Keys(r.Tx).Current(r.Now) {
		data.KeysMade = append(data.KeysMade, key.Made)
	}
	return r.Show(registrationsPage, data)
}

func changeRegistrations(r *page.Request) (err error) {
	id, by := int64(r.Number("registration")), r.Session.Grant
	switch action := r.Form("action"); action {
	case "allow", "forbid":
		err = lms.AllowCourses(r.Scope, by, id, action == "allow")
	case "remove":
		err = lms.Unregister(r.Scope, by, id)
	case "rotate":
		err = lms.RotateKey(r.Scope, by)
	default:
		err = refusal.Invalid("The form names no action.")
	}
	return cmp.Or(err, r.Done("/operator/lms", phrase.New("Done.")))
}
