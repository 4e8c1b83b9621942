package discord

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	maxContent     = 2000
	maxButtonLabel = 80
	buttonsPerRow  = 5
	filesPerPost   = 10
	maxUpload      = 24 << 20 // leaves room for multipart framing within Discord's 25 MiB a request
	maxAlt         = 1024

	milestoneGreen = 0x2E9E5B
	shortenedMark  = "\n…"
)

// A post is one Discord message. Embeds and components are never left out, so
// that an edit clears them.
type post struct {
	Content         string                 `json:"content"`
	Embeds          []embed                `json:"embeds"`
	Components      []discordgo.ActionsRow `json:"components"`
	Attachments     []attachment           `json:"attachments,omitempty"`
	AllowedMentions noPings                `json:"allowed_mentions"`
	Flags           discordgo.MessageFlags `json:"flags,omitempty"`
	Nonce           string                 `json:"nonce,omitempty"`
	EnforceNonce    bool                   `json:"enforce_nonce,omitempty"`

	key   string // the post's nonce, which is the same in every attempt
	files []chat.Attachment
}

// noPings is the allowed_mentions value with which a post pings nobody.
type noPings struct {
	Parse [0]string `json:"parse"`
}

// newPost makes a post of text, with milestones and their notes under it. The milestones go in an
// embed, which no text can imitate.
func newPost(text, milestones []chat.Block) post {
	p := post{Content: markup(text), Embeds: []embed{}, Components: []discordgo.ActionsRow{}}
	if description := markup(milestones); description != "" {
		p.Embeds = []embed{{description, milestoneGreen}}
	}
	return p
}

func (p post) blank() bool { return p.Content == "" && len(p.Embeds)+len(p.files) == 0 }

// matches reports whether message m has the same text, embeds and number of files as p.
func (p post) matches(m message) bool {
	return p.Content == m.Content && len(p.files) == len(m.Attachments) &&
		slices.EqualFunc(p.Embeds, m.Embeds, func(a, b embed) bool { return a.Description == b.Description })
}

// render turns a message into at least one post. The last has the buttons.
func render(m chat.Message) []post {
	var posts []post
	for rest := m.Blocks; len(rest) > 0; {
		var text, milestones []chat.Block
		text, rest = cutBefore(rest, isMilestone)
		milestones, rest = cutBefore(rest, func(b chat.Block) bool { return !isMilestone(b) && b.Kind != chat.Note })
		texts, boxes := split(text, maxContent), split(milestones, maxContent)
		for _, part := range texts[:len(texts)-1] {
			posts = append(posts, newPost(part, nil))
		}
		posts = append(posts, newPost(texts[len(texts)-1], boxes[0]))
		for _, part := range boxes[1:] {
			posts = append(posts, newPost(nil, part))
		}
	}
	posts = slices.DeleteFunc(posts, post.blank)
	if len(posts) == 0 {
		posts = []post{newPost(nil, nil)}
	}
	posts = attach(posts, m.Files)
	posts[len(posts)-1].finish(m.Buttons)
	return posts
}

// renderOne turns a message into one post, shortened if need be.
func renderOne(m chat.Message) post {
	room := maxContent - utf8.RuneCountInString(shortenedMark)
	texts := split(slices.DeleteFunc(slices.Clone(m.Blocks), isMilestone), room)
	boxes := split(slices.DeleteFunc(slices.Clone(m.Blocks), func(b chat.Block) bool { return !isMilestone(b) }), room)
	p := newPost(texts[0], boxes[0])
	if len(texts) > 1 || len(boxes) > 1 {
		p.Content += shortenedMark
	}
	p.finish(m.Buttons)
	return p
}

func isMilestone(b chat.Block) bool { return b.Kind == chat.Milestone }

func cutBefore(blocks []chat.Block, stop func(chat.Block) bool) (head, rest []chat.Block) {
	if at := slices.IndexFunc(blocks, stop); at >= 0 {
		return blocks[:at], blocks[at:]
	}
	return blocks, nil
}

// split cuts blocks into parts of at most limit characters. It returns at least one part, which may be
// empty.
func split(blocks []chat.Block, limit int) [][]chat.Block {
	parts := layout.Split(blocks, limit, func(part []chat.Block) int { return utf8.RuneCountInString(markup(part)) })
	if len(parts) == 0 {
		return [][]chat.Block{nil}
	}
	return parts
}

// attach adds files to the last post, and adds posts when that is full.
func attach(posts []post, files []chat.Attachment) []post {
	size := 0
	for _, f := range files {
		if n := len(posts[len(posts)-1].files); n == filesPerPost || n > 0 && size+len(f.Data) > maxUpload {
			posts = append(posts, newPost(nil, nil))
			size = 0
		}
		f.Name = layout.Line(f.Name)
		last := &posts[len(posts)-1]
		last.Attachments = append(last.Attachments, attachment{ID: strconv.Itoa(len(last.files)), Filename: f.Name, Description: layout.Clip(f.Alt, maxAlt)})
		last.files = append(last.files, f)
		size += len(f.Data)
	}
	return posts
}

var buttonStyles = map[chat.Tone]discordgo.ButtonStyle{chat.Primary: discordgo.PrimaryButton, chat.Danger: discordgo.DangerButton}

// finish adds the buttons, and makes sure that there is something to show.
func (p *post) finish(buttons []chat.Button) {
	if p.blank() {
		p.Content = "…"
	}
	for row := range slices.Chunk(buttons, buttonsPerRow) {
		var r discordgo.ActionsRow
		for _, b := range row {
			r.Components = append(r.Components, discordgo.Button{
				CustomID: string(b.ID),
				Label:    layout.Clip(cmp.Or(strings.TrimSpace(layout.Line(b.Label)), "…"), maxButtonLabel),
				Style:    cmp.Or(buttonStyles[b.Tone], discordgo.SecondaryButton),
			})
		}
		p.Components = append(p.Components, r)
	}
}
