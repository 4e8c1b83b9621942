package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

type slashCommand struct {
	Command     string         `json:"command"`
	Text        string         `json:"text"`
	Team        string         `json:"team_id"`
	Channel     chat.ChannelID `json:"channel_id"`
	User        chat.UserID    `json:"user_id"`
	UserName    string         `json:"user_name"`
	Trigger     string         `json:"trigger_id"`
	ResponseURL string         `json:"response_url"`
}

// An interaction is a button's press or a form's submission.
type interaction struct {
	Type        string `json:"type"`
	Trigger     string `json:"trigger_id"`
	ResponseURL string `json:"response_url"`
	User        struct {
		ID   chat.UserID `json:"id"`
		Name string      `json:"username"`
		Team string      `json:"team_id"`
	} `json:"user"`
	Container struct {
		Channel   chat.ChannelID `json:"channel_id"`
		Ephemeral bool           `json:"is_ephemeral"`
	} `json:"container"`
	Actions []struct {
		ID chat.ActionID  `json:"action_id"`
		TS chat.MessageID `json:"action_ts"`
	} `json:"actions"`
	View filledForm `json:"view"`
}

// An origin is where a command or press took place, and how to answer there. Encoded, it is the
// event's Token, and is also a form's private metadata.
type origin struct {
	ResponseURL  string         `json:"url"`
	Channel      chat.ChannelID `json:"channel,omitempty"`
	Conversation chat.ChannelID `json:"conversation,omitempty"`
}

func (o origin) token() chat.Token {
	data, _ := json.Marshal(o) // strings always encode
	return chat.Token(data)
}

// originOf decodes a token. A damaged one has no URL, and so counts as spent.
func originOf(t chat.Token) (o origin) {
	_ = json.Unmarshal([]byte(t), &o)
	return o
}

// locate returns the origin of a command or press. A DM counts as a conversation only if it is with
// the bot, since commands also work in DMs between people.
func (r *run) locate(ctx context.Context, user chat.UserID, channel chat.ChannelID, responseURL string) origin {
	o := origin{ResponseURL: responseURL}
	if !isDM(channel) {
		o.Channel = channel
	} else if dm, err := r.dm(ctx, user); err == nil && dm == channel {
		o.Conversation = dm
	}
	return o
}

// canLocate reports whether locate can answer without asking Slack.
func (r *run) canLocate(user chat.UserID, channel chat.ChannelID) bool {
	return !isDM(channel) || r.dms.known(user) != ""
}

func (r *run) event(trigger string, user chat.User, o origin, action chat.Action) chat.Event {
	return chat.Event{
		ID: trigger, Space: chat.SpaceID(r.self.team), Channel: o.Channel, Conversation: o.Conversation,
		User: user, Token: o.token(), Action: action,
	}
}

func (r *run) handle(ctx context.Context, e chat.Event) (answer chat.Answer, stored bool) {
	answer, err := r.host.Handle(ctx, e)
	if err != nil {
		r.log.Error("cannot store an event", "error", err)
	}
	return answer, err == nil
}

// A userAction is a command or a button's press.
type userAction interface {
	// event converts the action to a chat.Event. It may ask Slack about the people and the channel,
	// until ctx ends.
	event(ctx context.Context, r *run) (e chat.Event, member bool)
}

func (c slashCommand) event(ctx context.Context, r *run) (chat.Event, bool) {
	user, member := r.people.find(ctx, chat.User{ID: c.User, Name: c.UserName}, c.Team, r.self.team)
	text, mentioned := unwrap(c.Text)
	return r.event(c.Trigger, user, r.locate(ctx, c.User, c.Channel, c.ResponseURL), chat.Command{
		Admin:    c.Command != "/"+r.config.Command && strings.HasSuffix(c.Command, "-admin"),
		Text:     text,
		Mentions: r.mentions(ctx, mentioned),
	}), member
}

func (i interaction) event(ctx context.Context, r *run) (chat.Event, bool) {
	user, member := i.sender(ctx, r)
	e := r.event(i.Trigger, user, r.locate(ctx, user.ID, i.Container.Channel, i.ResponseURL), chat.Press{Button: i.Actions[0].ID})
	e.At = timeOf(i.Actions[0].TS)
	return e, member
}

