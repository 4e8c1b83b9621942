package command

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// This file answers a slip with a button that does what was probably meant.
// Nothing is done on a guess until that is pressed.

const (
	mostGuesses  = 9
	longestGuess = 500 // bytes of a mistyped line that a button keeps, before any rate limit has applied
)

// unknown refuses a word that starts no command. Rest is what followed it.
func (t Table) unknown(admin bool, word, rest string) error {
	word = phrase.Shorten(word, 40)
	if slices.Contains(t.firstWords(!admin), word) {
		return t.offer(view.Refuse("That one is `%s %s`.", slash(!admin), word), !admin, word, rest)
	}
	r := view.Refuse("There is no command `%s`.", word)
	if near, ok := spell.Nearest(word, t.firstWords(admin)); ok {
		r.Line("Did you mean `%s %s`?", slash(admin), near)
		r = t.offer(r, admin, near, rest)
	}
	return r.Then("All commands", helpLine(admin, ""))
}

// unknownInGroup refuses a group's name that no word of the group follows.
func (t Table) unknownInGroup(admin bool, group, word, rest string) error {
	words := t.group(admin, group)
	r := view.Refuse("`%s %s` needs one more word. %s", slash(admin), group, phrase.Hint(word, words))
	if word != "" {
		r = view.Refuse("There is no command `%s %s`. %s", group, phrase.Shorten(word, 40), phrase.Hint(word, words))
	}
	if near, ok := spell.Nearest(word, words); ok {
		return t.offer(r, admin, group+" "+near, rest)
	}
	return r.Then("Help", helpLine(admin, group))
}

// offer adds a button that runs a command on the rest of a line or, if it
// could not take that, explains it.
func (t Table) offer(r *view.Refusal, admin bool, name, rest string) *view.Refusal {
	if c, ok := t.Get(admin, name); ok && len(rest) <= longestGuess {
		// Parsed here, since a button's own line may have hidden arguments.
		if args, err := c.parse(newScanner(rest), false); err == nil {
			r.Offer(buttonFor(name, rest), chat.Plain, view.Action{Line: c.Line(), Args: args})
			return r
		}
	}
	return r.Then("Help with "+name, helpLine(admin, name))
}

func buttonFor(name, rest string) string {
	return phrase.Shorten(strings.ToUpper(name[:1])+name[1:]+" "+rest, 40)
}

// guessActivity is advice for an Activity argument that names none.
func (c *Call) guessActivity(a Arg) *view.Message {
	ref, m := c.Ref(), new(view.Message)
	if near, ok := c.nearestActivity(string(ref.ID), c.visibleIDs(a.Of, c.seesWithdrawn())); ok {
		meant := strings.TrimSuffix(string(near)+"/"+ref.Part, "/")
		m.Line("Did you mean `%s`?", near).Offer(buttonFor(c.command.Name, meant), chat.Plain, c.Again(a.Name, meant))
	} else if c.Course.IsCommons() {
		m.Line("You are in no course yet. Use a command in your course's channel first.")
	}
	return m.Button("What is open", "list")
}

// visibleIDs lists the activities of a kind that the caller may know of.
func (c *Call) visibleIDs(kind course.Kind, staff bool) []course.ActivityID {
	if staff {
		return c.ActivityIDs(kind, true)
	}
	return append(c.LimitedTo(c.MemberOf(c.caller().Login()), kind), c.ActivityIDs(kind, false)...)
}

// nearestActivity goes by ids, and then by titles, which are what people remember.
func (c *Call) nearestActivity(typed string, ids []course.ActivityID) (course.ActivityID, bool) {
	const shortestTitle = 4
	if near, ok := spell.Nearest(typed, ids); ok || len(typed) < shortestTitle {
		return near, ok
	}
	spaced := strings.NewReplacer("-", " ").Replace
	for _, id := range c.openFirst(ids) {
		if a, _ := c.Activity(id); strings.Contains(spaced(strings.ToLower(a.Title)), spaced(typed)) {
			return id, true
		}
	}
	return "", false
}

// openFirst orders activities by how likely they are to be meant.
func (c *Call) openFirst(ids []course.ActivityID) []course.ActivityID {
	var open, rest []course.ActivityID
	for _, id := range ids {
		if a, _ := c.Activity(id); c.Terms(a, c.Visitor().ID).Open(c.Now) {
			open = append(open, id)
		} else {
			rest = append(rest, id)
		}
	}
	return append(open, rest...)
}

// missing refuses a call that lacks a required argument. If that is all it
// lacks, and the likely values are known, each is a button.
func (c *Call) missing() error {
	lacking := slices.DeleteFunc(slices.Clone(c.command.Args), func(a Arg) bool { return !a.Required || strings.TrimSpace(c.Arg(a.Name)) != "" })
	if len(lacking) == 0 {
		return nil
	}
	a := lacking[0]
	r := view.Refuse("The %s is missing.", a.Name).At(a.Name)
	if c.Filled != nil { // whoever fills in a form has no use for the command's syntax
		return r
	}
	var likely []course.ActivityID
	if a.Type == Activity && a.Of != course.Contest && len(lacking) == 1 { // a contest's id may not be enough, without a challenge
		likely = slices.DeleteFunc(c.openFirst(c.visibleIDs(a.Of, false)), func(id course.ActivityID) bool { return id == course.Practice })
	}
	if len(likely) == 0 {
		return c.command.misused(r)
	}
	which := map[course.Kind]phrase.Phrase{
		course.Assignment: phrase.New("Which assignment?"), course.Contest: phrase.New("Which contest?"), "": phrase.New("Which one?"),
	}
	r = view.Refuse("%s", which[a.Of]).At(a.Name)
	for _, id := range likely[:min(len(likely), mostGuesses)] {
		r.Offer(string(id), chat.Plain, c.Again(a.Name, string(id)))
	}
	return c.command.misused(r)
}
