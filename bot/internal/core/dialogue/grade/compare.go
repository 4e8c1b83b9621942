package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/transcripts"
)

// mostRows is how many of a comparison's rows go in the message. Its file has all.
const mostRows = 12

// A pair is an attempt's grade beside the one proposed.
type pair struct {
	proposal
	person     course.Person
	old        transcripts.Grade
	hadGrade   bool
	overridden bool
}

// distance orders pairs by how far the score would move. A first score moves furthest.
func (p pair) distance() int {
	if !p.hadGrade {
		return 101
	}
	return max(p.Grade.Score-p.old.Score, p.old.Score-p.Grade.Score)
}

func (r regrading) action(decision string) view.Action {
	args := chat.Args{"assignment": string(r.Assignment), decision: strconv.FormatInt(r.ID, 10)}
	if r.Only != "" {
		args["user"] = "@" + string(r.Only)
	}
	return view.Action{Line: "admin regrade", Args: args}
}

// show sends old and new grades side by side to whoever asked.
func (r regrading) show(s *course.Scope) {
	var graded, failed []pair
	for _, p := range proposals.All(s.Tx, r.key(s)) {
		at, _ := record.Get(s, p.Ref)
		p.Grades = new(len(at.Grades))
		proposals.Put(s.Tx, r.key(s).Int(p.Ref.ID), p)
		one := pair{proposal: p, person: s.Person(at.User), overridden: len(at.Overrides) > 0}
		if one.old, one.hadGrade = at.Grade(); p.Failure == "" {
			graded = append(graded, one)
		} else {
			failed = append(failed, one)
		}
	}
	slices.SortStableFunc(graded, func(a, b pair) int { return cmp.Or(b.distance()-a.distance(), course.ByName(a.person, b.person)) })
	m := view.Title("Regrade of %s", record.Find(s, r.Assignment).Title).Append(sideBySide(graded))
	if len(failed) > 0 {
		m.Line("Could not be graded, and will stay as it is: %s. For %s, %s", view.Count(len(failed), "session", "sessions"), failed[0].person.Name, failed[0].Failure)
	}
	if len(graded) == 0 {
		r.delete(s)
		m.Button("Review", "admin review "+string(r.Assignment))
	} else {
		m.Line("Nothing has changed yet.").File(string(r.Assignment)+"-regrade.csv", comparison(append(graded, failed...)))
		m.Offer("Apply", chat.Primary, r.action("apply")).Offer("Discard", chat.Plain, r.action("discard"))
	}
	s.Send(outbox.Letter{To: r.ReplyTo, Message: m, Confidential: true})
}

func sideBySide(pairs []pair) *view.Message {
	var (
		rows                      [][]string
		up, down, flipped, staffs int
	)
	for _, p := range pairs {
		name, old := fmt.Sprintf("%s (%d)", p.person.Name, p.Ref.Number), "none"
		if p.hadGrade {
			old = strconv.Itoa(p.old.Score)
		}
		switch {
		case p.overridden:
			name = "* " + name
			staffs++
		case !p.hadGrade:
		case p.Grade.Score > p.old.Score:
			up++
		case p.Grade.Score < p.old.Score:
			down++
		}
		if p.hadGrade && !p.overridden && p.old.Passed != p.Grade.Passed {
			flipped++
		}
		rows = append(rows, []string{name, old, strconv.Itoa(p.Grade.Score)})
	}
	m := new(view.Message).Table([]string{"Student (attempt)", "Old>", "New>"}, rows[:min(len(rows), mostRows)])
	switch {
	case len(pairs) == 1:
		m.Line("The new feedback:").Quote(pairs[0].Grade.Feedback)
	case len(pairs) > 1:
		m.Line("Of %d, %d would go up and %d down, and %d between pass and fail. The file has every one, with its feedback.", len(pairs), up, down, flipped)
	}
	if staffs > 0 {
		m.Note("%s Has a score from staff, which goes on standing.", "*")
	}
	return m
}

func comparison(pairs []pair) []byte {
	cells := func(g transcripts.Grade, there bool) []string {
		if !there {
			return []string{"", "", ""}
		}
		return []string{strconv.Itoa(g.Score), strconv.FormatBool(g.Passed), g.Feedback}
	}
	var rows [][]string
	for _, p := range pairs {
		rest := []string{strconv.Itoa(p.Ref.Number), strconv.FormatBool(p.overridden), p.Failure}
		rows = append(rows, slices.Concat(p.person.Cells(), rest, cells(p.old, p.hadGrade), cells(p.Grade, p.Failure == "")))
	}
	return view.CSV(append(course.PersonColumns(), "attempt", "overridden", "failure", "old_score", "old_passed", "old_feedback", "new_score", "new_passed", "new_feedback"), rows)
}

// decide applies or discards a regrading.
func decide(c *command.Call) error {
	as, r, err := subject(c)
	if err != nil {
		return err
	}
	review := "admin review " + string(as.ID)
	r, ok := regradings.Get(c.Tx, r.key(c.Scope))
	if !ok || strconv.FormatInt(r.ID, 10) != c.Arg("apply")+c.Arg("discard") {
		return view.Refuse("That regrade has been applied, discarded or replaced by a later one.").Then("Review", review)
	}
	proposed := slices.DeleteFunc(proposals.All(c.Tx, r.key(c.Scope)), func(p proposal) bool {
		at, _ := record.Get(c.Scope, p.Ref)
		return p.Failure != "" || !at.HandedIn() // a message that was sent in time may have reopened it
	})
	r.delete(c.Scope)
	if c.Has("discard") {
		return c.Reply(view.Say("The regrade is discarded, and no grade has changed.").Button("Review", review))
	}
	var (
		changed  int
		outdated []string
	)
	for _, p := range proposed {
		at, _ := record.Get(c.Scope, p.Ref)
		if p.outdated(at) {
			outdated = append(outdated, c.Person(at.User).Name)
			continue
		}
		before, had := at.Mark()
		p.Grade.At = c.Now
		at.Grades, at.Trouble = append(at.Grades, p.Grade), record.Trouble{}
		after, _ := at.Mark()
		moved, preface := !had || after != before, view.Say("Staff have had your work graded again.")
		// A whole class's regrade answers nobody's appeal.
		switch _, appealed := at.Appeal(); {
		case r.Only != "" && (moved || appealed && len(at.Overrides) == 0):
			answer(c, as, at, preface)
		case moved:
			Announce(c.Scope, as, at, preface, true)
		default:
			at.Save(c.Scope)
		}
		if moved {
			changed++
		}
	}
	m := view.Say("Applied %s, which changed %s. Earlier grades stay on record.", view.Count(len(proposed)-len(outdated), "new grade", "new grades"), view.Count(changed, "result", "results"))
	if len(outdated) > 0 {
		m.Line("Left as they are, since they were graded again after this comparison: %s.", view.Shorten(strings.Join(outdated, ", "), 500))
	}
	m.Append(report.OtherCriteria(c.Scope, as))
	return c.Reply(m.Note("Students whose results changed are told, once their grades are released.").Button("Review", review).Button("Export", "admin export "+string(as.ID)))
}
