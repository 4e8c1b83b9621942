package gradebook

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// A claim is what someone gave as their address or id. It is looked up only
// when staff review it, so join has nothing of the roster to give away.
type claim struct {
	// Number changes with the text, so that staff approve only what they saw.
	Number int64       `json:"number"`
	User   chat.UserID `json:"user"`
	Text   string      `json:"text"`
	At     time.Time   `json:"at"`
}

var claims = store.NewTable[claim]("gradebook.claim") // one to a person

const longestClaim = 254 // as an address is

func join(c *command.Call) error {
	const arg = "email-or-id"
	me, text := c.Person(c.User.ID), strings.Join(strings.Fields(c.Arg(arg)), " ")
	switch {
	case me.Student != "":
		return c.Reply(view.Say("You are on the roster of *%s*, as *%s*. If that is not you, tell the staff.", c.Course.Title, me.Name).Primary("What is open", "list"))
	case c.Course.IsCommons():
		return view.Refuse("Use `/challenge join` in your course's channel.").Then("What is open", "list")
	case !hasRoster(c.Scope) && c.Course.Members != course.ByRoster:
		return view.Refuse("*%s* has no roster, so there is no place to claim.", c.Course.Title).Then("What is open", "list")
	case text == "" && c.Filled == nil:
		field := chat.Field{Name: arg, Label: "School e-mail address or student number", Required: true}
		return c.Ask(chat.Form{Title: "Join the course", Fields: []chat.Field{field}}, view.Action{Line: c.Line})
	case text == "" || utf8.RuneCountInString(text) > longestClaim:
		return view.Refuse("Give just your school e-mail address or your student number.").At(arg)
	}
	if old, _ := claims.Get(c.Tx, c.Key(string(me.User))); old.Text != text {
		made := claim{Number: c.Tx.Next("gradebook.claim"), User: me.User, Text: text, At: c.At}
		claims.Put(c.Tx, c.Key(string(me.User)), made)
		if !job.Pending(c.Tx, noticeTimer(c.Scope)) {
			notice(c.Scope, made.Number)
		}
	}
	m := view.Say("You have asked to join *%s* as `%s`. You will get a message once the staff have checked it.", c.Course.Title, text)
	if member, _ := c.Member(me.User); c.Course.Admits(member) {
		m.Line("You can start meanwhile: all your work will count.").Primary("What is open", "list")
	}
	return c.Reply(m.Button("Correct it", "join"))
}

// Staff hear of a claim at once, and then of further ones at most this often.
const noticeEvery = time.Hour

// noticeJob has the number of the last claim that staff were told of.
const noticeJob job.Kind[int64] = "gradebook.notice"

func noticeTimer(s *course.Scope) job.Lane { return s.Timer("claims") }

func notice(s *course.Scope, last int64) {
	n := len(waiting(s))
	send.Staff(s, view.Say("%s waiting to be linked to the roster.", phrase.Count(n, "person is", "people are")).Primary("Claims", "admin roster claims"))
	noticeJob.Schedule(s.Tx, noticeTimer(s), s.Now.Add(noticeEvery), last)
}

func noticeAgain(s *course.Scope, told int64) error {
	if all := waiting(s); len(all) > 0 && all[len(all)-1].Number > told && !s.Course.Archived {
		notice(s, all[len(all)-1].Number)
	}
	return nil
}

// waiting returns the claims of those whom no address has linked since, oldest first.
func waiting(s *course.Scope) []claim {
	all := slices.DeleteFunc(claims.All(s.Tx, s.Key()), func(cl claim) bool {
		m, _ := s.Member(cl.User)
		return m.Student != ""
	})
	slices.SortFunc(all, func(a, b claim) int { return int(a.Number - b.Number) })
	return all
}
