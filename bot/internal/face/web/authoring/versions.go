package authoring

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var versionsPage = page.Parse(files, "versions.html")

// A difference is one key in two versions, with the sentences marked that the other lacks.
type difference struct {
	Label    phrase.Phrase
	Old, New []page.Piece
}

func compareVersions(r *page.Request) error {
	d, err := template.Show(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	all := template.Versions(r.Teacher(), d.Template)
	var choices []page.Choice
	for _, v := range all {
		label := phrase.New("Version %d", v.Number)
		if v.IsDraft() {
			label = phrase.New("The draft")
		}
		choices = append(choices, page.Choice{Value: strconv.Itoa(v.Number), Label: label})
	}
	chosen := func(field string, otherwise int) int {
		if i := slices.IndexFunc(choices, func(c page.Choice) bool { return c.Value == r.Form(field) }); i >= 0 {
			return i
		}
		return max(0, otherwise)
	}
	from, to := chosen("from", len(all)-2), chosen("to", len(all)-1)
	var differences []difference
	for _, key := range all[from].Differences(all[to]) {
		before, after := textOf(r.Teacher(), all[from], key), textOf(r.Teacher(), all[to], key)
		differences = append(differences, difference{labelOf(key), markNew(before, after), markNew(after, before)})
	}
	return r.Show(versionsPage, struct {
		Back        form.Link
		Choices     []page.Choice
		From, To    page.Choice
		Differences []difference
	}{backToTemplate(r, d.Version), choices, choices[from], choices[to], differences})
}

// textOf returns one key of a version as lines to read.
func textOf(by course.Teacher, v template.Version, key string) string {
	var lines []string
	switch l, isList := lists[key]; {
	case isList:
		lines = l.lines(l.parse(v.Settings()[key]), "")
	case key == "readings":
		for _, reading := range v.Readings {
			lines = append(lines, fmt.Sprintf("%s %s (%.6s)", reading.Name, reading.Pages, cmp.Or(reading.Digest, "…")))
		}
	case key == "examples":
		name := v.Name()
		if v.IsDraft() {
			name = v.Template
		}
		_, examples, _ := template.ListExamples(by, name) // the version has just been found
		for _, x := range examples {
			lines = append(lines, fmt.Sprintf("%s, %s: %v", by.Person(x.Student).Name, x.Assignment, x.Score))
		}
	default:
		return v.Settings()[key]
	}
	return strings.Join(lines, "\n")
}

func (l rows) lines(all []row, indent string) (lines []string) {
	for _, one := range all {
		var cells []string
		for _, f := range l.fields {
			if value := one.values[f.Name]; value != "" && f.Type == form.Check {
				cells = append(cells, f.Name)
			} else if value != "" {
				cells = append(cells, value)
			}
		}
		lines = append(lines, indent+strings.Join(cells, " · "))
		lines = append(lines, lists[l.inner].lines(one.inner, "    ")...)
	}
	return lines
}

var sentence = regexp.MustCompile(`[^.?!\n]*(?:[.?!]+|\n|$)`)

// markNew marks the sentences of text that other lacks.
func markNew(text, other string) (pieces []page.Piece) {
	known := map[string]bool{"": true}
	for _, s := range sentence.FindAllString(other, -1) {
		known[strings.TrimSpace(s)] = true
	}
	for _, s := range sentence.FindAllString(text, -1) {
		pieces = append(pieces, page.Piece{Text: s, Marked: !known[strings.TrimSpace(s)]})
	}
	return pieces
}
