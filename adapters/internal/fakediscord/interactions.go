package fakediscord

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// Types of interaction.
const (
	commandInteraction      = 2
	pressInteraction        = 3
	autocompleteInteraction = 4
	submitInteraction       = 5
)

// Types of callback.
const (
	withMessage  = 4
	deferMessage = 5
	deferUpdate  = 6
	withChoices  = 8
	withModal    = 9
)

const (
	ackDeadline = 3 * time.Second // by the real clock, since it measures the bot's speed
	tokenLife   = 15 * time.Minute
)

var errNoResponse = errors.New("the application did not respond")

type interaction struct {
	kind    int
	who     *person
	channel *channel
	source  *message // the message whose button began the interaction

	id           uint64
	at           time.Time
	deadline     time.Time
	expired      bool
	acknowledged chan struct{}
	answered     bool
	original     *message
	choices      []choice
}

// begin sends an interaction to the bot.
func (s *Server) begin(i *interaction, data object) (*interaction, error) {
	if !s.connected() || s.settings.Endpoint != "" {
		return nil, errNoResponse
	}
	i.id = s.newID()
	i.at = s.now()
	i.deadline = time.Now().Add(ackDeadline)
	i.acknowledged = make(chan struct{})
	i.expired = s.armed.Take(fakechat.ExpireTokens)
	token := "interaction-" + rand.Text()
	s.interactions[token] = i
	event := object{
		"id": decimal(i.id), "application_id": ApplicationID, "type": i.kind, "token": token, "version": 1,
		"channel_id": i.channel.id, "channel": i.channel.object(), "data": data,
	}
	if i.channel.kind == dmChannel {
		event["user"] = i.who.user()
	} else {
		member := i.who.permitted()
		member["user"] = i.who.user()
		event["guild_id"] = i.channel.guild
		event["member"] = member
	}
	if i.source != nil {
		event["message"] = s.object(i.source, true)
	}
	s.broadcast("INTERACTION_CREATE", true, func(int) object { return event })
	return i, nil
}

// interact starts an interaction under the lock, and waits for its acknowledgement.
func (s *Server) interact(ctx context.Context, start func() (*interaction, error)) (*interaction, error) {
	s.mu.Lock()
	i, err := start()
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case <-i.acknowledged:
	case <-time.After(time.Until(i.deadline)):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !i.answered {
		return nil, errNoResponse
	}
	return i, nil
}

func (s *Server) callback(r request) answer {
	var body struct {
		Type int
		Data json.RawMessage
	}
	i := s.interactions[r.PathValue("interaction_token")]
	switch err := r.decode(&body); {
	case err != nil:
		return malformed("%v", err)
	case i != nil && i.answered:
		return refuse(http.StatusBadRequest, 40060, "Interaction has already been acknowledged.")
	case i == nil || decimal(i.id) != r.PathValue("interaction_id") || time.Now().After(i.deadline):
		return refuse(http.StatusNotFound, 10062, "Unknown interaction")
	}
	if body.Data == nil {
		body.Data = json.RawMessage("{}")
	}
	a := s.respond(r, i, body.Type, body.Data)
	if a.status == http.StatusNoContent {
		i.answered = true
		close(i.acknowledged)
	}
	return a
}

func (s *Server) respond(r request, i *interaction, kind int, data json.RawMessage) answer {
	var fields struct {
		Flags   int
		Choices []choice
	}
	switch err := json.Unmarshal(data, &fields); {
	case err != nil:
		return malformed("%v", err)
	case (kind == withChoices) != (i.kind == autocompleteInteraction):
		return malformed("choices answer an autocomplete, and nothing else does")
	case kind == withChoices:
		if err := checkChoices(fields.Choices); err != nil {
			return malformed("%v", err)
		}
		i.choices = fields.Choices
	case kind == withModal && i.kind != submitInteraction:
		return s.openModal(i, data)
	case kind == deferUpdate && i.source != nil:
		i.original = i.source
	case kind == deferMessage:
		i.original = s.newReply(i, fields.Flags|flagLoading)
	case kind == withMessage:
		d, refusal := s.readDraft(r, data)
		if refusal != nil {
			return *refusal
		}
		i.original = s.newReply(i, d.Flags)
		s.write(i.original, d)
	default:
		return malformed("a callback of type %d cannot answer an interaction of type %d", kind, i.kind)
	}
	return noContent
}

func (s *Server) newReply(i *interaction, flags int) *message {
	m := s.newMessage(i.channel)
	m.flags = flags
	if flags&flagEphemeral != 0 {
		m.seenBy = i.who
	} else {
		s.publish(m)
	}
	return m
}

func (s *Server) withToken(handle func(request, *interaction) answer) func(request) answer {
	return func(r request) answer {
		switch i := s.interactions[r.PathValue("webhook_token")]; {
		case i == nil || !i.answered || r.PathValue("webhook_id") != ApplicationID:
			return refuse(http.StatusNotFound, 10015, "Unknown Webhook")
		case i.expired || i.id <= s.expiredUpTo || s.now().Sub(i.at) > tokenLife:
			return refuse(http.StatusUnauthorized, 50027, "Invalid Webhook Token")
		case s.channels[i.channel.id] == nil:
			return refuse(http.StatusNotFound, 10003, "Unknown Channel")
		default:
			return handle(r, i)
		}
	}
}

func (s *Server) withOriginal(handle func(request, *message) answer) func(request) answer {
	return s.withToken(func(r request, i *interaction) answer {
		if i.original == nil || i.original.deleted {
			return unknownMessage
		}
		return handle(r, i.original)
	})
}

// followUp serves a follow-up message. If a placeholder still shows, the message replaces it, whatever
// the message's flags say.
func (s *Server) followUp(r request, i *interaction) answer {
	d, refusal := s.readDraft(r, r.body)
	if refusal != nil {
		return *refusal
	}
	m := i.original
	if m == nil || m.deleted || m.flags&flagLoading == 0 {
		m = s.newReply(i, d.Flags)
	}
	s.write(m, d)
	return ok(s.object(m, true))
}
