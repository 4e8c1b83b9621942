package contest

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

// submit takes an entry's time and its place in the quota, and leaves the rest to a job.
func submit(c *command.Call) error {
	found, board, err := candidates(c)
	if err != nil {
		return err
	}
	if len(found) > 1 { // not as a refusal, which a form would show without its buttons
		return c.Reply(askWhich(c, challengeArg, found, board).Note("Nothing is entered until you choose."))
	}
	k := found[0]
	if err := activity.OpenIfDue(c.Scope, kind{}, &k.Activity); err != nil {
		return err
	}
	k = load(c.Scope, k.Activity)
	if err := k.admits(c.Request); err != nil {
		return err
	}
	if err := k.start(); err != nil { // the bot may have been off since before it opened
		return err
	}
	sent := arrival{Contest: k.ID, Board: board, Upload: c.Upload(), Platform: c.Course.Platform, ReplyTo: c.ReplyTo}
	if sent.Agent, err = agentArgs(c); err != nil {
		return err
	}
	if sent.Upload.File == nil { // so that a form can show the mistake beside the text
		if _, err := readProgram([]byte(sent.Upload.Text), k.within(board)); err != nil {
			return sent.refund(err)
		}
	}
	ids := slices.DeleteFunc(slices.Clone(k.within(board)), func(id challenge.ID) bool { return !k.mayEnter(c.User.ID, id) })
	if len(ids) == 0 {
		return view.Refuse("You have no entries left on `%s`: the limit is %d per challenge. Your best one counts, and `/challenge try` is still free.", k.ref(board), k.Quota).
			Then("Your entries", "entries "+k.ref(board)).Then("Board", "board "+k.ref(board))
	}
	k.enrol(c.User.ID)
	sent.Place = place{User: c.User.ID, Challenges: ids, At: c.At, Arrival: c.Tx.Next("contest.arrival")}
	places.Put(c.Tx, k.placeKey(sent.Place), sent.Place)
	scoreJob.Add(c.Tx, k.laneFor(sent), sent)
	return c.ReplyLater()
}

// admits refuses an entry that is early, late or from someone disqualified.
func (k *contest) admits(r command.Request) error {
	terms := k.s.Terms(k.Activity, r.User.ID)
	who, _ := k.entrant(r.User.ID)
	switch {
	case !k.Opened || r.At.Before(terms.Opens):
		return view.Refuse("*%s* opens %s. Until then, `/challenge try` is free.", k.Title, k.s.Date(terms.Opens)).Then("Show", "show "+string(k.ID))
	case k.Ended || terms.Closed(r.At):
		return view.Refuse("*%s* closed %s. `/challenge try` still works.", k.Title, k.s.Date(terms.Closes)).Then("Board", "board "+string(k.ID))
	case who.Disqualified != "":
		return view.RefuseWith(view.Say("You are disqualified from *%s*. Ask the staff if that is a mistake.", k.Title).Quote(who.Disqualified)).Then("Your entries", "entries "+string(k.ID))
	}
	return nil
}

// lanes returns where a person's entries may be waiting: to be scored, and to be downloaded first.
func (k *contest) lanes(user chat.UserID) (typed, files job.Lane) {
	lane := func(pool job.Pool) job.Lane { return k.s.Lane(pool, "contest.score", string(k.ID), string(user)) }
	return lane(job.Compute), lane(course.Requests(k.s.Course.Platform))
}

// laneFor keeps slow downloads away from the scoring pool, unless that would
// let one of a person's entries overtake another.
func (k *contest) laneFor(sent arrival) job.Lane {
	typed, files := k.lanes(sent.Place.User)
	if job.Pending(k.s.Tx, files) || sent.Upload.File != nil && !job.Pending(k.s.Tx, typed) {
		return files
	}
	return typed
}

// readProgram reads a program that is to run on those challenges.
func readProgram(data []byte, ids []challenge.ID) (notation.File, error) {
	file, err := notation.Read(data)
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = file.For(ids[i])
	}
	if e, ok := errors.AsType[*notation.Error](err); ok {
		return file, view.RefuseWith(view.Say("Line %d, column %d: %s", e.Line, e.Column, e.Message).Listing(e.Excerpt)).At(programArg)
	} else if err != nil {
		return file, view.Refuse("%s", err).At(programArg)
	}
	return file, nil
}

const longestAgent = 40

func agentArgs(c *command.Call) (agent challenge.Agent, err error) {
	if agent.Name = c.Arg("agent"); c.Arg("tokens") != "" {
		var n int
		n, err = c.Int("tokens", 0, math.MaxInt)
		if agent.Tokens = new(uint64(n)); err != nil {
			err = view.Refuse("`tokens` takes a whole number, such as 12000, not %q.", phrase.Shorten(c.Arg("tokens"), 40)).At("tokens")
		}
	}
	return agent, err
}

// reported returns what an entrant says of their agent, in the command or else
// in the file, or nil for nothing. A file's notes are not kept.
func reported(typed challenge.Agent, file *challenge.Agent) *challenge.Agent {
	if file != nil {
		typed.Name, typed.Tokens = cmp.Or(typed.Name, file.Name), cmp.Or(typed.Tokens, file.Tokens)
	}
	if typed.Name = strings.TrimSpace(phrase.Shorten(typed.Name, longestAgent)); typed == (challenge.Agent{}) {
		return nil
	}
	return &typed
}
