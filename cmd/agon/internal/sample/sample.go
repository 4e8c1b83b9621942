// Package sample runs a bot with an invented class of 40 in mid-term, for agon demo --web.
//
// The class does three weeks of work through the bot's own commands, on a clock
// that starts in the past and ends at the present. Nothing is written to the store directly.
package sample

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/examples"
	"github.com/agon-chat/agon/store"
)

//go:embed course.yaml
var courseFile string

const (
	day  = 24 * time.Hour
	past = 21 * day
)

var (
	teacher   = chat.User{ID: "teacher", Name: "Maren Holt", Admin: true}
	assistant = chat.User{ID: "assistant", Name: "Theo Brandt"}
)

func student(i int) chat.User {
	return chat.User{ID: chat.UserID(fmt.Sprint("student-", i)), Name: names[i], Email: fmt.Sprintf("s%d@example.edu", 2001+i)}
}

// A Class is the bot with its invented class.
type Class struct {
	Bot *bot.Bot

	platform *platform
	host     chat.Host
	behind   atomic.Int64 // how far the clock is behind the machine's
	err      error        // the first failure of any step
}

// New makes a Class on an empty store, with its site at url. Run its Bot, and then call [Class.Play].
func New(db *store.DB, url string, log *slog.Logger) *Class {
	c := &Class{platform: &platform{hosts: make(chan chat.Host, 1)}}
	c.behind.Store(int64(past))
	now := func() time.Time { return time.Now().Add(-time.Duration(c.behind.Load())) }
	c.Bot = bot.New(bot.Config{Store: db, Platforms: []chat.Platform{c.platform}, Agent: model{}, URL: url, Now: now, Log: log})
	return c
}

// Play has the class do its three weeks of work.
func (c *Class) Play(ctx context.Context) error {
	select {
	case c.host = <-c.platform.hosts:
	case <-ctx.Done():
		return ctx.Err()
	}
	roster := "Name,Email,Student ID,Section\n"
	for i := range names {
		roster += fmt.Sprintf("%s,%s,%d,%c\n", names[i], student(i).Email, 2001+i, "AB"[i%2])
	}
	c.command(ctx, teacher, "admin apply", chat.File{Name: "course.yaml", Ref: courseFile})
	c.pass(ctx, time.Hour)
	c.command(ctx, teacher, "admin roster upload", chat.File{Name: "roster.csv", Ref: roster})
	c.command(ctx, assistant, "list")
	c.command(ctx, teacher, "admin staff add @assistant role=assistant")
	for week, t := range topics {
		c.pass(ctx, 5*day)
		c.talk(ctx, week, t)
		if week == 1 {
			c.command(ctx, student(6), "appeal week2 My second answer does deal with the strongest objection.")
			c.mark(ctx)
		}
		c.pass(ctx, day)
	}
	c.compete(ctx)
	c.pass(ctx, time.Duration(c.behind.Load()))

	// The student whose link is printed is in the middle of a dialogue.
	c.command(ctx, student(0), "start week3")
	for _, answers := range topics[2].answers[:2] {
		c.pass(ctx, 0)
		c.say(ctx, student(0), answers[0])
	}
	c.pass(ctx, 0)
	c.command(ctx, student(0), "leave")
	return c.err
}

// talk has most of the class do one week's dialogue, side by side. Some start with an unsure answer or two.
func (c *Class) talk(ctx context.Context, week int, t topic) {
	scripts := map[int][]string{}
	for i := range names {
		absent := (i+week)%13 == 12 || week == 2 && i%3 == 0
		if absent {
			continue
		}
		scripts[i] = append(scripts[i], unsureAnswers[:max(0, (i+2*week)%7-4)]...)
		for turn, answers := range t.answers {
			scripts[i] = append(scripts[i], answers[i/(turn+1)%len(answers)])
		}
		c.command(ctx, student(i), "start "+t.assignment)
	}
	for turn := range len(unsureAnswers) + len(t.answers) {
		c.pass(ctx, 3*time.Minute)
		for i, script := range scripts {
			if turn < len(script) {
				c.say(ctx, student(i), script[turn])
			}
		}
	}
}

// mark has the assistant decide one row of the rubric for a dozen students, so that there is an agreement with the judge to show.
func (c *Class) mark(ctx context.Context) {
	c.pass(ctx, time.Hour)
	for i := 12; i < 24; i++ {
		c.command(ctx, assistant, fmt.Sprintf("admin override week2 @%s position:4 You take a side, and say why.", student(i).ID))
	}
}

// compete has half of the class enter the cup, with the examples and weaker versions of them.
func (c *Class) compete(ctx context.Context) {
	var programs []string
	for _, name := range []string{"warren", "starter"} {
		data, err := fs.ReadFile(examples.Files, "programs/"+name+".txt")
		c.err = cmp.Or(c.err, err)
		lines := strings.SplitAfter(string(data), "\n")
		programs = append(programs, string(data))
		for i, line := range lines {
			if strings.Contains(line, "move") && strings.HasPrefix(line, "if") {
				programs = append(programs, strings.Join(lines[:i], "")+strings.Join(lines[i+1:], ""))
			}
		}
	}
	for i := 0; i < len(names); i += 2 {
		for n, id := range []int{1001, 1002} {
			program := programs[(i/2*(n+1)+n+i/14+1)%len(programs)]
			c.command(ctx, student(i), fmt.Sprint("submit cup/", id), chat.File{Name: "program.txt", Ref: program})
		}
		c.pass(ctx, time.Hour)
	}
	for i, alias := range []string{"Heron", "Kestrel", "Marigold", "Okapi", "Left Hand Rule", "Bramble", "Tiny Turing", "Moth"} {
		c.command(ctx, student(4*i), "alias "+alias)
		if i > 0 { // they try again, so that the race has some overtaking
			c.command(ctx, student(4*i), fmt.Sprint("submit cup/", 1001+i%2), chat.File{Name: "program.txt", Ref: programs[i/2%3]})
			c.pass(ctx, 20*time.Minute)
		}
	}
}

// CupPath is the path of the cup's public page.
const CupPath = "/cups/1/cup"

// Links returns new sign-in links, good once and for 10 minutes, for a teacher, an assistant and a student.
func (c *Class) Links(ctx context.Context) (links [3]string, err error) {
	for i, user := range []chat.User{teacher, assistant, student(0)} {
		c.command(ctx, user, "web")
		c.pass(ctx, 0)
		link, _ := c.platform.links.Load(user.ID)
		links[i], _ = link.(string)
	}
	return links, c.err
}

func (c *Class) command(ctx context.Context, user chat.User, line string, files ...chat.File) {
	text, admin := strings.CutPrefix(line, "admin ")
	c.handle(ctx, chat.Event{Channel: "class", User: user, Action: chat.Command{Admin: admin, Text: text, Files: files}})
}

func (c *Class) say(ctx context.Context, user chat.User, text string) {
	c.handle(ctx, chat.Event{Conversation: conversationOf(user.ID), User: user, Action: chat.Text{Message: chat.MessageID(rand.Text()), Text: text}})
}

func (c *Class) handle(ctx context.Context, e chat.Event) {
	e.ID, e.Space = rand.Text(), "school"
	_, err := c.host.Handle(ctx, e)
	c.err = cmp.Or(c.err, err)
}

// pass lets the bot finish what is due, moves the clock, and lets it finish again.
func (c *Class) pass(ctx context.Context, d time.Duration) {
	_, before := c.Bot.Settle(ctx)
	c.behind.Add(-int64(d))
	_, after := c.Bot.Settle(ctx)
	c.err = cmp.Or(c.err, before, after)
}
