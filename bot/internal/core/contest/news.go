package contest

import (
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// News waits a moment for the entries that follow, and then a good while
// before there is any more. It tells how things stand, not each step on the way.
const (
	newsDelay = 30 * time.Second
	newsGap   = 30 * time.Minute
)

// told is what the channel has heard.
type told struct {
	Leader  string         `json:"leader,omitempty"` // an entrant's id
	Cleared []challenge.ID `json:"cleared,omitempty"`
	At      time.Time      `json:"at"`
}

var news = store.NewTable[told]("contest.news")

const newsJob job.Kind[course.ActivityID] = "contest.news"

func (k *contest) planNews() {
	if k.isPractice() || job.Pending(k.s.Tx, k.timer(newsJob)) {
		return
	}
	last, _ := news.Get(k.s.Tx, k.key())
	newsJob.Schedule(k.s.Tx, k.timer(newsJob), latest(k.s.Now.Add(newsDelay), last.At.Add(newsGap)), k.ID)
}

func tellNews(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	if !k.running() {
		return nil
	}
	last, _ := news.Get(s.Tx, k.key())
	m := new(view.Message)

	var clearers []chat.UserID
	clears := map[chat.UserID][]challenge.ID{}
	for _, id := range k.Challenges {
		if slices.Contains(last.Cleared, id) {
			continue
		}
		if first, ok := k.firstClear(id); ok {
			if clears[first] == nil {
				clearers = append(clearers, first)
			}
			clears[first], last.Cleared = append(clears[first], id), append(last.Cleared, id)
		}
	}
	for _, user := range clearers {
		m.Line("*%s* is the first to clear %s.", k.name(user), strings.ToLower(challengesText(clears[user])))
	}

	board := k.mainBoard()
	if top := k.index().Page(board, 0, 1); len(top) > 0 && top[0].Rank == 1 && top[0].Score.CasesPassed > 0 && top[0].Entrant != last.Leader {
		last.Leader = top[0].Entrant
		m.Line("*%s* takes the lead, with %s.", k.name(top[0].User), k.scoreText(board, top[0]))
	}
	if len(m.Blocks) > 0 {
		last.At = s.Now
		news.Put(s.Tx, k.key(), last)
		send.Post(s, view.Title("News from %s", k.Title).Append(m).Button("Board", "board "+string(k.ID)))
	}
	return nil
}

// firstClear returns who was first, of those on the board, to pass every case of a challenge.
func (k *contest) firstClear(id challenge.ID) (chat.UserID, bool) {
	var first standings.Origin
	for r := range k.index().Rows(id) {
		if !r.Score.Passed() {
			break
		}
		for _, e := range entries.All(k.s.Tx, k.entriesKey(r.User, id)) {
			if e.Score.Passed() && (first.User == "" || e.Compare(first) < 0) {
				first = e.Origin
			}
		}
	}
	return first.User, first.User != ""
}

func (k *contest) scoreText(board challenge.ID, r standings.Row) string {
	counted := phrase.Count(r.Score.CasesPassed, "case", "cases").String() + " passed"
	if k.countsClears(board) {
		counted = phrase.Count(r.Cleared, "challenge", "challenges").String() + " cleared"
	}
	return counted + " and " + phrase.Number(r.Score.TotalWork) + " work"
}
