package slack

import (
	"slices"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// A message is a DM, live or from history.
type message struct {
	Channel     chat.ChannelID  `json:"channel"`
	TS          chat.MessageID  `json:"ts"`
	User        chat.UserID     `json:"user"`
	Team        string          `json:"user_team,omitempty"`
	BotID       string          `json:"bot_id,omitempty"`
	Subtype     string          `json:"subtype,omitempty"`
	Text        string          `json:"text"`
	Files       []slackapi.File `json:"files,omitempty"`
	Attachments []attachment    `json:"attachments,omitempty"`
}

// An attachment is a forwarded message, or else the preview of a link.
type attachment struct {
	Forwarded bool            `json:"is_share,omitempty"`
	Text      string          `json:"text,omitempty"`
	Files     []slackapi.File `json:"files,omitempty"`
}

func fromHistory(channel chat.ChannelID, h slackapi.Message) message {
	m := message{
		Channel: channel, TS: chat.MessageID(h.Timestamp), User: chat.UserID(h.User), Team: h.Team,
		BotID: h.BotID, Subtype: h.SubType, Text: h.Text, Files: h.Files,
	}
	for _, a := range h.Attachments {
		m.Attachments = append(m.Attachments, attachment{Forwarded: a.IsShare, Text: a.Text, Files: a.Files})
	}
	return m
}

func (m message) eventID() string { return string(m.Channel) + "/" + string(m.TS) }

// content returns what a person typed, followed by what they forwarded.
func (m message) content() chat.Text {
	texts := []string{m.Text}
	files := m.Files
	for _, a := range m.Attachments {
		if a.Forwarded {
			texts = append(texts, a.Text)
			files = slices.Concat(files, a.Files)
		}
	}
	marked := strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")

	// Slack lists a linked Google Doc among the files, though no app can read
	// it. Beside typed words it is only a link. Alone it stays a file, so that
	// the person is told why it cannot be read.
	if strings.TrimSpace(markup.ReplaceAllString(marked, "")) != "" {
		files = slices.DeleteFunc(slices.Clone(files), func(f slackapi.File) bool { return f.IsExternal })
	}
	text, mentioned := unwrap(marked)
	return chat.Text{Message: m.TS, Text: text, Mentions: mentioned, Files: incoming(files)}
}
