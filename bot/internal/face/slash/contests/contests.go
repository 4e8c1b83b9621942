// Package contests is the chat's side of contests: their commands, and the
// wording and pictures of all that entrants and staff read about them.
package contests

import (
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
)

// The names under which commands take a contest, a challenge or a program.
const (
	challengeArg = "challenge"
	caseArg      = "case"
	contestArg   = "contest"
	idArg        = "id" // in the commands of package activities
	programArg   = contest.ProgramField
)

// Feature returns the commands and the notices.
func Feature(writer contest.Writer) command.Feature {
	return command.Feature{
		Commands: slices.Concat(commands(writer), teamCommands()),
		Notices: []course.Listener{
			course.On(postCard), course.On(postFrozen), course.On(postNews), course.On(queueFinal),
			course.On(postScheduled), course.On(editLive), course.On(tellLiveStopped),
			course.On(tellScore), course.On(tellRefund), course.On(tellDisqualified), course.On(tellReinstated),
			course.On(tellDraft), course.On(tellTeam), course.On(tellNameCleared),
		},
		Deliveries: []outbox.Listener{send.Listen(liveHook, liveDelivered)},
		Jobs:       []job.Handler{finalJob.Handle(job.Worker[course.ActivityID]{Run: postFinal})},
	}
}

// Arguments that several commands take.
var (
	wholeContest = command.Arg{Name: contestArg, Type: command.Activity, Of: course.Contest, Required: true, Help: "The contest"}
	entrant      = command.Arg{Name: "user", Type: command.User, Required: true, Help: "The entrant"}
)

func commands(writer contest.Writer) []*command.Command {
	puzzle := command.Arg{
		Name: challengeArg, Type: command.Activity, Of: course.Contest, Required: true,
		Help: "Such as 3 or cup/1001", Complete: completeTargets,
	}
	board := command.Arg{
		Name: contestArg, Type: command.Activity, Of: course.Contest,
		Help: "Such as cup, cup/1001 or 3", Complete: completeTargets,
	}
	requiredBoard := board
	requiredBoard.Required = true
	program := command.Arg{Name: programArg, Type: command.Input, Limit: habitat.MaxProgramFile, Help: "Rules as text, or JSON"}
	return []*command.Command{
		learnCommand(),
		{Name: "try", Who: command.Member, Help: "Test a program on training worlds, for free", Work: try,
			Args: []command.Arg{puzzle, {Name: caseArg, Type: command.Key, Help: "A training world to watch, from 1 to 64"}, program}},
		{Name: "ask", Who: command.Member, Help: "Say what the courier should do, and a model writes the program", Run: asker{writer}.ask,
			Args: []command.Arg{puzzle, {Name: contest.PromptField, Type: command.Text, Help: "In your own words"}}},
		{Name: "submit", Who: command.Member, Help: "Enter a program in a challenge, or in all of a contest's", Run: submit,
			Args: []command.Arg{
				puzzle,
				{Name: "agent", Type: command.Key, Help: "The model or tool that helped, if any"},
				{Name: "tokens", Type: command.Key, Help: "How many tokens it used"},
				program,
			}},
		{Name: "board", Who: command.Member, Help: "The standings of a contest, a challenge or a series", Work: command.Query(showBoard),
			Args: []command.Arg{board, {Name: "page", Type: command.Hidden}, {Name: "programs", Type: command.Hidden}}},
		{Name: "entries", Who: command.Member, Help: "Your entries, with their result files", Work: command.Query(showEntries),
			Args: []command.Arg{board}},
		{Name: "contest", Who: command.Founder, Help: "Set up a contest", Run: create,
			Args: append([]command.Arg{{Name: "id", Required: true, Help: "A short name, such as cup"}}, Kind{}.Keys()...)},
		{Name: "post", Who: command.Teacher, Help: "Post a board here: now, live or on a schedule", Work: post,
			Args: []command.Arg{
				requiredBoard, {Name: "when", Type: command.Text, Help: "live, off, or every friday 17:00; default now"},
			}},
		{Name: "course entries", Who: command.Staff, Help: "Read an entrant's programs; it unranks you", Run: inspect,
			Args: []command.Arg{requiredBoard, entrant, {Name: "confirmed", Type: command.Hidden}}},
		{Name: "course unname", Who: command.Staff, Help: "Clear an alias or a team's name", Run: clearName,
			Args: []command.Arg{{Name: "name", Type: command.Text, Required: true, Help: "As boards show it"}}},
		{Name: "disqualify", Who: command.Teacher, Help: "Take someone off a contest's boards", Run: disqualify,
			Args: []command.Arg{wholeContest, entrant, {Name: "reason", Type: command.Text, Required: true, Help: "They are told this"}}},
		{Name: "reinstate", Who: command.Teacher, Help: "Put someone back on a contest's boards", Run: reinstate,
			Args: []command.Arg{wholeContest, entrant}},
	}
}

