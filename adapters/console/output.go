package console

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
)

// Send prints a delivery. An edit is printed again in full.
func (a *Adapter) Send(_ context.Context, d chat.Delivery) (chat.Sent, error) {
	sent := chat.Sent{Channel: d.To.Channel, Message: cmp.Or(d.Replace, chat.MessageID(d.Key))}
	var to chat.UserID
	if owner, private := strings.CutPrefix(string(d.To.Channel), "@"); private {
		to = chat.UserID(owner)
	} else if d.To.Token != "" || d.To.Channel == "" || d.Open != "" {
		to = d.To.User
		sent.Channel = conversation(d.To.User)
	}
	if d.Replace != "" {
		d.Message.Blocks = append(slices.Clone(d.Message.Blocks), text(chat.Note, "(edited)"))
	}
	return sent, a.show(to, d.To.Channel, d.Message)
}

// An output is a message as the console prints it.
type output struct {
	To      string   `json:"to"`
	Text    string   `json:"text"`
	Buttons []string `json:"buttons"`
	Files   []string `json:"files"`
}

// show prints a message for a person or, if there is none, a channel.
func (a *Adapter) show(to chat.UserID, channel chat.ChannelID, m chat.Message) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	out := output{To: "@" + string(to), Buttons: []string{}, Files: []string{}}
	if to == "" {
		out.To = "#" + string(channel)
	}
	for _, b := range m.Buttons {
		out.Buttons = append(out.Buttons, b.Label)
		a.buttons = append(a.buttons, offer{b, to})
	}
	blocks := slices.Clone(m.Blocks)
	for _, f := range m.Files {
		if path, err := a.save(f); err == nil {
			out.Files = append(out.Files, path)
		} else {
			blocks = append(blocks, text(chat.Note, f.Name+" could not be saved: "+err.Error()))
		}
	}
	if a.cfg.JSON {
		out.Text = strings.Join(page{}.lines(blocks), "\n")
		encoder := json.NewEncoder(a.cfg.Out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(out)
	}
	return a.print(out, blocks)
}

func (a *Adapter) print(out output, blocks []chat.Block) error {
	p := page{width: widthFor(a.cfg.Out), styled: a.cfg.Terminal}
	for _, path := range out.Files {
		blocks = append(blocks, text(chat.Listing, "file: "+path))
	}
	lines := append(p.lines(blocks), p.buttons(out.Buttons)...)
	_, err := fmt.Fprintf(a.cfg.Out, "%s\n  %s\n\n", p.style(cyan, "agon → "+clean(out.To)), strings.Join(lines, "\n  "))
	return err
}

// remark shows the speaker a message from the console itself, not from the bot.
func (a *Adapter) remark(words string) error {
	return a.show(a.speaker, "", chat.Message{Blocks: []chat.Block{text(chat.Paragraph, words)}})
}

func text(kind chat.BlockKind, words string) chat.Block {
	return chat.Block{Kind: kind, Spans: []chat.Span{{Text: words}}}
}

func (a *Adapter) promptText() string {
	where := "in private"
	if a.channel != "" {
		where = "#" + string(a.channel)
	}
	return page{styled: a.cfg.Terminal}.style(green, fmt.Sprintf("%s %s> ", a.speaker, where))
}

func (a *Adapter) prompt() {
	if a.cfg.Terminal {
		a.write(a.promptText())
	}
}

// echo shows a line of the script. It skips ":as" lines, since the next prompt shows the speaker.
func (a *Adapter) echo(line string) {
	if line != "" && !strings.HasPrefix(line, ":as ") {
		a.write(a.promptText() + line + "\n")
	}
}

func (a *Adapter) write(words string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.cfg.JSON {
		fmt.Fprint(a.cfg.Out, words)
	}
}
