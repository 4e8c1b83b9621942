package gradebooks

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const claimArg = "email-or-id"

func join(c *command.Call) error {
	joined, err := gradebook.Join(c.Visitor(), c.Arg(claimArg))
	switch {
	case errors.Is(err, gradebook.ErrNoCourse):
		return view.Reword(err, view.Say("Use `/challenge join` in your course's channel.").Button("What is open", "list"))
	case errors.Is(err, gradebook.ErrBadClaim) && strings.TrimSpace(c.Arg(claimArg)) == "" && c.Filled == nil:
		field := chat.Field{Name: claimArg, Label: "School e-mail address or student number", Required: true}
		return c.Ask(chat.Form{Title: "Join the course", Fields: []chat.Field{field}}, view.Action{Line: c.Line})
	case err != nil:
		return view.Advise(err, gradebook.ErrNoRoster, view.Next("What is open", "list"))
	case joined.Claim == "":
		m := view.Say("You are on the roster of *%s*, as *%s*. If that is not you, tell the staff.",
			c.Course.Title, joined.LinkedAs)
		return c.Reply(m.Primary("What is open", "list"))
	}
	m := view.Say("You have asked to join *%s* as `%s`. You will get a message once the staff have checked it.",
		c.Course.Title, joined.Claim)
	if joined.Admitted {
		m.Line("You can start meanwhile: all your work will count.").Primary("What is open", "list")
	}
	return c.Reply(m.Button("Correct it", "join"))
}

func (g commands) claims(ctx context.Context, c *command.Call) error {
	if !c.Has("approve") && !c.Has("decline") {
		return c.View(ctx, func() error { return c.Reply(listClaims(c)) })
	}
	approve, decline := parseNumbers(c.Arg("approve")), parseNumbers(c.Arg("decline"))
	return c.Update(ctx, func() error {
		decided, err := g.core.DecideClaims(c.Teacher(), approve, decline)
		if err != nil {
			return err
		}
		m := view.Say("Approved %s.", phrase.Count(decided.Approved, "claim", "claims"))
		if c.Has("decline") {
			m = view.Say("Declined %s.", phrase.Count(decided.Declined, "claim", "claims"))
		}
		if decided.Approved+decided.Declined < len(approve)+len(decline) {
			m.Line("The others have changed, or were settled, since that list.")
		}
		return c.Reply(m.Append(listClaims(c)))
	})
}

// formatNumbers names claims in a button's argument.
func formatNumbers(list []gradebook.Claim) string {
	var words []string
	for _, cl := range list {
		words = append(words, strconv.FormatInt(cl.Number, 10))
	}
	return strings.Join(words, " ")
}

// parseNumbers reads what formatNumbers wrote.
func parseNumbers(text string) []int64 {
	var numbers []int64
	for word := range strings.FieldsSeq(text) {
		n, _ := strconv.ParseInt(word, 10, 64) // 0 if it is no number, and no claim has that
		numbers = append(numbers, n)
	}
	return numbers
}

// How many claims one reply lists, and so one press decides.
const (
	mostReady    = 50
	mostDoubtful = 15
)

func listClaims(c *command.Call) *view.Message {
	list := gradebook.ListClaims(c.Teacher())
	switch all := len(list.Ready) + len(list.Doubtful); {
	case !list.HasRoster:
		return view.Say("There is no roster yet, and %s waiting for one.", phrase.Count(all, "claim is", "claims are")).
			Primary("Upload a roster", "admin roster upload")
	case all == 0:
		return view.Say("No claims are waiting.").Append(linkSummary(c.Teacher())).
			File("roster.csv", gradebook.ExportLinks(c.Teacher())).Button("Export grades", "admin export grades")
	}
	m := new(view.Message)
	offer := func(verb string, tone chat.Tone, shown []gradebook.Claim, all int) {
		if all > len(shown) {
			m.Note("%s more come after these.", phrase.Number(all-len(shown)))
		}
		args := chat.Args{strings.ToLower(verb): formatNumbers(shown)}
		m.Offer(verb+" "+strconv.Itoa(len(shown)), tone, view.Action{Line: c.Line, Args: args})
	}
	if shown := list.Ready[:min(len(list.Ready), mostReady)]; len(shown) > 0 {
		m.Line("*Ready to approve*, if each is who they say:")
		for _, cl := range shown {
			m.Item("%s → *%s*, by `%s`", cl.ChatName, phrase.Shorten(cl.Row.Name, 60), phrase.Shorten(cl.Text, 60))
		}
		offer("Approve", chat.Primary, shown, len(list.Ready))
	}
	if shown := list.Doubtful[:min(len(list.Doubtful), mostDoubtful)]; len(shown) > 0 {
		m.Line("*In doubt*")
		for _, cl := range shown {
			addDoubt(m, cl)
		}
		offer("Decline", chat.Danger, shown, len(list.Doubtful))
	}
	return m.Note("One at a time: `/challenge-admin roster link USER` approves, and `roster unlink USER` declines.")
}

