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
	// lookupTime is all that questions to Slack may take of the time to acknowledge.
	lookupTime = time.Second
	// storeTime bounds a host that hangs. By then Slack has told the person of a failure.
	storeTime = 20 * time.Second

	notSaved = "Sorry, that was NOT saved: I can't store anything just now. Please try again in a minute."
	outsider = "Sorry, I only work for members of the workspace that installed me."
)

// An ack acknowledges one envelope.
type ack func(*response)

// receive runs on the socket's reader, and so must not wait.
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
		ctx, cancel := context.WithTimeout(r.lasts, storeTime)
		defer cancel()
		handle(ctx, payload, done)
	})
	return nil
}

// A message is a DM, live or from history.
type message struct {
	Channel chat.ChannelID  `json:"channel"`
	TS      chat.MessageID  `json:"ts"`
	User    chat.UserID     `json:"user"`
	Team    string          `json:"user_team"`
	BotID   string          `json:"bot_id"`
	Subtype string          `json:"subtype"`
	Text    string          `json:"text"`
	Files   []slackapi.File `json:"files"`
}

// written reports whether a person newly wrote m: edits, unfurls and the
// bot's own posts arrive as messages too.
func (r *run) written(m message) bool {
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
		if r.written(p.Event) {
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

// store hands a DM to the host, and acknowledges it if that succeeds.
func (r *run) store(m message, done ack) error {
	r.storing.RLock()
	defer r.storing.RUnlock()
	ctx, cancel := context.WithTimeout(r.lasts, storeTime)
	defer cancel()
	asking, asked := context.WithTimeout(ctx, lookupTime)
	defer asked()

	user, member := r.people.find(asking, chat.User{ID: m.User}, cmp.Or(m.Team, r.self.team), r.self.team)
	if !member {
		done(nil)
		r.refuse(ctx, m.Channel, outsider)
		return nil
	}
	r.dms.note(m.User, m.Channel)
	text, mentioned := unwrap(m.Text)
	if _, err := r.host.Handle(ctx, chat.Event{
		ID:           string(m.Channel) + "/" + string(m.TS),
		At:           timeOf(m.TS),
		Space:        chat.SpaceID(r.self.team),
		Conversation: m.Channel,
		User:         user,
		Action:       chat.Text{Message: m.TS, Text: text, Mentions: r.mentions(asking, mentioned), Files: incoming(m.Files)},
	}); err != nil {
		return err
	}
	done(nil)
	return nil
}

// refuse tells a DM's writer why the host will not see it.
func (r *run) refuse(ctx context.Context, dm chat.ChannelID, why string) {
	_, err := r.post(ctx, dm, notice(why), "")
	r.noteUntold(err)
}

func (r *run) noteUntold(err error) {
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
