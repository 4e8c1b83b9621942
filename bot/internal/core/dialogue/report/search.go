package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// A SearchInput asks for the attempts at an assignment whose transcripts hold some text, in any case.
type SearchInput struct {
	Assignment    course.ActivityID
	Section, Text string
	Page          int // as in a [GridInput]
}

// Found is one page of a search.
type Found struct {
	Hits           []Hit // by name
	Page, Matching int
}

// A Hit is the first place where an attempt's student wrote the text or, failing that, where the agent did.
type Hit struct {
	Student              course.Person
	Attempt              int
	ByAgent              bool
	Before, Match, After string
}

const (
	longestSearch = 200
	excerptSide   = 120 // characters on each side of a match
)

// Search reads all the transcripts of an assignment, and finds those of people whom the caller covers.
func Search(by course.Staff, in SearchInput) (Found, error) {
	as, err := record.Named(by.Scope, by.FindActivity, in.Assignment)
	if err != nil {
		return Found{}, err
	}
	text := strings.ToValidUTF8(strings.TrimSpace(in.Text), "\uFFFD")
	if text == "" || utf8.RuneCountInString(text) > longestSearch {
		return Found{}, refusal.Invalid("Search for some words, of up to %d characters.", longestSearch).At("text")
	}
	class, _, err := by.ClassIn(in.Section)
	if err != nil {
		return Found{}, err
	}
	people := course.ByID(class)
	var hits []Hit
	for theirs := range record.ByPerson(by.Scope, as.ID) {
		student, covered := people[theirs[0].User]
		if !covered {
			continue
		}
		for _, at := range theirs {
			if l, ok := lineWith(at.Session.Transcript, strings.ToLower(text)); ok {
				hits = append(hits, Hit{Student: student, Attempt: at.Number, ByAgent: l.Speaker != session.Student, Before: l.Text})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return course.ByName(a.Student, b.Student) })
	found := Found{Matching: len(hits)}
	found.Hits, found.Page = pageOf(hits, in.Page)
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(text))
	for i := range found.Hits {
		h := &found.Hits[i]
		h.Before, h.Match, h.After = excerpt(h.Before, pattern)
	}
	return found, nil
}

// lineWith returns the student's first line that holds some text, given in lower case, or else the agent's.
func lineWith(transcript []session.Line, text string) (session.Line, bool) {
	for _, speaker := range []session.Speaker{session.Student, session.Agent} {
		for _, l := range transcript {
			if l.Speaker == speaker && strings.Contains(strings.ToLower(l.Text), text) {
				return l, true
			}
		}
	}
	return session.Line{}, false
}

// excerpt returns a pattern's first match in a text, with what is near it. With no match, it returns the text's start.
func excerpt(text string, pattern *regexp.Regexp) (before, match, after string) {
	after = text
	if at := pattern.FindStringIndex(text); at != nil {
		before, match, after = text[:at[0]], text[at[0]:at[1]], text[at[1]:]
	}
	if letters := []rune(before); len(letters) > excerptSide {
		before = "…" + string(letters[len(letters)-excerptSide:])
	}
	if letters := []rune(after); len(letters) > excerptSide {
		after = string(letters[:excerptSide]) + "…"
	}
	return before, match, after
}
