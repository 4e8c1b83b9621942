package contest

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/picture"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A Writer has a model write programs from entrants' words.
type Writer struct {
	Model     session.Model // nil if none is configured
	Scheduler *scheduler.Scheduler
}

// A Draft is a prompt, and what became of it.
type Draft struct {
	ID        string       `json:"id"` // opaque
	Challenge challenge.ID `json:"challenge"`
	At        time.Time    `json:"at"`
	Prompt    string       `json:"prompt"`
	Tokens    int          `json:"tokens"` // measured, repairs included
	// Both of these are empty while the model is still writing.
	Program challenge.Programs `json:"program,omitempty"`
	Reason  string             `json:"reason,omitempty"` // why there is no program
}

type storedDraft struct {
	Draft
	Rejected []session.RejectedProgram `json:"rejected,omitempty"`
}

var (
	drafts = store.NewTable[storedDraft]("contest.draft") // by contest, sender and id
	// prompts holds the prompt behind each program that the model has written.
	prompts = store.NewTable[string]("contest.prompt") // by contest, holder and the program's hash
)

// mostRepairs is how often the model is asked to mend a program that cannot be used.
const mostRepairs = 3

// PromptField is the field of a refusal of a prompt's text.
const PromptField = "text"

// The causes for which prompts, and entries without one, are refused. See also [ErrTokens].
const (
	ErrNoPrompts  refusal.Cause = "the contest takes no prompts"
	ErrNotWritten refusal.Cause = "the model did not write this program"
)

// An AskInput is a prompt for one challenge.
type AskInput struct {
	Target
	Prompt string
	// ReplyTo is handed back in the [DraftNotice] that follows. If it is empty, chat sends nothing.
	ReplyTo course.Address
}

// A DraftNotice tells an entrant what the model made of their prompt.
type DraftNotice struct {
	Info
	Draft
	ReplyTo    course.Address
	TokensLeft int
	// Report and Film show the program, if there is one, on the training worlds.
	Report coach.Report
	Film   picture.Picture
}

// An asking is the payload of the job that writes a draft.
type asking struct {
	Contest course.ActivityID `json:"contest"`
	Sender  course.MemberID   `json:"sender"`
	Holder  course.MemberID   `json:"holder"`
	Draft   string            `json:"draft"`
	ReplyTo course.Address    `json:"reply_to"`
}

const askJob job.Kind[asking] = "contest.ask"

// askLane is where a holder's prompts wait: with first grades, behind the turns of dialogues.
func (k *contest) askLane(holder course.MemberID) job.Lane {
	return k.s.Lane(job.Grading, string(askJob), string(k.ID), string(holder))
}

func (k *contest) draftKey(a asking) store.Key { return k.key(string(a.Sender), a.Draft) }

// Ask leaves it to a job to have the model write a program. It uses no entry. [DraftOf] follows it.
func (w Writer) Ask(by course.Participant, in AskInput) (Draft, error) {
	card, err := ShowChallenge(by, in.Target)
	if err != nil {
		return Draft{}, err
	}
	k := loadID(by.Scope, card.ID)
	switch {
	case k.Allowance == 0:
		return Draft{}, refusal.Conflict("*%s* has no allowance of model tokens, so it takes no prompts.", k.Title).Because(ErrNoPrompts)
	case w.Model == nil:
		return Draft{}, refusal.Conflict("This bot has no model to write programs. Whoever runs it can set `AGON_MODEL`.").Because(ErrNoPrompts)
	}
	if k, err = k.openFor(by); err != nil {
		return Draft{}, err
	}
	d := Draft{ID: randomID(), Challenge: card.Challenge, At: by.At, Prompt: strings.TrimSpace(in.Prompt)}
	if n := utf8.RuneCountInString(d.Prompt); n == 0 || n > k.LongestPrompt() {
		return Draft{}, refusal.Invalid("A prompt in *%s* has from 1 to %s characters, and this one has %s.",
			k.Title, phrase.Number(k.LongestPrompt()), phrase.Number(n)).At(PromptField)
	}
	task, err := newTask(d.Challenge, d.Prompt)
	if err != nil {
		return Draft{}, err
	}
	if !job.Pending(by.Tx, k.askLane(k.holder(by.ID))) { // a call under way holds more than it will cost
		if _, err := k.fitCall(by.ID, new(task.Request())); err != nil {
			return Draft{}, err
		}
	}
	if err := k.checkOneTeam(by.ID); err != nil {
		return Draft{}, err
	}
	a := asking{Contest: k.ID, Sender: by.ID, Holder: k.holder(by.ID), Draft: d.ID, ReplyTo: in.ReplyTo}
	drafts.Put(by.Tx, k.draftKey(a), storedDraft{Draft: d})
	askJob.Add(by.Tx, k.askLane(a.Holder), a)
	return d, nil
}

