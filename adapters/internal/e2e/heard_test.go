package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// heard is some of what a site shows from one moment on. Its assertions that
// something is there wait for it, since a platform may show a file or a form's
// error a little after the bot has come to rest.
type heard struct {
	site *site
	from int
	keep func(fakechat.Post) bool
}

func (s *site) ever() heard { return heard{site: s, keep: func(fakechat.Post) bool { return true }} }

func (s *site) fromNow() heard {
	h := s.ever()
	h.from = len(s.chat.Posts())
	return h
}

// to is what only that person sees.
func (h heard) to(p person) heard {
	h.keep = func(post fakechat.Post) bool { return post.To == p.name }
	return h
}

// in is what everyone in a channel sees.
func (h heard) in(channel fakechat.Channel) heard {
	h.keep = func(post fakechat.Post) bool { return post.To == "" && post.In == channel }
	return h
}

func (h heard) posts() []fakechat.Post {
	return slices.DeleteFunc(h.site.chat.Posts()[h.from:], func(p fakechat.Post) bool { return !h.keep(p) })
}

func (h heard) text() string {
	var texts []string
	for _, p := range h.posts() {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "\n")
}

// find returns the first post that matches, and its index at the site.
func (h heard) find(what string, match func(fakechat.Post) bool) (fakechat.Post, int) {
	h.site.t.Helper()
	p, index, err := h.site.chat.Await(h.site.context(), h.from, func(p fakechat.Post) bool { return h.keep(p) && match(p) })
	if err != nil {
		h.site.t.Fatalf("no post has %s, among:\n%s", what, describe(h.posts()))
	}
	return p, index
}

// post returns the first post that holds text.
func (h heard) post(text string) (fakechat.Post, int) {
	h.site.t.Helper()
	return h.find(fmt.Sprintf("%q", text), func(p fakechat.Post) bool { return strings.Contains(p.Text, text) })
}

func (h heard) says(texts ...string) heard {
	h.site.t.Helper()
	for _, text := range texts {
		h.post(text)
	}
	return h
}

func (h heard) saysOnce(text string) heard {
	h.site.t.Helper()
	if n := strings.Count(h.says(text).text(), text); n != 1 {
		h.site.t.Errorf("%q is said %d times in:\n%s", text, n, describe(h.posts()))
	}
	return h
}

func (h heard) lacks(texts ...string) heard {
	h.site.t.Helper()
	for _, text := range texts {
		if strings.Contains(h.text(), text) {
			h.site.t.Errorf("%q should not be in:\n%s", text, describe(h.posts()))
		}
	}
	return h
}

func (h heard) isSilent() {
	h.site.t.Helper()
	if posts := h.posts(); len(posts) > 0 {
		h.site.t.Errorf("nothing should be shown, but there is:\n%s", describe(posts))
	}
}

func (h heard) offers(label string) heard {
	h.site.t.Helper()
	h.find("the button "+label, func(p fakechat.Post) bool { return slices.Contains(p.Buttons, label) })
	return h
}

// file returns the first file whose name ends so.
func (h heard) file(suffix string) fakechat.File {
	h.site.t.Helper()
	return h.fileLike(regexp.MustCompile(regexp.QuoteMeta(suffix) + "$"))
}

func (h heard) fileLike(name *regexp.Regexp) fakechat.File {
	h.site.t.Helper()
	named := func(f fakechat.File) bool { return name.MatchString(f.Name) }
	p, _ := h.find("a file like "+name.String(), func(p fakechat.Post) bool { return slices.ContainsFunc(p.Files, named) })
	return p.Files[slices.IndexFunc(p.Files, named)]
}

// export has the teacher export a table, and reads it by the names of its columns.
// It goes by the file's name, since on Slack an earlier command's file may yet arrive.
func (s *site) export(id string) []fields {
	s.t.Helper()
	name := regexp.MustCompile(strings.ReplaceAll(id, "/", "-") + `(-\d+)?\.csv$`) // the console numbers a second copy
	f := s.teacher().do("admin export " + id).fileLike(name)
	lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(f.Data, []byte("\ufeff")))).ReadAll()
	s.must(err)
	var rows []fields
	for _, line := range lines[1:] {
		row := fields{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func describe(posts []fakechat.Post) string {
	var b strings.Builder
	for _, p := range posts {
		fmt.Fprintf(&b, "→ @%s #%s: %.900s %q", p.To, p.In, strings.ReplaceAll(p.Text, "\n", "\n    "), p.Buttons)
		for _, f := range p.Files {
			fmt.Fprintf(&b, " (%s, %d bytes)", f.Name, len(f.Data))
		}
		b.WriteByte('\n')
	}
	return b.String()
}
