package outbox

import (
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// A keptLetter is a private letter that could not be delivered, as to someone
// who takes no DMs. It waits for their next command, which can be answered in place.
type keptLetter struct {
	Course   int64    `json:"course"`
	Envelope envelope `json:"envelope"`
}

var kept = store.NewTable[keptLetter]("outbox.kept")

// keptAtOnce is how many kept letters one command delivers. Slack allows five replies to a command,
// and the command's own answer needs some.
const keptAtOnce = 3

func keep(tx *store.Tx, e envelope, r Result) {
	if e.Kept || r.Failed.Cause == chat.Rejected {
		return
	}
	e.Kept = true
	why := new(view.Message).Note("This could not reach you earlier. %s", r.Failed.Text)
	e.Delivery.Message.Blocks = append(why.Render(nil), e.Delivery.Message.Blocks...)
	key := personKey(e.Platform, e.Delivery.To.User).Int(r.Course).Int(tx.Next("outbox.kept"))
	kept.Put(tx, key, keptLetter{Course: r.Course, Envelope: e})
}

// SendKept sends the oldest letters kept for a person to where they can now be reached.
func SendKept(tx *store.Tx, now time.Time, p chat.PlatformName, to chat.Address) {
	sent := 0
	for key, k := range kept.Scan(tx, personKey(p, to.User)) {
		if space := k.Envelope.Delivery.To.Space; to.Space != "" && space != to.Space {
			continue
		}
		kept.Delete(tx, key)
		if k.Envelope.expired(now) {
			continue
		}
		k.Envelope.Delivery = chat.Delivery{To: to, Message: k.Envelope.Delivery.Message, Confidential: k.Envelope.Delivery.Confidential}
		k.Envelope.queue(tx, now, laneTo(p, k.Course, to))
		sent++
		if sent == keptAtOnce {
			return
		}
	}
}
