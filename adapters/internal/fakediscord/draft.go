package fakediscord

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

const (
	flagEphemeral = 1 << 6
	flagLoading   = 1 << 7
	maxContent    = 2000
)

// Types of component.
const (
	actionRow  = 1
	button     = 2
	selectMenu = 3
	textInput  = 4
	label      = 18
	fileUpload = 19
)

// A draft is a message as the bot sends it.
type draft struct {
	Content     *string
	Embeds      []embed
	Components  []component
	Attachments []struct{ ID, Filename, Description string }
	Mentions    *struct {
		Parse, Users, Roles []string
	} `json:"allowed_mentions"`
	Flags        int
	Nonce        string
	EnforceNonce bool `json:"enforce_nonce"`

	files []fakechat.File
}

type embed struct {
	Description string `json:"description"`
}

type component struct {
	Type        int         `json:"type"`
	CustomID    string      `json:"custom_id,omitempty"`
	Label       string      `json:"label,omitempty"`
	Description string      `json:"description,omitempty"`
	Style       int         `json:"style,omitempty"`
	Components  []component `json:"components,omitempty"`
	Component   *component  `json:"component,omitempty"`
	Required    *bool       `json:"required,omitempty"`
	Value       string      `json:"value,omitempty"`
	MaxLength   int         `json:"max_length,omitempty"`
	Options     []menuItem  `json:"options,omitempty"`
}

type menuItem struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Default bool   `json:"default"`
}

func length(text string) int { return utf8.RuneCountInString(text) }

func within(text string, least, most int) bool {
	return length(strings.TrimSpace(text)) >= least && length(text) <= most
}

// readDraft returns a message that Discord would take, or else its refusal.
func (s *Server) readDraft(r request, body []byte) (draft, *answer) {
	d := draft{files: r.files}
	if slices.ContainsFunc(d.files, func(f fakechat.File) bool { return len(f.Data) > s.settings.MaxFile }) {
		return d, &tooLarge
	}
	if err := json.Unmarshal(body, &d); err != nil {
		return d, new(malformed("%v", err))
	}
	if err := errors.Join(d.checkText(), d.checkButtons(), d.describeFiles()); err != nil {
		return d, new(malformed("%v", err))
	}
	// Discord accepts these requests, but the bot should never send them.
	if d.Mentions == nil || d.Mentions.Parse == nil || len(d.Mentions.Parse)+len(d.Mentions.Users)+len(d.Mentions.Roles) > 0 {
		s.Violate("a post may ping: its allowed_mentions is not an empty parse")
	}
	for _, text := range d.texts() {
		if harm := harmIn(text); harm != "" {
			s.Violate("a post holds %s: %q", harm, text)
		}
	}
	return d, nil
}

// texts returns the content, and then each embed's description.
func (d draft) texts() []string {
	texts := []string{""}
	if d.Content != nil {
		texts[0] = *d.Content
	}
	for _, e := range d.Embeds {
		texts = append(texts, e.Description)
	}
	return texts
}

func (d draft) checkText() error {
	content, embeds := d.texts()[0], d.texts()[1:]
	switch {
	case length(content) > maxContent:
		return fmt.Errorf("the content has %d characters", length(content))
	case strings.TrimSpace(content) == "" && len(embeds)+len(d.files)+len(d.Components) == 0:
		return errors.New("the message is empty")
	case len(embeds) > 10 || length(strings.Join(embeds, "")) > 6000 || slices.ContainsFunc(embeds, func(e string) bool { return !within(e, 1, 4096) }):
		return errors.New("an embed is empty, or they hold too much")
	case length(d.Nonce) > 25:
		return errors.New("the nonce is too long")
	}
	return nil
}

func (d draft) checkButtons() error {
	ids := map[string]bool{}
	for _, row := range d.Components {
		if len(d.Components) > 5 || row.Type != actionRow || len(row.Components) < 1 || len(row.Components) > 5 {
			return errors.New("want at most 5 rows of 1 to 5 buttons")
		}
		for _, b := range row.Components {
			if b.Type != button || b.Style < 1 || b.Style > 4 || !within(b.Label, 1, 80) || !within(b.CustomID, 1, 100) || ids[b.CustomID] {
				return fmt.Errorf("the button %q has a bad style, label or id, or shares its id", b.Label)
			}
			ids[b.CustomID] = true
		}
	}
	return nil
}

// describeFiles gives each upload the name and description in its attachment.
func (d draft) describeFiles() error {
	if len(d.files) > 10 {
		return errors.New("more than 10 files")
	}
	for _, a := range d.Attachments {
		n, err := strconv.Atoi(a.ID)
		if err != nil || n < 0 || n >= len(d.files) || !within(a.Filename, 1, 1024) || length(a.Description) > 1024 {
			return fmt.Errorf("the attachment %q has no file, a bad name or too long a description", a.ID)
		}
		d.files[n].Name, d.files[n].Alt = a.Filename, a.Description
	}
	return nil
}
