package grade

import (
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/store"
)

// A regrading is a set of proposed grades, which change nothing until they
// are applied. A later one of the same people takes its place.
type regrading struct {
	ID         int64             `json:"id"`
	Assignment course.ActivityID `json:"assignment"`
	Only       course.MemberID   `json:"only,omitempty"`
	Version    int               `json:"version,omitempty"` // whose criteria to use; 0 for each attempt's last
	Left       int               `json:"left"`              // attempts still to be graded
	ReplyTo    course.Address    `json:"reply_to"`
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

// A RegradeInput says what to grade again.
type RegradeInput struct {
	Assignment course.ActivityID
	Only       course.MemberID // empty for the whole class
	Version    string          // whose criteria to use, as "2" or "night-bus@2"; empty for each attempt's last
}

// A Plan is a regrade that has not begun.
type Plan struct {
	regrading regrading
	attempts  []record.Ref
}

// The causes of refusals to regrade.
const (
	ErrNoModel        refusal.Cause = "no model"
	ErrNothingToGrade refusal.Cause = "nothing to grade"
	ErrRegradeGone    refusal.Cause = "the regrade is gone"
)

// PlanRegrade finds the attempts to grade again. It only reads, and reads all of the assignment's.
func (g Grader) PlanRegrade(by course.Teacher, in RegradeInput) (Plan, error) {
	as, err := record.Named(by.Scope, by.FindActivity, in.Assignment)
	if err != nil {
		return Plan{}, err
	}
	if g.Judge == nil {
		return Plan{}, refusal.Conflict("Regrading needs a model, and the bot has none.").Because(ErrNoModel)
	}
	r := regrading{Assignment: as.ID, Only: in.Only}
	if in.Version != "" {
		v, _, err := template.Find(by.Scope, as.Template+"@"+strings.TrimPrefix(in.Version, as.Template+"@"))
		if err != nil {
			return Plan{}, refusal.OfField("version", err)
		}
		r.Version = v.Number
	}
	p := Plan{regrading: r}
	for theirs := range record.ByPerson(by.Scope, as.ID) {
		for _, at := range theirs {
			if at.HandedIn() && (r.Only == "" || r.Only == at.User) && (r.Version == 0 || at.Template == as.Template) {
				p.attempts = append(p.attempts, at.Ref)
			}
		}
	}
	if len(p.attempts) == 0 {
		return Plan{}, refusal.Conflict("There is no finished session to grade again.").Because(ErrNothingToGrade)
	}
	return p, nil
}

// A Regrade names a regrade that has begun.
type Regrade struct {
	ID         int64
	Assignment course.ActivityID
	Only       course.MemberID
}

func (r regrading) name() Regrade { return Regrade{r.ID, r.Assignment, r.Only} }

// StartRegrade sets a plan going, and returns how many sessions it has. A [ComparisonNotice] for replyTo follows.
func StartRegrade(by course.Teacher, p Plan, replyTo course.Address) (Regrade, int) {
	r := p.regrading
	r.ID = by.Tx.Next("dialogue.regrade")
	r.Left, r.ReplyTo = len(p.attempts), replyTo
	by.Concerns(r.Only)
	r.delete(by.Scope)
	regradings.Put(by.Tx, r.key(by.Scope), r)
	for i, ref := range p.attempts {
		lane := by.Lane(job.Background, "regrade", strconv.Itoa((int(r.ID)+i)%regradeLanes))
		regradeJob.Add(by.Tx, lane, regradeTask{r.ID, r.Only != "", ref})
	}
	return r.name(), len(p.attempts)
}

// Erase deletes the grades proposed for a person, and any regrading that is theirs or by them.
func Erase(s *course.Scope, user course.MemberID) {
	for _, r := range regradings.All(s.Tx, s.Key()) {
		if r.Only == user || s.MemberOf(course.Login{Platform: s.Course.Complete(r.ReplyTo).Platform, User: r.ReplyTo.User}) == user {
			r.delete(s)
		}
	}
	for key, p := range proposals.Scan(s.Tx, s.Key()) {
		if p.Ref.User == user {
			proposals.Delete(s.Tx, key)
		}
	}
}
