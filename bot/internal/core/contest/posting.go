package contest

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// A posting keeps one board live in a channel, or posts it there on a schedule.
type posting struct {
	Board   challenge.ID   `json:"challenge,omitempty"`
	Plan    string         `json:"plan"` // LivePlan, or a schedule
	Channel chat.ChannelID `json:"channel"`
	// Platform and Space are the channel's. They are empty for those of the course's home.
	Platform chat.PlatformName `json:"platform,omitempty"`
	Space    chat.SpaceID      `json:"space,omitempty"`
	// Copy numbers, from 1, the further venue to which this repeats a posting in the course's home channel.
	Copy int `json:"copy,omitempty"`
	// Serial tells the posting from an earlier one of the same board, whose message may still be on its way.
	Serial int64 `json:"serial"`
	// Last is when it last went out. A schedule starts from when it was set.
	Last time.Time `json:"last,omitzero"`

	// For a live board: its message, a hash of what that shows, and whether an edit is on its way.
	Message chat.MessageID `json:"message,omitempty"`
	Shown   string         `json:"shown,omitempty"`
	Sending bool           `json:"sending,omitempty"`

	// For a schedule: the ranks last time, by entrant. It is nil until the first post.
	Ranks map[string]int `json:"ranks,omitzero"`
}

// LivePlan is the plan of a board whose one message is kept current.
const LivePlan = "live"

var postings = store.NewTable[posting]("contest.posting") // by contest and board

// A PostingID names one board's posting. It may be stored.
type PostingID struct {
	Contest course.ActivityID `json:"contest"`
	Board   challenge.ID      `json:"challenge,omitempty"`
	Serial  int64             `json:"serial"`
	Copy    int               `json:"copy,omitempty"`
}

func (k *contest) idOf(p posting) PostingID { return PostingID{k.ID, p.Board, p.Serial, p.Copy} }

func (p posting) address() course.Address {
	return course.Venue{Platform: p.Platform, Space: p.Space, Channel: p.Channel}.Address()
}

const postJob job.Kind[PostingID] = "contest.post"

func (k *contest) postingKey(board challenge.ID, copyNumber int) store.Key {
	if copyNumber == 0 {
		return k.key().Int(int64(board))
	}
	return k.key().Int(int64(board)).Int(int64(copyNumber))
}

func (k *contest) savePosting(p posting) { postings.Put(k.s.Tx, k.postingKey(p.Board, p.Copy), p) }

func (k *contest) postTimer(p posting) job.Lane {
	if p.Copy == 0 {
		return k.s.Timer(string(postJob), k.target(p.Board).String())
	}
	return k.s.Timer(string(postJob), k.target(p.Board).String(), strconv.Itoa(p.Copy))
}

func (k *contest) postAt(p posting, due time.Time) {
	postJob.Schedule(k.s.Tx, k.postTimer(p), due, k.idOf(p))
}

// The causes for which a board is not posted.
const (
	ErrWithdrawn refusal.Cause = "the contest is withdrawn"
	ErrPlan      refusal.Cause = "the plan cannot be read"
	ErrFinal     refusal.Cause = "the standings are final"
)

// findToPost loads a contest whose boards may be posted.
func findToPost(by course.Teacher, t Target) (*contest, error) {
	k, err := findForStaff(by.Staff(), t)
	if err == nil && k.Withdrawn {
		err = refusal.Conflict("*%s* is withdrawn, so nothing of it is posted.", k.Title).Because(ErrWithdrawn)
	}
	return k, err
}

// BoardToPost returns a board's first page, as a whole channel may see it.
func BoardToPost(by course.Teacher, t Target) (BoardPage, error) {
	k, err := findToPost(by, t)
	if err != nil {
		return BoardPage{}, err
	}
	b, err := k.boardWithPar(t.Challenge)
	if err != nil {
		return BoardPage{}, err
	}
	return k.topPage(b), nil
}

// Planned is what [PlanPosts] did.
type Planned struct {
	Plan    string    // LivePlan, a schedule in its standard form, or empty for none
	Next    time.Time // when a schedule is next due
	Stopped bool      // with no plan: there had been one
}

