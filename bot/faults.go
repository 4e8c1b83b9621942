package bot

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// tellUnposted tells staff of a post that a channel would not take.
func tellUnposted(tx *store.Tx, channel chat.ChannelID, r outbox.Result) {
	if s, err := course.OfJob(tx, r.Run); err == nil {
		send.Staff(s, view.Say("A post could not be made in %s. %s", view.Link(channel, "its channel"), r.Failed.Text))
	}
}

// alertStaff passes on a platform's alert. It opens a private conversation with
// each of the staff, since the fault may be that DMs do not work.
func alertStaff(tx *store.Tx, r outbox.Result, text string) {
	s, err := course.OfJob(tx, r.Run)
	if err != nil {
		return
	}
	m := view.Say("%s", text).Note("%s", s.Course.Title)
	for _, p := range s.Teachers() {
		send.Opening(s, s.AddressOf(p.User), outbox.Letter{Message: m})
	}
}

// tellParked tells staff of a job that was given up.
func (b *Bot) tellParked(tx *store.Tx, kind string, lane job.Lane) {
	s, err := b.env.Scope(tx, b.cfg.Now(), course.Course{}).Enter(lane.Course)
	// A letter that was given up has its own remedy, and one about it would fare no better.
	if err == nil && !outbox.Sends(kind) {
		send.Staff(s, view.Say("The bot gave up on a piece of work (`%s`) after several tries. It costs nobody a turn, an attempt or an entry. Whoever runs the bot can find the cause in its log, under \"job parked\".", kind))
	}
}
