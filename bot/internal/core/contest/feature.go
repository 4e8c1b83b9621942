// Package contest runs program contests: their settings, entries, boards,
// posts and reveal. Scoring is the engine's, and ranking is package standings'.
//
// An entry takes its time and its place in the quota in the transaction that
// acknowledges it. One job then downloads it, scores it, and in one more
// transaction stores it and moves the standings. A person's entries share a
// lane, so they are numbered in order and with no gaps.
//
// Two things are kept secret, each in one place. The salt has a table of its
// own, which only worlds.go and the reveal read. Entries sent during a freeze
// are left out of the standings index, from which all that entrants see is
// made, so no reply needs to remember to hide them.
package contest

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/habitat"
)

// New returns the kind of activity that contests are, and their commands and
// jobs. Programs that come as files are downloaded from the platforms.
func New(platforms map[chat.PlatformName]chat.Platform) (activity.Kind, feature.Feature) {
	return kind{}, feature.Feature{
		Name: "contests",
		Jobs: []job.Handler{
			scorer{platforms}.handler(),
			course.Step(freezeJob, announceFreeze),
			course.Step(endJob, end),
			finalJob.Handle(job.Worker[course.ActivityID]{Run: postFinal}),
			postJob.Handle(job.Worker[boardID]{Run: runPost}),
			course.Step(newsJob, tellNews),
		},
		Renamed: renamed,
		Data:    data,
		Erase:   erase,
		Check:   check,
	}
}

// Chat returns the commands.
func Chat() (activities.Kind, command.Feature) {
	return chatKind{}, command.Feature{Commands: commands(), Deliveries: []outbox.Listener{send.Listen(liveHook, liveSent)}}
}

type chatKind struct{}

func (chatKind) Name() course.Kind { return course.Contest }

type standingText struct{ Text, Label, Line string }

func (chatKind) Standing(_ course.ActivityID, st activity.Standing) (phrase.Phrase, *view.Message) {
	s, m := st.Detail.(standingText), new(view.Message)
	if s.Line != "" {
		m.Primary(s.Label, s.Line)
	}
	return phrase.New("%s", s.Text), m
}

func (kind) Keys() (keys []string) {
	for _, key := range (chatKind{}).Keys() {
		keys = append(keys, key.Name)
	}
	return keys
}

func commands() []*command.Command {
	var (
		puzzle  = command.Arg{Name: challengeArg, Type: command.Activity, Of: course.Contest, Required: true, Help: "Such as 3 or cup/1001", Complete: completeChallenges}
		program = command.Arg{Name: programArg, Type: command.Input, Limit: habitat.MaxProgramFile, Help: "Rules as text, or JSON"}
		board   = command.Arg{Name: contestArg, Type: command.Activity, Of: course.Contest, Help: "Such as cup, cup/1001 or 3", Complete: completeChallenges}
		whole   = command.Arg{Name: contestArg, Type: command.Activity, Of: course.Contest, Required: true, Help: "The contest"}
		user    = command.Arg{Name: "user", Type: command.User, Required: true, Help: "The entrant"}
		named   = board
	)
	named.Required = true
	return []*command.Command{
		{Name: "try", Who: command.Member, Help: "Test a program on training worlds, for free", Work: try, Args: []command.Arg{puzzle, program}},
		{Name: "submit", Who: command.Member, Help: "Enter a program in a challenge, or in all of a contest's", Run: submit, Args: []command.Arg{
			puzzle,
			{Name: "agent", Type: command.Key, Help: "The model or tool that helped, if any"},
			{Name: "tokens", Type: command.Key, Help: "How many tokens it used"},
			program,
		}},
		{Name: "board", Who: command.Member, Help: "The standings of a contest or a challenge", Work: command.Query(showBoard), Args: []command.Arg{
			board, {Name: "page", Type: command.Hidden}, {Name: "programs", Type: command.Hidden},
		}},
		{Name: "entries", Who: command.Member, Help: "Your entries, with their result files", Work: command.Query(showEntries), Args: []command.Arg{board}},
		{Name: "contest", Who: command.Founder, Help: "Set up a contest", Run: create,
			Args: append([]command.Arg{{Name: "id", Required: true, Help: "A short name, such as cup"}}, chatKind{}.Keys()...)},
		{Name: "post", Who: command.Staff, Help: "Post a board here: now, live or on a schedule", Work: post, Args: []command.Arg{
			named, {Name: "when", Type: command.Text, Help: "live, off, or every friday 17:00; default now"},
		}},
		{Name: "disqualify", Who: command.Staff, Help: "Take someone off a contest's boards", Run: disqualify, Args: []command.Arg{
			whole, user, {Name: "reason", Type: command.Text, Required: true, Help: "They are told this"},
		}},
		{Name: "reinstate", Who: command.Staff, Help: "Put someone back on a contest's boards", Run: reinstate, Args: []command.Arg{whole, user}},
	}
}

func (kind) Timed(*course.Scope, course.Activity) bool { return false }
