package grade

import (
	"context"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/store"
)

// A regrading is a set of proposed grades, which change nothing until they
// are applied. A later one of the same people takes its place.
type regrading struct {
	ID         int64             `json:"id"`
	Assignment course.ActivityID `json:"assignment"`
	Only       chat.UserID       `json:"only,omitempty"`
	Version    int               `json:"version,omitempty"` // whose criteria to use; 0 for each attempt's last
	Left       int               `json:"left"`              // attempts still to be graded
	ReplyTo    chat.Address      `json:"reply_to"`
}

// A proposal is a grade that an attempt could have, or why there is none.
type proposal struct {
	Ref     record.Ref        `json:"ref"`
	Grade   transcripts.Grade `json:"grade,omitzero"`
	Failure string            `json:"failure,omitempty"`
	// Grades is how many grades the attempt had when staff were shown the proposal.
	Grades *int `json:"grades,omitempty"`
}

// outdated reports whether the attempt has been graded since staff were shown the proposal.
func (p proposal) outdated(at *record.Attempt) bool {
	return p.Grades != nil && *p.Grades != len(at.Grades)
}

var (
	regradings = store.NewTable[regrading]("dialogue.regrade")
	proposals  = store.NewTable[proposal]("dialogue.regrade.proposal")
)

func (r regrading) key(s *course.Scope) store.Key { return s.Key(string(r.Assignment), string(r.Only)) }

func (r regrading) delete(s *course.Scope) {
	regradings.Delete(s.Tx, r.key(s))
	proposals.DeleteAll(s.Tx, r.key(s))
}

func (g Grader) regrade(ctx context.Context, c *command.Call) error {
	if c.Has("apply") || c.Has("discard") {
		return c.Update(ctx, func() error { return decide(c) })
	}
	var (
		r    regrading
		refs []record.Ref
	)
	if err := c.View(ctx, func() (err error) { r, refs, err = g.choose(c); return err }); err != nil {
		return err
	}
	return c.Update(ctx, func() error {
		r.ID, r.Left, r.ReplyTo = c.Tx.Next("dialogue.regrade"), len(refs), c.ReplyTo
		r.delete(c.Scope)
		regradings.Put(c.Tx, r.key(c.Scope), r)
		for i, ref := range refs {
			lane := c.Lane(job.Background, "regrade", strconv.Itoa((int(r.ID)+i)%regradeLanes))
			regradeJob.Add(c.Tx, lane, regradeTask{r.ID, r.Only != "", ref})
		}
		m := view.Say("Grading %s again. You will see old and new side by side, and nothing changes until you apply it.", view.Count(len(refs), "session", "sessions"))
		return c.Reply(m.Offer("Cancel", chat.Plain, r.action("discard")))
	})
}

// subject reads which assignment, and whose work, a regrade command is about.
func subject(c *command.Call) (as record.Assignment, r regrading, err error) {
	a, err := c.ActivityArg()
	var p course.Person
	if err == nil && c.Arg("user") != "" {
		p, err = c.PersonArg("user")
	}
	return record.Of(c.Scope, a), regrading{Assignment: a.ID, Only: p.User}, err
}

// choose returns the regrading that a call asks for, and its attempts.
func (g Grader) choose(c *command.Call) (r regrading, refs []record.Ref, err error) {
	as, r, err := subject(c)
	if err != nil {
		return r, nil, err
	}
	if g.Judge == nil {
		return r, nil, view.Refuse("Regrading needs a model, and the bot has none. Give scores with `/challenge-admin override`.").Then("Review", "admin review "+string(as.ID))
	}
	if typed := c.Arg("version"); typed != "" {
		v, _, err := template.Find(c.Scope, as.Template+"@"+strings.TrimPrefix(typed, as.Template+"@"))
		if err != nil {
			return r, nil, command.Invalid("version", err)
		}
		r.Version = v.Number
	}
	for theirs := range record.ByPerson(c.Scope, as.ID) {
		for _, at := range theirs {
			if at.HandedIn() && (r.Only == "" || r.Only == at.User) && (r.Version == 0 || at.Template == as.Template) {
				refs = append(refs, at.Ref)
			}
		}
	}
	if len(refs) == 0 {
		return r, nil, view.Refuse("There is no finished session to grade again.").Then("Progress", "admin progress "+string(as.ID))
	}
	return r, refs, nil
}

// Erase deletes the grades proposed for a person, and any regrading that is theirs or by them.
func Erase(s *course.Scope, user chat.UserID) {
	for _, r := range regradings.All(s.Tx, s.Key()) {
		if r.Only == user || r.ReplyTo.User == user {
			r.delete(s)
		}
	}
	for key, p := range proposals.Scan(s.Tx, s.Key()) {
		if p.Ref.User == user {
			proposals.Delete(s.Tx, key)
		}
	}
}
