package console

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// handle carries out one line.
func (a *Adapter) handle(ctx context.Context, line string) error {
	line = strings.TrimSpace(plaintext.Decode([]byte(line)))
	first, rest := cutWord(line)
	first = strings.ToLower(first)
	switch {
	case line == "" && a.attached == nil:
		return nil
	case first == "/"+a.cfg.Command, first == "/"+a.cfg.Command+"-admin":
		return a.act(ctx, chat.Command{Admin: first != "/"+a.cfg.Command, Text: rest, Mentions: a.mentions(rest), Files: a.takeFiles()})
	case isMarked(first, "/"):
		return a.remark("There is no command " + first + ". Try /" + a.cfg.Command + " help.")
	case isMarked(first, ":"):
		return a.runDirective(ctx, first, rest)
	}
	return a.act(ctx, chat.Text{Message: chat.MessageID(rand.Text()), Text: line, Mentions: a.mentions(line), Files: a.takeFiles()})
}

func cutWord(line string) (first, rest string) {
	if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		return line[:i], strings.TrimSpace(line[i:])
	}
	return line, ""
}

// isMarked reports whether a word is the mark and a name, as ":as" is and ":-)" is not.
func isMarked(word, mark string) bool {
	name, ok := strings.CutPrefix(word, mark)
	return ok && len(name) > 1 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" && name[0] != '-'
}

// act hands the bot what the speaker did, and waits for all that follows.
func (a *Adapter) act(ctx context.Context, action chat.Action) error {
	id := rand.Text()
	e := chat.Event{ID: id, Space: space, Channel: a.channel, User: user(a.speaker), Token: chat.Token(id), Action: action}
	if _, said := action.(chat.Text); said {
		e.Channel = ""
		e.Token = ""
	}
	if e.Channel == "" {
		e.Conversation = conversation(a.speaker)
	}
	answer, err := a.host.Handle(ctx, e)
	if err != nil {
		return err
	}
	if err := a.answer(action, answer); err != nil {
		return err
	}
	return a.cfg.Wait(ctx, 0)
}

func user(id chat.UserID) chat.User { return chat.User{ID: id, Name: string(id), Admin: id == admin} }

// conversation returns the id of a person's private conversation: "@" and their id, which no channel
// can have.
func conversation(id chat.UserID) chat.ChannelID { return chat.ChannelID("@" + id) }

// mentions finds each "@name", and the names of those who have spoken.
func (a *Adapter) mentions(text string) []chat.User {
	const most = 20
	var users []chat.User
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		name, marked := strings.CutPrefix(word, "@")
		if id := chat.UserID(name); name != "" && (marked || a.known[id]) && len(users) < most {
			users = append(users, user(id))
		}
	}
	return users
}

func (a *Adapter) takeFiles() []chat.File {
	files := a.attached
	a.attached = nil
	return files
}
