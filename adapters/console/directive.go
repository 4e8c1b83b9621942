package console

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/spell"
)

var directives = []struct{ usage, does string }{
	{":as NAME", "speaks as someone else; teacher is the administrator"},
	{":in CHANNEL", "moves to a channel, or with @ to your private conversation"},
	{":attach PATH", "sends a file with the next line"},
	{":press LABEL", "presses the newest button of that name"},
	{":fill FIELD TEXT", `fills in a form's field; \n starts a new line`},
	{":wait 20m", "moves the clock on"},
	{":quit", "stops"},
}

func (a *Adapter) help() error {
	blocks := []chat.Block{text(chat.Paragraph, "Type /"+a.cfg.Command+" help for the commands, a message for the bot, or one of these:")}
	for _, d := range directives {
		blocks = append(blocks, chat.Block{Kind: chat.Item, Spans: []chat.Span{{Text: "• "}, {Text: d.usage, Style: chat.Code}, {Text: " " + d.does}}})
	}
	return a.show(a.speaker, "", chat.Message{Blocks: blocks})
}

// runDirective carries out a directive, such as ":as ana".
func (a *Adapter) runDirective(ctx context.Context, name, arg string) error {
	do := map[string]func(context.Context, string) error{
		":as": a.switchSpeaker, ":in": a.move, ":attach": a.attach, ":press": a.press, ":fill": a.fill, ":wait": a.wait,
	}[name]
	switch {
	case name == ":quit":
		return io.EOF
	case do == nil, arg == "":
		return a.help()
	}
	return do(ctx, arg)
}

// slug makes one word of a name.
func slug(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.TrimLeft(name, "@#"))), "-")
}

func (a *Adapter) switchSpeaker(_ context.Context, name string) error {
	if slug(name) == "" {
		return a.remark("Say who is to speak, as in :as ana.")
	}
	a.speaker = chat.UserID(slug(name))
	a.known[a.speaker] = true
	return nil
}

func (a *Adapter) move(_ context.Context, channel string) error {
	a.channel = chat.ChannelID(slug(channel))
	if strings.HasPrefix(channel, "@") {
		a.channel = ""
	}
	return nil
}

// An offer is a button that was shown.
type offer struct {
	chat.Button
	to chat.UserID // empty for a button shown in a channel
}

func (a *Adapter) press(ctx context.Context, label string) error {
	label = strings.Trim(label, "[] ")
	if form := a.forms[a.speaker]; form != nil && strings.EqualFold(label, sendLabel) {
		return a.act(ctx, chat.Submit{Form: form.ID, Values: form.values, Files: a.takeFiles()})
	}
	a.mu.Lock()
	shown := slices.Clone(a.buttons)
	a.mu.Unlock()
	var labels []string
	for _, b := range slices.Backward(shown) {
		if b.to != "" && b.to != a.speaker {
			continue
		}
		if strings.EqualFold(b.Label, label) {
			return a.act(ctx, chat.Press{Button: b.ID})
		}
		labels = append(labels, b.Label)
	}
	problem := string(a.speaker) + " has been shown no button " + strconv.Quote(label) + "."
	if near, ok := spell.Nearest(label, labels); ok {
		problem += " Did you mean " + strconv.Quote(near) + "?"
	}
	return a.remark(problem)
}

func (a *Adapter) wait(ctx context.Context, span string) error {
	d, err := parseSpan(span)
	if err != nil || d < 0 {
		return a.remark("Say how long to wait, as in :wait 20m, :wait 1h30m or :wait 2d.")
	}
	if err := a.cfg.Wait(ctx, d); err != nil {
		return a.remark(err.Error())
	}
	return nil
}

// parseSpan is time.ParseDuration, with days of 24 hours and "1h30".
func parseSpan(span string) (time.Duration, error) {
	span = strings.NewReplacer(" ", "", "days", "d", "day", "d", "hours", "h", "hour", "h", "minutes", "m", "min", "m").Replace(strings.ToLower(span))
	if strings.Contains(span, "h") && strings.TrimRight(span, "0123456789") != span {
		span += "m"
	}
	days, rest, ok := strings.Cut(span, "d")
	if !ok {
		return time.ParseDuration(span)
	}
	hours, err := time.ParseDuration(days + "h")
	if err != nil || rest == "" {
		return 24 * hours, err
	}
	d, err := time.ParseDuration(rest)
	return 24*hours + d, err
}
