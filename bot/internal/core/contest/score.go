package contest

import (
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/coach"
)

// An arrival is a program that has its place and waits to be scored.
type arrival struct {
	Contest  course.ActivityID `json:"contest"`
	Board    challenge.ID      `json:"challenge,omitempty"` // as it was named
	Place    place             `json:"place"`
	Upload   upload.Upload     `json:"upload"`
	Agent    challenge.Agent   `json:"agent,omitzero"`
	Platform chat.PlatformName `json:"platform"`
	ReplyTo  chat.Address      `json:"reply_to"`
}

const scoreJob job.Kind[arrival] = "contest.score"

// scorePatience outlasts about a quarter of an hour of failed downloads, since
// an entry that is given up after the close cannot be sent again.
const scorePatience = 24

type scorer struct {
	platforms map[chat.PlatformName]chat.Platform
}

func (sc scorer) handler() job.Handler {
	return scoreJob.Handle(job.Worker[arrival]{
		Run:         sc.run,
		MaxFailures: scorePatience,
		Parked: course.OnParked(func(s *course.Scope, sent arrival) error {
			k := loadID(s, sent.Contest)
			k.release(sent)
			k.answer(sent, sent.refund(view.Refuse("Your program could not be scored, through no fault of yours.")).Message)
			return nil
		}),
	})
}

func (sc scorer) run(ctx context.Context, r *job.Run, sent arrival) error {
	v, err := sc.judge(ctx, r, sent)
	_, refused := view.AsRefusal(err)
	if err != nil && !refused {
		return err
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		k := loadID(s, sent.Contest)
		k.release(sent)
		if refused {
			k.answer(sent, sent.refund(err).Message)
			return nil
		}
		if made := v.entries(); len(made) > 0 {
			k.add(v.program, made)
		}
		k.answer(sent, k.verdictMessage(sent, v))
		return nil
	})
}

// release gives up an arrival's place, for which the end may be waiting.
func (k *contest) release(sent arrival) {
	places.Delete(k.s.Tx, k.placeKey(sent.Place))
	if k.Terms().Closed(k.s.Now) {
		k.planEnd()
	}
}

func (k *contest) answer(sent arrival, m *view.Message) {
	send.Letter(k.s, outbox.Letter{To: sent.ReplyTo, Message: m})
}

// refund adds to a refusal that it cost nothing, and the way to send another.
func (sent arrival) refund(err error) *view.Refusal {
	r, _ := view.AsRefusal(err)
	m := new(view.Message).Append(r.Message).Note("No entry was used.")
	again := "submit " + ref(sent.Contest, sent.Board)
	if mend, fits := editor(again, sent.Upload.Text); fits {
		m.Offer(mendLabel, chat.Primary, credited(mend, reported(sent.Agent, nil)))
	} else {
		m.Primary("Send another", again)
	}
	return view.RefuseWith(m).At(r.Key)
}

// judge does all that is slow, outside any transaction. What it reads of the
// entrant holds until the job ends, since their lane runs one job at a time.
func (sc scorer) judge(ctx context.Context, r *job.Run, sent arrival) (v verdict, err error) {
	data, err := sent.Upload.Read(ctx, sc.platforms[sent.Platform])
	if err != nil {
		return v, err
	}
	file, err := readProgram(data, sent.Place.Challenges)
	if err != nil {
		return v, err
	}
	v.program = file.Program
	var w worlds
	err = course.View(ctx, r, func(s *course.Scope) (err error) {
		k := loadID(s, sent.Contest)
		v.outcomes = k.number(sent.Place, file.Program, reported(sent.Agent, file.Agent))
		w, err = k.worlds()
		return err
	})
	if err != nil {
		return v, err
	}
	for i := range v.outcomes {
		if o := &v.outcomes[i]; !o.repeat {
			if o.Score, o.par, err = w.score(o.Entry, file.Program); err != nil {
				return v, err
			}
			o.BeatsPar = coach.BeatsPar(o.Score, o.par)
		}
	}
	err = course.View(ctx, r, func(s *course.Scope) error {
		loadID(s, sent.Contest).rank(&v)
		return nil
	})
	return v, err
}

// number makes an entry, as yet with no score, on each challenge that has not
// had the program. Only those take a number, so a refund leaves a person's
// next worlds as they were.
func (k *contest) number(p place, program habitat.Program, agent *challenge.Agent) (outcomes []outcome) {
	who, _ := k.entrant(p.User)
	_, hash := challenge.Identify(program)
	origin := standings.Origin{User: who.User, Entrant: who.ID, At: p.At, Arrival: p.Arrival}
	for _, id := range p.Challenges {
		e, repeat := entries.Get(k.s.Tx, k.entriesKey(who.User, id).Str(hash))
		if !repeat {
			who.Entries++
			e = standings.Entry{Origin: origin, Challenge: id, Number: who.Entries, Agent: agent}
		}
		outcomes = append(outcomes, outcome{Entry: e, repeat: repeat})
	}
	return outcomes
}

// rank counts the places that the entries are about to take, here because a
// count would hold up every other writer.
func (k *contest) rank(v *verdict) {
	made := v.entries()
	who, _ := k.entrant(v.outcomes[0].User)
	if len(made) == 0 || !k.shows(who, made[0]) {
		return
	}
	x := k.index()
	sheet := x.Sheet(who.User).With(made...)
	for i := range v.outcomes {
		o := &v.outcomes[i]
		row, _ := x.Find(o.Challenge, sheet)
		o.best, _ = sheet.Best(o.Challenge)
		o.rank = row.Rank
	}
	if k.mainBoard() == standings.All && !k.isPractice() {
		v.overall, _ = x.Find(standings.All, sheet)
	}
}
