package contests

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/learning"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/lesson"
)

const (
	lessonArg  = "lesson"
	allLessons = "all"
)

func learnCommand() *command.Command {
	return &command.Command{
		Name: "learn", Who: command.Member, Help: "Short lessons in the contests' game, from nothing", Work: learn,
		Args: []command.Arg{
			{Name: lessonArg, Help: "Its number, or all; default your next"},
			{Name: programArg, Type: command.Text, Help: "Your answer, as rules"},
			{Name: "hint", Type: command.Hidden},
		},
		Topics: map[string]func() *view.Message{"language": languageHelp},
	}
}

func learn(ctx context.Context, c *command.Call) error {
	var progress learning.Progress
	err := c.View(ctx, func() error {
		progress = learning.ProgressOf(c.Participant())
		return nil
	})
	if err != nil {
		return err
	}
	named := c.Arg(lessonArg)
	l, someLeft := progress.Next()
	if named == "" && !someLeft || strings.EqualFold(named, allLessons) {
		return c.Reply(lessonList(progress))
	}
	if named != "" {
		if l, err = learning.Find(named); err != nil {
			return view.Advise(err, nil, view.Also("An answer goes after the number, as in `/challenge learn 1 wait`.").
				Primary("Your next lesson", "learn").Button("All lessons", "learn all"))
		}
	}
	switch {
	case c.Arg(programArg) != "":
		return playLesson(ctx, c, l)
	case c.Has("hint"):
		return c.Reply(offerChoices(view.Title("Hint").Markdown(l.Hint), l, ""))
	}
	return showLesson(c, l)
}

func lessonLine(l learning.Lesson) string { return "learn " + l.ID }

func showLesson(c *command.Call, l learning.Lesson) error {
	worlds, err := l.Picture()
	if err != nil {
		return err
	}
	m := view.Title("Lesson %d of %d · %s", l.Number, len(lesson.All()), l.Title).Markdown(l.Teaches)
	m.Line("*Your task.* %s", l.Task)
	if l.WithBlank != "" {
		m.Listing(l.WithBlank).Line("What goes in the blank? Press a button to try it. A wrong answer costs nothing.")
	} else {
		m.Listing(l.Starter()).Line("That is the program of the first button. Press any button to try its program.")
	}
	offerChoices(m, l, "").Button("Hint", lessonLine(l)+" hint=yes").Button("All lessons", "learn all")
	return c.Reply(m.Picture(worlds.Name, worlds.Data, worlds.Alt))
}

// offerChoices adds a button for each of a lesson's programs but the one just tried, and one to write any program.
func offerChoices(m *view.Message, l learning.Lesson, tried string) *view.Message {
	for _, choice := range l.Choices {
		if strings.TrimSpace(choice.Program) != strings.TrimSpace(tried) {
			m.Offer(choice.Label, chat.Plain, view.Action{Line: lessonLine(l), Args: chat.Args{programArg: choice.Program}})
		}
	}
	edit, fits := editor(lessonLine(l), tried)
	if !fits {
		edit, _ = editor(lessonLine(l), l.Starter())
	}
	return m.Offer("Write my own", chat.Plain, edit)
}

func playLesson(ctx context.Context, c *command.Call, l learning.Lesson) error {
	program := c.Arg(programArg)
	for _, choice := range l.Choices { // someone who types what goes in the blank means the whole program
		if strings.EqualFold(strings.TrimSpace(program), choice.Label) {
			program = choice.Program
		}
	}
	attempt, err := l.Play([]byte(program))
	if mistake, ok := withExcerpt(err); ok {
		if c.Filled == nil { // a form offers itself again
			offerChoices(mistake.Message, l, program)
		}
		mistake.Button("The language", "help language")
		return mistake
	}
	if err != nil {
		return err
	}
	film := attempt.Example.Animation()
	return c.Update(ctx, func() error {
		progress := learning.Record(c.Participant(), attempt)
		m := new(view.Message).Listing(program).Line("*%s*", attempt.Verdict)
		if attempt.Passed == attempt.Example.Passed { // beating par does not take every world
			m.Line("%s", attempt.Example.Explanation).Picture(film.Name, film.Data, film.Alt)
		}
		if !attempt.Passed {
			return c.Reply(offerChoices(m, l, program).Button("Hint", lessonLine(l)+" hint=yes"))
		}
		m.Milestone("Lesson %d: %s", l.Number, l.Title)
		return c.Reply(offerNextLesson(m, l, progress))
	})
}

