package gradebook

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A claim is what someone gave as their address or id. It is looked up only
// when staff review it, so Join has nothing of the roster to give away.
type claim struct {
	// Number changes with the text, so that staff approve only what they saw.
	Number int64           `json:"number"`
	User   course.MemberID `json:"user"`
	Text   string          `json:"text"`
	At     time.Time       `json:"at"`
}

var claims = store.NewTable[claim]("gradebook.claim") // by person; each has at most one

const longestClaim = 254 // the longest that an e-mail address can be

// Joined is what came of asking to join.
type Joined struct {
	LinkedAs string // the name on the caller's row, if they were linked already and so made no claim
	Claim    string // the text that staff will see
	Admitted bool   // the caller may take part while the claim waits
}

// Join claims the roster row with an e-mail address or an id, for staff to approve. It replaces any earlier claim.
func Join(by course.Visitor, emailOrID string) (Joined, error) {
	me := by.Person(by.ID)
	text := strings.Join(strings.Fields(emailOrID), " ")
	switch {
	case me.Student != "":
		return Joined{LinkedAs: me.Name, Admitted: true}, nil
	case by.Course.IsCommons():
		return Joined{}, refusal.Conflict("Choose the course that you want to join.").Because(ErrNoCourse)
	case !hasRoster(by.Scope) && by.Course.Members != course.ByRoster:
		return Joined{}, refusal.Conflict("*%s* has no roster, so there is no place to claim.", by.Course.Title).
			Because(ErrNoRoster)
	case text == "" || utf8.RuneCountInString(text) > longestClaim:
		return Joined{}, refusal.Invalid("Give just your school e-mail address or your student number.").
			At("email-or-id").Because(ErrBadClaim)
	}
	if old, _ := claims.Get(by.Tx, by.Key(string(me.User))); old.Text != text {
		made := claim{Number: by.Tx.Next("gradebook.claim"), User: me.User, Text: text, At: by.At}
		claims.Put(by.Tx, by.Key(string(me.User)), made)
		if !job.Pending(by.Tx, noticeTimer(by.Scope)) {
			notifyStaff(by.Scope, made.Number)
		}
	}
	member, _ := by.Member(me.User)
	return Joined{Claim: text, Admitted: by.Course.Admits(member)}, nil
}

// A ClaimsNotice tells the staff how many claims are waiting.
type ClaimsNotice struct{ Waiting int }

// Staff hear of a claim at once, and then of further ones at most this often.
const noticeEvery = time.Hour

// noticeJob has the number of the last claim that staff were told of.
const noticeJob job.Kind[int64] = "gradebook.notice"

func noticeTimer(s *course.Scope) job.Lane { return s.Timer("claims") }

// notifyStaff tells the staff of the claims up to the number last, and sets the timer for later ones.
func notifyStaff(s *course.Scope, last int64) {
	s.Notify(ClaimsNotice{len(waiting(s))})
	noticeJob.Schedule(s.Tx, noticeTimer(s), s.Now.Add(noticeEvery), last)
}

func notifyOfNewClaims(s *course.Scope, told int64) error {
	if all := waiting(s); len(all) > 0 && all[len(all)-1].Number > told && !s.Course.Archived {
		notifyStaff(s, all[len(all)-1].Number)
	}
	return nil
}

// waiting returns the claims of people who are not linked to a row, oldest first.
func waiting(s *course.Scope) []claim {
	all := slices.DeleteFunc(claims.All(s.Tx, s.Key()), func(cl claim) bool {
		m, _ := s.Member(cl.User)
		return m.Student != ""
	})
	slices.SortFunc(all, func(a, b claim) int { return int(a.Number - b.Number) })
	return all
}