// DraftOf returns what has become of one of the caller's own prompts.
func DraftOf(by course.Participant, contest course.ActivityID, id string) (Draft, error) {
	k, err := find(by, Target{Contest: contest})
	if err != nil {
		return Draft{}, err
	}
	d, ok := drafts.Get(by.Tx, k.key(string(by.ID), id))
	if !ok {
		return Draft{}, refusal.NotFound("You have sent *%s* no prompt with that id.", k.Title)
	}
	return d.Draft, nil
}

// newTask gives the model the rules of a challenge, which have nothing of any contest in them.
func newTask(id challenge.ID, prompt string) (session.ProgramTask, error) {
	rules, err := coach.Rules(id)
	return session.ProgramTask{Rules: rules, Prompt: prompt}, err
}

// forgetPrompts deletes those of a person's prompts that their team holds and has not entered.
func (k *contest) forgetPrompts(user, team course.MemberID) {
	for _, d := range drafts.All(k.s.Tx, k.key(string(user))) {
		if d.Program == nil {
			continue
		}
		_, hash := d.Program.Identify()
		key := k.key(string(team), hash)
		if prompt, _ := prompts.Get(k.s.Tx, key); prompt == d.Prompt && !programs.Has(k.s.Tx, key) {
			prompts.Delete(k.s.Tx, key)
		}
	}
}

// checkWritten refuses a program that a contest of prompts cannot take from a holder.
func (k *contest) checkWritten(holder course.MemberID, program challenge.Programs) error {
	if k.EntryBy != ByPrompt {
		return nil
	}
	_, hash := program.Identify()
	prompt, written := prompts.Get(k.s.Tx, k.key(string(holder), hash))
	if !written || utf8.RuneCountInString(prompt) > k.LongestPrompt() { // the limit may be newer than the prompt
		return refusal.Conflict("*%s* takes only a program that the model wrote from your prompt of at most %s characters, unchanged.",
			k.Title, phrase.Number(k.LongestPrompt())).Because(ErrNotWritten)
	}
	return nil
}

func (w Writer) handler() job.Handler {
	return askJob.Handle(job.Worker[asking]{
		Run: w.write,
		Parked: course.OnParked(func(s *course.Scope, a asking) error {
			k := loadID(s, a.Contest)
			if d, ok := drafts.Get(s.Tx, k.draftKey(a)); ok {
				d.Reason = modelFailed
				k.finishDraft(a, d, DraftNotice{})
			}
			return nil
		}),
	})
}

const modelFailed = "The model could not be used, through no fault of yours. Try again later, and tell the staff if it goes on."

func (w Writer) write(ctx context.Context, r *job.Run, a asking) error {
	caller := w.Scheduler.For(r.ID())
	for {
		c, err := w.reserve(ctx, r, a)
		if err != nil || r.Finished() {
			return err
		}
		if err := w.call(ctx, r, caller, a, c); err != nil || r.Finished() {
			return err
		}
		if !caller.MayGoOn() {
			return job.ErrRequeue
		}
	}
}

// A reservedCall is a request whose greatest cost is held.
type reservedCall struct {
	challenge challenge.ID
	task      session.ProgramTask
	request   session.Request
	held      int
}

