package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

const (
	// lookupTime is how long an event waits for Slack to say who sent it. A form has to open within three seconds.
	lookupTime = time.Second
	// storeTime is the time-out for a call to the host. By then Slack has told the person of a
	// failure.
	storeTime = 20 * time.Second

	notSaved = "Sorry, that was NOT saved: I can't store anything just now. Please try again in a minute."
	outsider = "Sorry, I only work for members of the workspace that installed me."
)

// An ack acknowledges one envelope.
type ack func(*response)

// receive dispatches an envelope. It runs on the socket's reader, and so must not wait.
func (r *run) receive(ctx context.Context, e envelope, done ack) {
	var err error
	switch e.Type {
	case "events_api":
		err = r.receiveEvent(ctx, e.Payload, done)
	case "slash_commands":
		err = spawn(r, e.Payload, done, r.command)
	case "interactive":
		err = spawn(r, e.Payload, done, r.interaction)
	default:
		err = errors.New("unknown type")
	}
	if err != nil {
		r.log.Warn("ignoring an envelope", "type", e.Type, "error", err)
		if e.ID != "" {
			done(nil) // or Slack would send it again
		}
	}
}

func spawn[P slashCommand | interaction](r *run, data []byte, done ack, handle func(context.Context, P, ack)) error {
	var payload P
	if err := json.Unmarshal(data, &payload); err != nil {
		return err
	}
	r.storing.RLock()
	r.tasks.Go(func() {
		defer r.storing.RUnlock()
		ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
		defer cancel()
		handle(ctx, payload, done)
	})
	return nil
}

// isFromPerson reports whether m is a new DM from a person. Edits, unfurls and the bot's own posts
// arrive as messages too.
func (r *run) isFromPerson(m message) bool {
	return (m.Subtype == "" || m.Subtype == "file_share" || m.Subtype == "thread_broadcast") &&
		m.BotID == "" && m.User != "" && string(m.User) != r.self.user && isDM(m.Channel)
}

func (r *run) receiveEvent(ctx context.Context, data []byte, done ack) error {
	var kind struct{ Event struct{ Type string } }
	if err := json.Unmarshal(data, &kind); err != nil {
		return err
	}
	switch kind.Event.Type {
	case "message":
		var p struct{ Event message }
		if err := json.Unmarshal(data, &p); err != nil {
			return err
		}
		r.inbox.announced(ctx, p.Event.TS)
		if r.isFromPerson(p.Event) {
			r.inbox.add(ctx, p.Event, done)
			return nil
		}
	case "team_join", "user_change":
		var p struct{ Event struct{ User slackapi.User } }
		if err := json.Unmarshal(data, &p); err != nil {
			return err
		}
		r.people.note(p.Event.User, r.self.team, time.Now())
	}
	done(nil)
	return nil
}

// needsLookup reports whether Slack has to be asked who wrote a message, or whom it mentions.
func (r *run) needsLookup(m message) bool {
	return !r.people.knows(m.User, m.content().Mentions...)
}

// store hands a DM to the host, and acknowledges it if that succeeds.
func (r *run) store(l *queuedMessage) error {
	r.storing.RLock()
	defer r.storing.RUnlock()
	ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
	defer cancel()
	lookupCtx, endLookup := context.WithTimeout(ctx, lookupTime)
	defer endLookup()

	user, member := r.people.find(lookupCtx, chat.User{ID: l.User}, cmp.Or(l.Team, r.self.team), r.self.team)
	if !member {
		l.done(nil)
		r.notify(ctx, l.Channel, outsider)
		return nil
	}
	r.dms.note(l.User, l.Channel)
	text := l.content()
	text.Mentions = r.mentions(lookupCtx, text.Mentions)
	e := chat.Event{
		ID: l.eventID(), At: timeOf(l.TS), Space: chat.SpaceID(r.self.team), Conversation: l.Channel, User: user, Action: text,
	}
	if alerter, ok := r.host.(chat.Alerter); ok && l.unannounced {
		if err := alerter.Unannounced(ctx, e, eventsOff); err != nil {
			return err
		}
	}
	if _, err := r.host.Handle(ctx, e); err != nil {
		return err
	}
	l.done(nil)
	return nil
}

// notify writes in a DM without the host.
func (r *run) notify(ctx context.Context, dm chat.ChannelID, text string) {
	_, err := r.post(ctx, dm, notice(text), "")
	r.logNoticeError(err)
}

func (r *run) logNoticeError(err error) {
	if err != nil {
		r.log.Warn("cannot tell someone of a failure", "error", r.explain(err))
	}
}

func (r *run) mentions(ctx context.Context, named []chat.User) []chat.User {
	for i, u := range named {
		named[i], _ = r.people.find(ctx, u, r.self.team, r.self.team)
	}
	return named
}