// PlanPosts keeps a board live in a channel, posts it there on a schedule such as
// "friday 17:00", or with "off" stops that. In one of the course's own channels means in all of them.
// Stopping the main board stops all the contest's boards.
func PlanPosts(by course.Teacher, t Target, when string, where course.Venue) (Planned, error) {
	k, err := findToPost(by, t)
	if err != nil {
		return Planned{}, err
	}
	plan, err := parsePlan(when)
	if err != nil {
		return Planned{}, refusal.Invalid("%s", err).At("when").Because(ErrPlan)
	}
	board := t.Challenge
	if board == k.MainBoard() {
		board = All
	}
	planned := Planned{Plan: plan}
	if plan == "" {
		for _, p := range postings.All(by.Tx, k.key()) {
			if board == All || board == p.Board {
				k.deletePosting(p)
				planned.Stopped = true
			}
		}
		return planned, nil
	}
	if k.Ended {
		return Planned{}, refusal.Conflict("The standings of *%s* are final, so there is nothing to keep up with.", k.Title).
			Because(ErrFinal)
	}
	p := k.replacePosting(board, plan, where)
	k.planPosts()
	if plan != LivePlan {
		planned.Next = k.nextPost(p)
	}
	return planned, nil
}

// parsePlan returns LivePlan, a schedule in its standard form, or "" for none.
func parsePlan(text string) (string, error) {
	switch {
	case setting.Unset(text):
		return "", nil
	case strings.EqualFold(text, LivePlan):
		return LivePlan, nil
	}
	schedule, err := when.ParseSchedule(text)
	return schedule.String(), err
}

// setPost applies the setting "post".
func (k *contest) setPost(text string) error {
	plan, err := parsePlan(text)
	p, _ := postings.Get(k.s.Tx, k.postingKey(All, 0))
	switch {
	case err != nil, plan == p.Plan:
	case plan == "":
		k.deletePostings(All)
	default:
		k.replacePosting(All, plan, k.s.Course.Home())
	}
	return err
}

// replacePosting gives a board a new posting. Its copies and its timer are left to planPosts.
func (k *contest) replacePosting(board challenge.ID, plan string, where course.Venue) posting {
	k.deletePostings(board)
	if k.s.Course.HasVenue(where) {
		where = k.s.Course.Home()
	}
	return k.addPosting(posting{Board: board, Plan: plan}, where)
}

func (k *contest) addPosting(p posting, where course.Venue) posting {
	p.Platform, p.Space, p.Channel = where.Platform, where.Space, where.Channel
	p.Serial = k.s.Tx.Next("contest.posting")
	if p.Plan != LivePlan {
		p.Last = k.s.Now
	}
	k.savePosting(p)
	return p
}

func (k *contest) deletePosting(p posting) {
	job.Cancel(k.s.Tx, k.postTimer(p))
	postings.Delete(k.s.Tx, k.postingKey(p.Board, p.Copy))
}

// deletePostings deletes a board's posting with its copies.
func (k *contest) deletePostings(board challenge.ID) {
	for _, p := range postings.All(k.s.Tx, k.postingKey(board, 0)) {
		k.deletePosting(p)
	}
}

// copyPostings has each further venue repeat what is posted in the course's home channel.
func (k *contest) copyPostings() {
	for _, p := range postings.All(k.s.Tx, k.key()) {
		for i, v := range k.s.Course.Others {
			switch {
			case p.Copy == i+1 && v.Removed:
				k.deletePosting(p)
			case p.Copy == 0 && p.Channel == k.s.Course.Channel && !v.Removed && !postings.Has(k.s.Tx, k.postingKey(p.Board, i+1)):
				k.addPosting(posting{Board: p.Board, Plan: p.Plan, Copy: i + 1}, v)
			}
		}
	}
}

// planPosts moves the timers of all the contest's postings.
func (k *contest) planPosts() {
	k.copyPostings()
	k.refreshLive()
	for _, p := range postings.All(k.s.Tx, k.key()) {
		if p.Plan == LivePlan {
			continue
		}
		job.Cancel(k.s.Tx, k.postTimer(p))
		if next := k.nextPost(p); k.running() && !k.s.Course.Archived && !next.IsZero() {
			k.postAt(p, next)
		}
	}
}

func runPost(ctx context.Context, r *job.Run, id PostingID) error {
	var b parBoard
	err := course.View(ctx, r, func(s *course.Scope) (err error) {
		b, err = loadID(s, id.Contest).boardWithPar(id.Board)
		return err
	})
	if err != nil {
		return err
	}
	// The page is read in the transaction that ends the job, so that an entry
	// is either on it or finds no job waiting and adds one.
	return course.Finish(ctx, r, func(s *course.Scope) error {
		k := loadID(s, id.Contest)
		switch p, _ := postings.Get(s.Tx, k.postingKey(id.Board, id.Copy)); {
		case !k.Opened || !k.Started || k.Withdrawn || s.Course.Archived:
		case p.Plan == LivePlan:
			s.Notify(LiveNotice{k.topPage(b), k.idOf(p), p.address(), p.Message, p.Shown})
		default:
			k.postScheduled(p, b)
		}
		return nil
	})
}