// reserve holds the tokens for a draft's next call, or ends the job if there can be no such call.
func (w Writer) reserve(ctx context.Context, r *job.Run, a asking) (c reservedCall, err error) {
	err = course.UpdateOrFinish(ctx, r, func(s *course.Scope) (done bool, err error) {
		k := loadID(s, a.Contest)
		d, ok := drafts.Get(s.Tx, k.draftKey(a))
		if !ok { // the sender has been erased
			return true, nil
		}
		c.challenge = d.Challenge
		if c.task, err = newTask(d.Challenge, d.Prompt); err != nil {
			return false, err
		}
		c.task.Rejected = d.Rejected
		c.request = c.task.Request()
		c.held, err = k.fitCall(a.Sender, &c.request)
		switch {
		case !k.running():
			d.Reason = "The contest is no longer open."
		case k.holder(a.Sender) != a.Holder:
			d.Reason = "Your team changed while this prompt was waiting. Send it again."
		case w.Model == nil:
			d.Reason = modelFailed
		case err != nil:
			d.Reason = err.Error()
		default:
			k.spend(a.Holder, spending{Held: c.held})
			return false, nil
		}
		k.finishDraft(a, d, DraftNotice{})
		return true, nil
	})
	return c, err
}

// call makes a reserved call, and stores its cost and its outcome. It ends the job unless another call is due.
func (w Writer) call(ctx context.Context, r *job.Run, caller *scheduler.Caller, a asking, c reservedCall) error {
	resp, callErr := caller.Model(w.Model).Complete(ctx, c.request)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	cost := spending{Measured: int(resp.Usage.Input + resp.Usage.Output), Held: -c.held}
	answered := callErr == nil || scheduler.AsModelError(callErr).Failure == session.FailBadAnswer
	if answered && cost.Measured == 0 { // the provider does not count, so the whole reservation is kept
		cost.Held = 0
	}
	var (
		text    string
		tried   Tried
		mistake = callErr
		n       DraftNotice
	)
	if mistake == nil {
		text, mistake = c.task.Read(resp)
	}
	if mistake == nil {
		tried, mistake = Trial{ChallengeCard{Challenge: c.challenge}}.Run([]byte(text), 0)
	}
	if mistake == nil {
		n.Report, n.Film = tried.Report, tried.Example.Animation()
	}
	wait := waitAfter(caller, callErr)
	err := course.UpdateOrFinish(ctx, r, func(s *course.Scope) (done bool, err error) {
		k := loadID(s, a.Contest)
		k.spend(a.Holder, cost)
		d, ok := drafts.Get(s.Tx, k.draftKey(a))
		if !ok {
			return true, nil
		}
		d.Tokens += cost.Measured
		switch {
		case wait != nil:
		case mistake == nil:
			d.Program = tried.Program
		case !answered:
			d.Reason = modelFailed
		case callErr != nil: // there is nothing to repair, and each further call would cost as much
			d.Reason = "The model refused this prompt, or ran out of tokens before it had finished. Try other words."
		case len(d.Rejected) == mostRepairs:
			d.Reason = "The model wrote no program that can be used, even after three repairs. Try other words."
		default:
			d.Rejected = append(d.Rejected, session.RejectedProgram{Program: text, Mistake: mistake.Error()})
		}
		if d.Program == nil && d.Reason == "" {
			drafts.Put(s.Tx, k.draftKey(a), d)
			return false, nil
		}
		k.finishDraft(a, d, n)
		return true, nil
	})
	if err != nil || r.Finished() {
		return err
	}
	return wait
}

// waitAfter returns the error with which the job waits after a call, or nil if waiting would not help.
func waitAfter(caller *scheduler.Caller, callErr error) error {
	if callErr == nil || errors.Is(callErr, job.ErrRequeue) {
		return callErr
	}
	if failure := scheduler.AsModelError(callErr); failure.Failure == session.FailUnavailable {
		return caller.Retry(failure)
	}
	return nil
}

// finishDraft stores a draft that has its program or its reason, and completes and sends its notice.
func (k *contest) finishDraft(a asking, d storedDraft, n DraftNotice) {
	d.Rejected = nil
	drafts.Put(k.s.Tx, k.draftKey(a), d)
	if d.Program != nil {
		_, hash := d.Program.Identify()
		key := k.key(string(a.Holder), hash)
		if !prompts.Has(k.s.Tx, key) || !programs.Has(k.s.Tx, key) { // an entry keeps the prompt that it had
			prompts.Put(k.s.Tx, key, d.Prompt)
		}
	}
	n.Info, n.Draft, n.ReplyTo, n.TokensLeft = k.info(), d.Draft, a.ReplyTo, k.tokensLeft(a.Sender)
	k.s.Notify(n)
}
