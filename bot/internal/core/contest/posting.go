package contest

import (
	"context"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// A posting is a standing order to post one board.
type posting struct {
	Board   challenge.ID   `json:"challenge,omitempty"`
	Plan    string         `json:"plan"` // livePlan, or a schedule
	Channel chat.ChannelID `json:"channel"`
	// Serial tells it from an earlier one, whose letter may still be on its way.
	Serial int64 `json:"serial"`
	// Last is when it last went out. A schedule starts from when it was set.
	Last time.Time `json:"last,omitzero"`

	// For a live board: its message, a hash of what that shows, and whether
	// a letter is on its way.
	Message chat.MessageID `json:"message,omitempty"`
	Shown   string         `json:"shown,omitempty"`
	Sending bool           `json:"sending,omitempty"`

	// For a schedule: the ranks last time, by entrant. It is nil until the first post.
	Ranks map[string]int `json:"ranks,omitzero"`
}

const livePlan = "live"

var postings = store.NewTable[posting]("contest.posting") // by contest and board

// A boardID names a posting.
type boardID struct {
	Contest course.ActivityID `json:"contest"`
	Board   challenge.ID      `json:"challenge,omitempty"`
	Serial  int64             `json:"serial"`
}

const postJob job.Kind[boardID] = "contest.post"

func (k *contest) postingKey(board challenge.ID) store.Key { return k.key().Int(int64(board)) }

func (k *contest) savePosting(p posting) { postings.Put(k.s.Tx, k.postingKey(p.Board), p) }

func (k *contest) postTimer(board challenge.ID) job.Lane {
	return k.s.Timer(string(postJob), k.ref(board))
}

func (k *contest) postAt(p posting, due time.Time) {
	postJob.Schedule(k.s.Tx, k.postTimer(p.Board), due, boardID{k.ID, p.Board, p.Serial})
}

// parsePlan returns livePlan, a schedule in its standard form, or "" for none.
func parsePlan(text string) (string, error) {
	switch {
	case setting.Unset(text):
		return "", nil
	case strings.EqualFold(text, livePlan):
		return livePlan, nil
	}
	schedule, err := when.ParseSchedule(text)
	return schedule.String(), err
}

// setPost applies the setting "post".
func (k *contest) setPost(text string) error {
	plan, err := parsePlan(text)
	if p, _ := postings.Get(k.s.Tx, k.postingKey(standings.All)); err == nil && p.Plan != plan {
		k.order(standings.All, plan, k.s.Course.Channel)
	}
	return err
}

// order replaces a board's posting. The timer is left to planPosts.
func (k *contest) order(board challenge.ID, plan string, channel chat.ChannelID) posting {
	job.Cancel(k.s.Tx, k.postTimer(board))
	p := posting{Board: board, Plan: plan, Channel: channel, Serial: k.s.Tx.Next("contest.posting")}
	if plan != livePlan {
		p.Last = k.s.Now
	}
	if k.savePosting(p); plan == "" {
		postings.Delete(k.s.Tx, k.postingKey(board))
	}
	return p
}

// planPosts moves the timers of all the contest's postings.
func (k *contest) planPosts() {
	k.refreshLive()
	for _, p := range postings.All(k.s.Tx, k.key()) {
		if p.Plan == livePlan {
			continue
		}
		job.Cancel(k.s.Tx, k.postTimer(p.Board))
		if next := k.nextPost(p); k.running() && !k.s.Course.Archived && !next.IsZero() {
			k.postAt(p, next)
		}
	}
}

func runPost(ctx context.Context, r *job.Run, id boardID) error {
	var top page
	err := course.View(ctx, r, func(s *course.Scope) (err error) {
		top, err = loadID(s, id.Contest).topOf(id.Board)
		return err
	})
	if err != nil {
		return err
	}
	// The page is read in the transaction that ends the job, so that an entry
	// is either on it or finds no job waiting and adds one.
	return course.Finish(ctx, r, func(s *course.Scope) error {
		k := loadID(s, id.Contest)
		switch p, _ := postings.Get(s.Tx, k.postingKey(id.Board)); {
		case !k.Opened || !k.Started || k.Withdrawn || s.Course.Archived:
		case p.Plan == livePlan:
			k.editLive(p, top)
		default:
			k.postScheduled(p, top)
		}
		return nil
	})
}

// boardPost is a board for a channel.
func (k *contest) boardPost(top page) *view.Message {
	m := k.boardMessage(top).Primary("Where am I?", "board "+k.ref(top.board))
	if !k.Ended {
		m.Button("How to enter", "show "+k.ref(top.board))
	}
	return m
}
