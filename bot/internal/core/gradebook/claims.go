package gradebook

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

// How many claims one reply lists, and so one press decides.
const (
	mostReady    = 50
	mostDoubtful = 15
)

// A reviewed claim is one with its row, and any reason not to approve it.
type reviewed struct {
	claim
	row   course.Student
	doubt string
}

// review returns the claims that are each the only one to a free row, and the rest.
func review(s *course.Scope) (ready, doubtful []reviewed) {
	find, rivals := newFinder(s), map[course.StudentKey]int{}
	var all []reviewed
	for _, cl := range waiting(s) {
		r := reviewed{claim: cl}
		switch found := find.claimed(cl.Text); len(found) {
		case 0:
			r.doubt = "no row has that"
		case 1:
			r.row = find.rows[found[0]]
			rivals[r.row.Key]++
		default:
			r.doubt = phrase.Number(len(found)) + " rows have that, so link them by name"
		}
		all = append(all, r)
	}
	for _, r := range all {
		switch name := phrase.Shorten(r.row.Name, 60); {
		case r.doubt != "":
		case r.row.User != "":
			r.doubt = name + " is already linked to " + chatName(s, r.row.User)
		case rivals[r.row.Key] > 1:
			r.doubt = strconv.Itoa(rivals[r.row.Key]) + " people claim to be " + name
		default:
			ready = append(ready, r)
			continue
		}
		doubtful = append(doubtful, r)
	}
	return ready, doubtful
}

// chatName is the platform's name for someone, never the roster's.
func chatName(s *course.Scope, user chat.UserID) string {
	m, _ := s.Member(user)
	return cmp.Or(m.Name, string(user))
}

func (g gradebook) claims(ctx context.Context, c *command.Call) error {
	if !c.Has("approve") && !c.Has("decline") {
		return c.View(ctx, func() error { return c.Reply(listClaims(c)) })
	}
	return c.Update(ctx, func() error {
		ready, doubtful := review(c.Scope)
		approved, declined := chosen(ready, c.Arg("approve")), chosen(doubtful, c.Arg("decline"))
		for _, r := range approved {
			grant(c.Scope, r.User, r.row)
		}
		for _, r := range declined {
			decline(c.Scope, r.claim)
		}
		if err := g.kinds.Refresh(c.Scope); err != nil {
			return err
		}
		m := view.Say("Approved %s.", phrase.Count(len(approved), "claim", "claims"))
		if c.Has("decline") {
			m = view.Say("Declined %s.", phrase.Count(len(declined), "claim", "claims"))
		}
		if len(approved)+len(declined) < len(strings.Fields(c.Arg("approve")+c.Arg("decline"))) {
			m.Line("The others have changed, or were settled, since that list.")
		}
		return c.Reply(m.Append(listClaims(c)))
	})
}

// numbers names claims for a button, and chosen finds them again.
func numbers(list []reviewed) string {
	var words []string
	for _, r := range list {
		words = append(words, strconv.FormatInt(r.Number, 10))
	}
	return strings.Join(words, " ")
}

func chosen(list []reviewed, numbers string) []reviewed {
	words := strings.Fields(numbers)
	return slices.DeleteFunc(list, func(r reviewed) bool { return !slices.Contains(words, strconv.FormatInt(r.Number, 10)) })
}

func listClaims(c *command.Call) *view.Message {
	ready, doubtful := review(c.Scope)
	switch all := len(ready) + len(doubtful); {
	case !hasRoster(c.Scope):
		return view.Say("There is no roster yet, and %s waiting for one.", phrase.Count(all, "claim is", "claims are")).Primary("Upload a roster", "admin roster upload")
	case all == 0:
		return view.Say("No claims are waiting.").Append(linkSummary(c.Scope)).File("roster.csv", linkTable(c.Scope)).
			Button("Export grades", "admin export grades")
	}
	m := new(view.Message)
	offer := func(verb string, tone chat.Tone, shown []reviewed, all int) {
		if all > len(shown) {
			m.Note("%s more come after these.", phrase.Number(all-len(shown)))
		}
		m.Offer(verb+" "+strconv.Itoa(len(shown)), tone, view.Action{Line: c.Line, Args: chat.Args{strings.ToLower(verb): numbers(shown)}})
	}
	if shown := ready[:min(len(ready), mostReady)]; len(shown) > 0 {
		m.Line("*Ready to approve*, if each is who they say:")
		for _, r := range shown {
			m.Item("%s → *%s*, by `%s`", chatName(c.Scope, r.User), phrase.Shorten(r.row.Name, 60), phrase.Shorten(r.Text, 60))
		}
		offer("Approve", chat.Primary, shown, len(ready))
	}
	if shown := doubtful[:min(len(doubtful), mostDoubtful)]; len(shown) > 0 {
		m.Line("*In doubt*")
		for _, r := range shown {
			m.Item("%s gave `%s`: %s", chatName(c.Scope, r.User), phrase.Shorten(r.Text, 60), r.doubt)
		}
		offer("Decline", chat.Danger, shown, len(doubtful))
	}
	return m.Note("One at a time: `/challenge-admin roster link USER` approves, and `roster unlink USER` declines.")
}

func linkSummary(s *course.Scope) *view.Message {
	rows := s.Students()
	all := len(rows)
	free := len(slices.DeleteFunc(rows, func(row course.Student) bool { return row.User != "" }))
	m := view.Say("Linked to a person here: *%s of %s*.", phrase.Number(all-free), phrase.Number(all))
	if free > 0 {
		m.Line("Ask the others to use `/challenge join` with their school e-mail address or student number.")
	}
	return m
}

// linkTable lists who is linked to which row, and who to none.
func linkTable(s *course.Scope) []byte {
	var rows [][]string
	for _, p := range s.Class() {
		linked := "no"
		if p.User != "" && p.Student != "" {
			linked = "yes"
		}
		rows = append(rows, append(p.Cells(), chatName(s, p.User), linked))
	}
	return cell.CSV(append(course.PersonColumns(), "chat_name", "linked"), rows)
}
