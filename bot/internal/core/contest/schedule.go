package contest

import (
	"fmt"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// watchedRows is how far down a board ranks are remembered between posts.
const watchedRows = 100

// nextPost returns when a schedule is next due, which is in the past if it was missed.
func (k *contest) nextPost(p posting) time.Time {
	schedule, _ := when.ParseSchedule(p.Plan) // only one that was read is stored
	return schedule.Next(latest(p.Last, k.Opens), k.s.Course.Zone())
}

func (k *contest) postScheduled(p posting, top page) {
	rows := k.index().Page(top.board, 0, watchedRows)
	m := k.boardPost(top)
	if p.Ranks != nil && len(rows) > 0 {
		m.Line("Since last time: %s.", k.moves(p.Ranks, rows[:min(len(rows), pageRows)]))
	}
	send.Letter(k.s, outbox.Letter{To: chat.Address{Channel: p.Channel}, Message: m})

	// From now, so that one that was missed many times goes out once.
	p.Last, p.Ranks = k.s.Now, map[string]int{}
	for _, r := range rows {
		p.Ranks[r.Entrant] = r.Rank
	}
	k.savePosting(p)
	k.planPosts()
}

func (k *contest) moves(before map[string]int, rows []standings.Row) string {
	var moves []string
	for _, r := range rows {
		switch was := before[r.Entrant]; {
		case r.Rank == 0, r.Rank == was:
		case was == 0:
			moves = append(moves, fmt.Sprintf("%s new at %d", k.name(r.User), r.Rank))
		case was > r.Rank:
			moves = append(moves, fmt.Sprintf("%s up %d", k.name(r.User), was-r.Rank))
		default:
			moves = append(moves, fmt.Sprintf("%s down %d", k.name(r.User), r.Rank-was))
		}
	}
	if len(moves) == 0 {
		return "nobody moved"
	}
	return strings.Join(moves, ", ")
}
