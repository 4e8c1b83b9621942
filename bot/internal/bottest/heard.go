package bottest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/chat"
)

// A Post is one message from the bot, or one edit.
type Post struct {
	To       string // who alone sees it, or ""
	In       string // the shared channel, or ""
	Text     string
	Buttons  []chat.Button
	Files    []chat.Attachment
	Delivery chat.Delivery
}

// Heard is all that the bot said, to anyone, in one step.
type Heard struct {
	Posts  []Post
	Answer chat.Answer

	t testing.TB
}

// To keeps what one person was told in private.
func (h Heard) To(name string) Heard { return h.only(func(p Post) bool { return p.To == name }) }

// In keeps what was posted in a channel.
func (h Heard) In(channel string) Heard { return h.only(func(p Post) bool { return p.In == channel }) }

func (h Heard) only(match func(Post) bool) Heard {
	h.Posts = slices.DeleteFunc(slices.Clone(h.Posts), func(p Post) bool { return !match(p) })
	return h
}

// String returns the posts' text, with buttons as [Label] and files as <name: alt text>.
func (h Heard) String() string {
	var b strings.Builder
	for _, p := range h.Posts {
		b.WriteString(p.Text)
		for _, button := range p.Buttons {
			fmt.Fprintf(&b, "[%s]", button.Label)
		}
		for _, f := range p.Files {
			fmt.Fprintf(&b, "<%s>", strings.TrimSuffix(f.Name+": "+f.Alt, ": "))
		}
		b.WriteString("\n")
	}
	return b.String()
}

// Says fails the test unless String has each of the texts.
func (h Heard) Says(texts ...string) Heard {
	h.t.Helper()
	for _, text := range texts {
		if !strings.Contains(h.String(), text) {
			h.t.Fatalf("want %q, but the bot said:\n%s", text, h)
		}
	}
	return h.Lacks("%!") // a format that does not fit its values
}

// Lacks fails the test if String has any of the texts.
func (h Heard) Lacks(texts ...string) Heard {
	h.t.Helper()
	for _, text := range texts {
		if strings.Contains(h.String(), text) {
			h.t.Fatalf("want no %q, but the bot said:\n%s", text, h)
		}
	}
	return h
}

// Silent fails the test if anything was said.
func (h Heard) Silent() {
	h.t.Helper()
	if len(h.Posts) > 0 {
		h.t.Fatalf("want silence, but the bot said:\n%s", h)
	}
}

var codePattern = regexp.MustCompile(`[A-Z2-7]{5}-[A-Z2-7]{5}`)

// Code returns the first code, such as one that joins logins or a team, or fails the test.
func (h Heard) Code() string {
	h.t.Helper()
	code := codePattern.FindString(h.String())
	if code == "" {
		h.t.Fatalf("want a code, but the bot said:\n%s", h)
	}
	return code
}

// File returns the first file whose name ends so, or fails the test.
func (h Heard) File(suffix string) []byte {
	h.t.Helper()
	for _, p := range h.Posts {
		for _, f := range p.Files {
			if strings.HasSuffix(f.Name, suffix) {
				return f.Data
			}
		}
	}
	h.t.Fatalf("want a file *%s, but the bot said:\n%s", suffix, h)
	return nil
}
