package contest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// liveGap is the least time between two edits of a live board.
const liveGap = 10 * time.Second

const liveHook outbox.Hook[boardID] = "contest.live"

// refreshLive has each live board looked at again, as soon as it may be edited.
func (k *contest) refreshLive() {
	for _, p := range postings.All(k.s.Tx, k.key()) {
		if p.Plan == livePlan && !p.Sending && !job.Pending(k.s.Tx, k.postTimer(p.Board)) {
			k.postAt(p, latest(k.s.Now, p.Last.Add(liveGap)))
		}
	}
}

// renamed takes a name that someone has given up off the live boards.
func renamed(s *course.Scope) {
	for _, k := range loadAll(s) {
		k.refreshLive()
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// editLive sends a live board if it has changed. One that has not is left
// alone, or its "edited" mark would tell of entries during a freeze.
func (k *contest) editLive(p posting, top page) {
	m := k.boardPost(top)
	if !k.Ended {
		m.Note("This message keeps itself current.")
	}
	content, _ := json.Marshal(m.Rendered(nil)) // it is plain data
	shown := fmt.Sprintf("%x", sha256.Sum256(content))
	if shown == p.Shown {
		return
	}
	p.Shown, p.Sending = shown, true
	k.savePosting(p)
	send.Letter(k.s, outbox.Letter{To: chat.Address{Channel: p.Channel}, Message: m, Replace: p.Message, Then: liveHook.With(boardID{k.ID, p.Board, p.Serial})})
}

func liveSent(s *course.Scope, id boardID, r outbox.Result) error {
	k := loadID(s, id.Contest)
	p, _ := postings.Get(s.Tx, k.postingKey(id.Board))
	if p.Serial != id.Serial {
		return nil
	}
	switch p.Sending = false; {
	case r.Failed == nil:
		p.Message, p.Last = cmp.Or(p.Message, r.Sent.Message), r.At
	case r.Failed.Cause == chat.Gone && p.Message != "": // someone deleted it
		p.Message, p.Shown = "", ""
	default:
		// The outbox has told staff why. Going on would tell them again at every entry.
		k.order(p.Board, "", "")
		send.Staff(s, view.Say("The live board of `%s` has stopped. Once that is mended, start it again there with `/challenge-admin post %s live`.", k.ref(p.Board), k.ref(p.Board)))
		return nil
	}
	k.savePosting(p)
	k.refreshLive()
	return nil
}