func (i interaction) sender(ctx context.Context, r *run) (_ chat.User, member bool) {
	return r.people.find(ctx, chat.User{ID: i.User.ID, Name: i.User.Name}, i.User.Team, r.self.team)
}

func (r *run) command(ctx context.Context, c slashCommand, done ack) {
	_, mentioned := unwrap(c.Text)
	if !r.people.knows(c.User, mentioned...) || !r.canLocate(c.User, c.Channel) {
		if held := r.hold(ctx, c.Trigger, c.User, heldEvent{Command: &c}); held {
			done(nil)
			r.finishHeld(c, time.Time{})
			return
		}
	}
	lookupCtx, endLookup := context.WithTimeout(ctx, lookupTime)
	defer endLookup()
	e, member := c.event(lookupCtx, r)
	if !member {
		done(&response{Text: outsider})
		return
	}
	answer, stored := r.handle(ctx, e)
	if !stored {
		done(&response{Text: notSaved})
		return
	}
	done(nil)
	r.openForm(ctx, e, answer.Form)
}

func (r *run) interaction(ctx context.Context, i interaction, done ack) {
	switch {
	case i.Type == "view_submission":
		done(r.submit(ctx, i))
	case i.Type == "block_actions" && len(i.Actions) > 0:
		r.press(ctx, i, done)
	default:
		done(nil)
	}
}

// press handles a button's press. If the press is not stored it is left unacknowledged, so that Slack
// marks the button as failed: an acknowledgement cannot carry an error.
func (r *run) press(ctx context.Context, i interaction, done ack) {
	if isDM(i.Container.Channel) && !i.Container.Ephemeral {
		r.dms.note(i.User.ID, i.Container.Channel)
	}
	if !r.people.knows(i.User.ID) || !r.canLocate(i.User.ID, i.Container.Channel) {
		if held := r.hold(ctx, i.Trigger, i.User.ID, heldEvent{Press: &i}); held {
			done(nil)
			r.finishHeld(i, time.Time{})
			return
		}
	}
	lookupCtx, endLookup := context.WithTimeout(ctx, lookupTime)
	defer endLookup()
	e, member := i.event(lookupCtx, r)
	if !member {
		done(nil)
		r.tell(e, outsider)
		return
	}
	answer, stored := r.handle(ctx, e)
	if !stored {
		r.tell(e, notSaved)
		return
	}
	done(nil)
	r.openForm(ctx, e, answer.Form)
}

// submit handles a form's submission. Unless the submission was stored, its response keeps the form
// open with all that was typed. A submission cannot be held, since its acknowledgement carries its
// errors.
func (r *run) submit(ctx context.Context, i interaction) *response {
	lookupCtx, endLookup := context.WithTimeout(ctx, lookupTime)
	defer endLookup()
	user, member := i.sender(lookupCtx, r)
	if !member {
		return i.View.refusal("", outsider)
	}
	answer, stored := r.handle(ctx, r.event(cmp.Or(i.Trigger, i.View.ID), user, originOf(i.View.Origin), i.View.submit()))
	switch {
	case !stored:
		return i.View.refusal("", notSaved)
	case answer.Problem != nil:
		return i.View.refusal(answer.Problem.Field, answer.Problem.Text)
	}
	return nil
}

func (r *run) openForm(ctx context.Context, e chat.Event, form *chat.Form) {
	if form == nil {
		return
	}
	view := modal(*form)
	view.PrivateMetadata = string(e.Token)
	_, err := r.api.OpenViewContext(ctx, e.ID, view)
	if err == nil || errorCode(err) == "exchanged_trigger_id" { // an earlier copy of the event opened the form
		return
	}
	r.log.Warn("cannot open a form", "error", r.explain(err))
	r.tell(e, "Slack didn't let me open the form in time. Please try again.")
}

// tell answers an event in place, without the host. It has its own time-out, since the event's context
// may have expired.
func (r *run) tell(e chat.Event, text string) {
	ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
	defer cancel()
	r.logNoticeError(r.respond(ctx, originOf(e.Token).ResponseURL, notice(text)))
}