// offerNextLesson offers the lesson after one that was passed and, where that changes family, the challenge that it led to.
func offerNextLesson(m *view.Message, l learning.Lesson, progress learning.Progress) *view.Message {
	later := lesson.All()[l.Number:]
	if len(later) > 0 {
		m.Primary("Next lesson", "learn "+later[0].ID)
	} else if _, someLeft := progress.Next(); someLeft {
		m.Primary("Next lesson", "learn")
	} else {
		m.Line("You have passed every lesson.")
	}
	if len(later) == 0 || later[0].Challenge != l.Challenge {
		m.Line("You are ready for challenge %d, which is always open for practice.", l.Challenge)
		m.Button(challengeLabel(l.Challenge), line("show", contest.Target{Contest: course.Practice, Challenge: l.Challenge}))
	}
	return m
}

func lessonList(progress learning.Progress) *view.Message {
	var rows [][]string
	for i, l := range lesson.All() {
		mark := ""
		if progress.Has(l) {
			mark = "passed"
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), l.Title, mark})
	}
	m := view.Title("Lessons").Table([]string{"#>", "Lesson", ""}, rows)
	m.Line("`/challenge learn 3` opens lesson 3. You can take them in any order, and again.")
	if next, ok := progress.Next(); ok {
		return m.Primary(fmt.Sprint("Lesson ", next.Number), lessonLine(next))
	}
	return m.Line("You have passed every lesson.").Primary("What is open", "list")
}

func languageHelp() *view.Message {
	m := view.Title("The language")
	m.Line("A program is a list of rules, one to a line. On each tick the courier follows the first rule whose conditions are all true.")
	m.Listing("if at_beacon and carrying: drop\nif at_source and not carrying: pickup\nif blocked forward: turn left\nelse: move forward")
	m.Heading("Conditions")
	m.Item("`carrying`: it holds a spark")
	m.Item("`at_source`, `at_beacon`: it stands there. `at_receiver` is another name for `at_beacon`")
	m.Item("`blocked forward`: it cannot step that way. Also `left`, `right` and `back`, which are the courier's own")
	m.Item("`not` before any of those: the opposite")
	m.Item("`heading east`: it faces that way. Also `north`, `south` and `west`")
	m.Item("`m0 = 1`: a memory slot, `m0` to `m3`, holds that number, 0 to 255")
	m.Heading("Actions")
	m.Item("`move left`: faces that way and takes a step; `turn left` only faces it")
	m.Item("`pickup`, `drop`: takes a spark, or delivers it")
	m.Item("`wait`; `write m0 = 1`: does nothing; sets a slot")
	m.Line("A rule may end with `, remember m0 = 1`. A program has at most 32 rules, with 8 conditions each. `;` also separates rules, and `#` starts a comment.")
	m.Heading("Two cells, in challenges 2001-2999")
	m.Item("`[courier]` and `[keeper]` begin the two programs")
	m.Item("`at_depot`; `has_message 0`; `message_bit 0 = 1`: it stands on the depot; a signal is at port 0; its bit is 1")
	m.Item("`send 0 1`: sends a 1 from port 0. A bit is `0`, `1`, a slot such as `m2`, or `message 0`")
	m.Item("`take_message 0 m1`: stores the bit from port 0")
	m.Item("`route 30 m1`: passes the spark through valve 30, to the beacon for that bit")
	return m.Primary("Learn it step by step", "learn")
}