func addDoubt(m *view.Message, cl gradebook.Claim) {
	text, rowName := phrase.Shorten(cl.Text, 60), phrase.Shorten(cl.Row.Name, 60)
	switch cl.Doubt {
	case gradebook.NoRow:
		m.Item("%s gave `%s`: no row has that", cl.ChatName, text)
	case gradebook.SeveralRows:
		m.Item("%s gave `%s`: %s rows have that, so link them by name", cl.ChatName, text, phrase.Number(cl.Count))
	case gradebook.RowIsLinked:
		m.Item("%s gave `%s`: %s is already linked to %s", cl.ChatName, text, rowName, cl.HolderName)
	case gradebook.RowHasWork:
		m.Item("%s gave `%s`: %s has a score or an extension already, so approve this one by itself", cl.ChatName, text, rowName)
	case gradebook.RowDisputed:
		m.Item("%s gave `%s`: %d people claim to be %s", cl.ChatName, text, cl.Count, rowName)
	}
}

func linkSummary(by course.Teacher) *view.Message {
	linked, rows := gradebook.CountLinks(by)
	m := view.Say("Linked to a person here: *%s of %s*.", phrase.Number(linked), phrase.Number(rows))
	if linked < rows {
		m.Line("Ask the others to use `/challenge join` with their school e-mail address or student number.")
	}
	return m
}

func (g commands) link(ctx context.Context, c *command.Call) error {
	return c.Update(ctx, func() error {
		p, err := c.MemberArg("user")
		if err != nil {
			return err
		}
		in := gradebook.LinkInput{User: p.User, Row: c.Arg("row"), From: course.MemberID(c.Arg("from"))}
		link, err := g.core.Link(c.Teacher(), in)
		if taken, ok := errors.AsType[gradebook.RowTaken](err); ok {
			m := view.Say("*%s* is linked to %s. Give the row to %s instead? The gradebook will then show %s's grades in it.",
				taken.RowName, taken.HolderName, taken.ChatName, taken.ChatName)
			args := chat.Args{"user": command.Mention(p.User), "row": taken.Row, "from": string(taken.Holder)}
			return c.Reply(m.Offer("Move the link", chat.Danger, view.Action{Line: c.Line, Args: args}))
		}
		if err != nil {
			err = view.Advise(err, gradebook.ErrNoRoster, view.Next("Upload a roster", "admin roster upload"))
			err = view.Advise(err, gradebook.ErrNoRow, view.Next("Claims", "admin roster claims"))
			return view.Advise(err, gradebook.ErrNoClaim,
				view.Also("Add its address, id or name to the command.").Button("Help", "admin help roster link"))
		}
		return c.Reply(view.Say("%s is linked to *%s*.", link.ChatName, link.RowName).Button("Claims", "admin roster claims"))
	})
}

func (g commands) unlink(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	undone, err := g.core.Unlink(c.Teacher(), p.User)
	if err != nil {
		return view.Advise(err, gradebook.ErrNoClaim, view.Next("Claims", "admin roster claims"))
	}
	m := view.Say("%s is no longer linked to *%s*. Their work is kept.", undone.ChatName, undone.RowName)
	if undone.Declined {
		m = view.Say("Declined %s's claim.", undone.ChatName)
	}
	return c.Reply(m.Button("Claims", "admin roster claims"))
}