func completeTargets(c *command.Call) (refs []string) {
	for _, t := range contest.Targets(c.Scope) {
		refs = append(refs, t.String())
	}
	if c.Line == "board" {
		refs = append(refs, contest.SeriesNames(c.Scope)...)
	}
	return refs
}

// line returns a button's command line, such as "board cup/1001".
func line(verb string, t contest.Target) string { return verb + " " + t.String() }

// target returns the contest that a call's argument names, and the board of it.
// Where a bare number could mean several contests, it refuses with a button for each.
func target(c *command.Call, arg string) (contest.Info, contest.Target, error) {
	found, id, err := candidates(c)
	switch {
	case err != nil:
		return contest.Info{}, contest.Target{}, err
	case len(found) > 1:
		return contest.Info{}, contest.Target{}, view.RefuseWith(askWhich(c, arg, found, id))
	}
	return found[0], found[0].Target(id), nil
}

func askWhich(c *command.Call, arg string, found []contest.Info, id challenge.ID) *view.Message {
	m := view.Say("Challenge %d is in more than one contest. Which do you mean?", id)
	for _, k := range slices.Backward(found) {
		m.Offer(k.Title, chat.Plain, c.Again(arg, k.Target(id).String()))
	}
	return m
}

// programWords are what a beginner types where the challenge belongs.
var programWords = []string{"if", "else", "else:", "challenge", "[courier]"}

// candidates returns the contests that a call may mean, at least one, and the challenge that it names or contest.All.
func candidates(c *command.Call) ([]contest.Info, challenge.ID, error) {
	ref := c.Ref()
	if ref != (course.Ref{}) {
		_, err := c.ActivityArg() // whose refusal guesses what was meant
		if err != nil && c.Has(programArg) && slices.Contains(programWords, string(ref.ID)) {
			return nil, 0, view.Refuse(
				"Put the challenge's number first and then the program, as in `/challenge %s 1 if carrying: drop`.", c.Line,
			).Then("What is open", "list")
		}
		if err != nil {
			return nil, 0, err
		}
	}
	found, id, err := contest.Resolve(c.Participant(), ref)
	return found, id, view.Advise(err, contest.ErrNoChallenge, view.Next("Show "+string(ref.ID), "show "+string(ref.ID)))
}

// few keeps a long list of challenges from becoming a wall of buttons. It keeps the first of each family.
func few(ids []challenge.ID) (kept []challenge.ID) {
	const most, mostOfFamily = 8, 4
	if len(ids) <= most {
		return ids
	}
	seen := map[challenge.Family]int{}
	for _, id := range ids {
		seen[id.Family()]++
		if seen[id.Family()] <= mostOfFamily {
			kept = append(kept, id)
		}
	}
	return kept
}

func challengeLabel(id challenge.ID) string { return "Challenge " + strconv.Itoa(int(id)) }

// offerChallenges adds buttons that run a command on the challenges.
func offerChallenges(m *view.Message, verb string, k contest.Info, ids []challenge.ID) *view.Message {
	for _, id := range few(ids) {
		m.Button(challengeLabel(id), line(verb, k.Target(id)))
	}
	return m
}