// A ScheduledNotice gives a channel a board that is due.
type ScheduledNotice struct {
	BoardPage
	To course.Address
	// Compared says that the board has entrants and was posted before, so that Moves lists what has changed.
	Compared bool
	Moves    []Move
}

// A Move is a change of rank on a board's first page. From is 0 for someone new.
type Move struct {
	Name     string
	From, To int
}

// watchedRows is how far down a board ranks are remembered between posts.
const watchedRows = 100

// nextPost returns when a schedule is next due, which is in the past if it was missed.
func (k *contest) nextPost(p posting) time.Time {
	schedule, _ := when.ParseSchedule(p.Plan) // only one that was read is stored
	return schedule.Next(later(p.Last, k.Opens), k.s.Course.Zone())
}

func (k *contest) postScheduled(p posting, b parBoard) {
	rows := k.index().Page(b.id, 0, watchedRows)
	n := ScheduledNotice{BoardPage: k.topPage(b), To: p.address(), Compared: p.Ranks != nil && len(rows) > 0}
	for _, r := range rows[:min(len(rows), PageRows)] {
		if was := p.Ranks[r.Entrant]; n.Compared && r.Rank != 0 && r.Rank != was {
			n.Moves = append(n.Moves, Move{k.name(r.User), was, r.Rank})
		}
	}
	k.s.Notify(n)

	p.Last = k.s.Now // not when it was due, so that a post that was missed many times goes out once
	p.Ranks = map[string]int{}
	for _, r := range rows {
		p.Ranks[r.Entrant] = r.Rank
	}
	k.savePosting(p)
	k.planPosts()
}

// liveGap is the least time between two edits of a live board.
const liveGap = 10 * time.Second

// A LiveNotice says that a live board may have changed. If it has, the face calls
// [LiveSending], edits the message, and later calls [LiveDelivered].
type LiveNotice struct {
	BoardPage
	Posting PostingID
	To      course.Address
	Message chat.MessageID // empty if it is still to be posted
	Shown   string         // what was last given to LiveSending
}

// A LiveStoppedNotice tells staff that a live board could not be delivered, and is live no longer.
type LiveStoppedNotice struct{ Target }

// LiveSending records that an edit of a live board is on its way, with a hash of what it shows.
func LiveSending(s *course.Scope, id PostingID, shown string) {
	k := loadID(s, id.Contest)
	p, _ := postings.Get(s.Tx, k.postingKey(id.Board, id.Copy))
	p.Shown, p.Sending = shown, true
	k.savePosting(p)
}

// LiveDelivered records that an edit of a live board became that message, or failed.
func LiveDelivered(s *course.Scope, id PostingID, message chat.MessageID, failed *chat.Error) {
	k := loadID(s, id.Contest)
	p, _ := postings.Get(s.Tx, k.postingKey(id.Board, id.Copy))
	if p.Serial != id.Serial {
		return
	}
	switch {
	case failed == nil:
		p.Message = cmp.Or(p.Message, message)
		p.Last = s.Now
	case failed.Cause == chat.Gone && p.Message != "": // someone deleted the message
		p.Message, p.Shown = "", ""
	default:
		// Staff have been told why it failed. Going on would tell them again at every entry.
		k.deletePosting(p)
		s.Notify(LiveStoppedNotice{k.target(p.Board)})
		return
	}
	p.Sending = false
	k.savePosting(p)
	k.refreshLive()
}

// refreshLive has each live board looked at again, as soon as it may be edited.
func (k *contest) refreshLive() {
	for _, p := range postings.All(k.s.Tx, k.key()) {
		if p.Plan == LivePlan && !p.Sending && !job.Pending(k.s.Tx, k.postTimer(p)) {
			k.postAt(p, later(k.s.Now, p.Last.Add(liveGap)))
		}
	}
}

// renamed takes a name that someone has given up off the live boards.
func renamed(s *course.Scope) {
	for _, k := range loadAll(s) {
		k.refreshLive()
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
