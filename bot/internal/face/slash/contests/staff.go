package contests

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

// Kind is the activities.Kind of contests.
type Kind struct{}

// Name implements activities.Kind.
func (Kind) Name() course.Kind { return course.Contest }

// Keys implements activities.Kind.
func (Kind) Keys() []command.Arg {
	key := func(name, help string) command.Arg { return command.Arg{Name: name, Type: command.Key, Help: help} }
	more := func(name, help string) command.Arg {
		return command.Arg{Name: name, Type: command.Key, Help: help, More: true}
	}
	return []command.Arg{
		key("title", "What people see it called"),
		key("challenges", "A range or a list; default 1001-1004"),
		activities.OpensKey,
		activities.ClosesKey,
		key("entries", "For each entrant and challenge; default 16"),
		key("worlds", "shared (default), personal or public"),
		key("cases", "How many shared worlds; default 64, for pilot 256"),
		key("overall", "The overall board counts cases or clears"),
		key("pass_mark", "What passes a challenge, e.g. 60%; default beating par"),
		key("freeze", "Stop the board this long before the close"),
		key("programs", "private (default), or public after the close"),
		key("post", "live, or a schedule such as friday 17:00"),
		activities.RemindKey,
		more("description", "Rules and prizes, for the card"),
		more("teams", "The most in a team; default 1"),
		more("series", "Contests with the same name here share a board"),
		more("public", "yes for a page that needs no sign-in"),
		more("allowance", "Model tokens for each entrant's prompts; default none"),
		more("budget", "The most model tokens in all"),
		more("entry_by", "program (default), or prompt only"),
		more("prompt_limit", "Characters in a prompt; default 280 with entry_by=prompt"),
	}
}

func create(c *command.Call) error {
	change, err := activity.Configure(c.Teacher(), contest.Kind{}, c.Arg("id"), c.Keys())
	if err != nil {
		return err
	}
	id := string(change.Activity.ID)
	m := activities.Report(c.Teacher(), Kind{}, change)
	return c.Reply(m.Primary("Show", "show "+id).Button("Settings", "admin set "+id))
}

// Advice implements activities.Kind.
func (Kind) Advice(by course.Teacher, a course.Activity) *view.Message {
	k, err := contest.Describe(by, a.ID)
	if err != nil {
		return new(view.Message)
	}
	m := view.Say("%s, with %s per entrant and challenge. Scored on %s.",
		challengesText(k.Challenges), countEntries(k.Quota), worldsText(k.Rules))
	if k.Has(challenge.Pilot) {
		m.Note("`pilot` (2001-2999) is the hardest family: an entry is two programs, which must agree on a code.")
	}
	if k.Has(challenge.Crossing) {
		m.Note("`crossing` (1-999) is the warm-up: par passes every world, and the best known program saves only 3%% of its work, so expect ties. For a cup choose `warren` (1001-1999).")
	} else if k.Has(challenge.Warren) {
		m.Note("`warren` suits a cup: par passes about a quarter of its worlds, so there is room to climb.")
	}
	switch k.Worlds {
	case contest.PersonalWorlds:
		m.Note("With personal worlds, luck moves the ranking. To rank fairly, use shared ones.")
	case contest.PublicWorlds:
		m.Note("Anyone can study public worlds and write a program around them. To rank fairly, use shared ones.")
	}
	if k.Allowance > 0 && k.Allowance < 2*k.LeastAllowance() {
		m.Line("A prompt is taken only while about %s tokens of the allowance are left, so %s allows few or none.",
			phrase.Number(k.LeastAllowance()), phrase.Number(k.Allowance))
	}
	m.Append(spoilerWarning(by, a.ID))
	if a.Closes.IsZero() {
		m.Note("Final standings and any freeze need a close: `/challenge-admin set %s closes=+2w`.", a.ID)
	}
	if k.Freeze > 0 && !a.Closes.IsZero() && !a.Closes.Add(-k.Freeze).After(a.Opens) {
		m.Line("The freeze is as long as the contest, so the board stays empty until the end.")
		m.Also("To shorten it: `/challenge-admin set %s freeze=1h`.", a.ID)
	}
	return m
}

// ChangeAdvice implements activities.ChangeAdviser.
func (Kind) ChangeAdvice(by course.Teacher, change activity.Change) *view.Message {
	if !slices.Contains(change.Keys, "challenges") {
		return new(view.Message)
	}
	return spoilerWarning(by, change.Activity.ID)
}

func spoilerWarning(by course.Teacher, id course.ActivityID) *view.Message {
	m := new(view.Message)
	spoilers, _ := contest.Spoilers(by, id) // the contest has just been found
	for _, s := range spoilers {
		if s.Ended {
			m.Line("*Warning:* the winning programs of *%s* are already public, and suit %s: the same family and band.", s.Title, contest.FormatChallenges(s.Suits))
		} else {
			m.Line("*Warning:* the winning programs of *%s* become public before this closes, and suit %s: the same family and band.", s.Title, contest.FormatChallenges(s.Suits))
		}
	}
	if len(spoilers) > 0 {
		m.Also("Anyone could enter a copy. For a new problem, choose another family or band.")
	}
	return m
}

// Progress implements activities.Kind.
func (Kind) Progress(ctx context.Context, c *command.Call, _ course.Activity) error {
	return c.View(ctx, func() error {
		k, t, err := target(c, idArg)
		if err != nil {
			return err
		}
		p, err := contest.Progress(c.Staff(), t, c.Arg("section"))
		if err != nil {
			return err
		}
		m := view.Title("Progress · %s", t)
		if p.Section != "" {
			m = view.Title("Progress · %s · section %s", t, p.Section)
		}
		if p.Size == 0 {
			m.Line("Nobody has joined yet.")
		} else {
			addProgress(m, k, t.Challenge, p)
		}
		addUnscored(m, p.Unscored)
		if k.Budget > 0 {
			m.Line("Prompts have used %s of the %s tokens in the budget.", phrase.Number(p.Tokens), phrase.Number(k.Budget))
		} else if k.Allowance > 0 {
			m.Line("Prompts have used %s tokens.", phrase.Number(p.Tokens))
		}
		if k.LastClose.After(c.Now) {
			m.Append(dates(c.Scope, k))
			m.Note("To take an extension back: `/challenge-admin extend %s USER closes=none`.", k.ID)
		}
		if k.Frozen() {
			m.Note("This includes entries that the frozen board hides.")
		}
		return c.Reply(m.Button("Board", line("board", t)).Button("Export", line("admin export", t)))
	})
}

func addProgress(m *view.Message, k contest.Info, board challenge.ID, p contest.ClassProgress) {
	bars := chart.Bars{Title: k.Title, Section: p.Section, Total: p.Size}
	entered := len(p.UnderWay) + len(p.Stuck) + len(p.Done)
	if k.PassMark > 0 {
		m.Line("%d of %d have entered, and %d reached the pass mark on every challenge.", entered, p.Size, len(p.Done))
		bars.Subtitle = fmt.Sprintf("How many of %d reached the pass mark", p.Size)
	} else {
		m.Line("%d of %d have entered, and %d beat par on every challenge.", entered, p.Size, len(p.Done))
		bars.Subtitle = fmt.Sprintf("How many of %d beat par", p.Size)
	}
	group := func(title phrase.Phrase, names []string) {
		if len(names) > 0 {
			m.Item("*%s* (%d): %s", title, len(names), phrase.Shorten(strings.Join(names, ", "), 300))
		}
	}
	group(phrase.New("Not started"), p.NotStarted)
	group(phrase.New("Under way"), p.UnderWay)
	group(phrase.New("Out of entries or time"), p.Stuck)
	group(phrase.New("Done"), p.Done)
	group(phrase.New("Disqualified"), p.Disqualified)
	for _, id := range k.ChallengesOn(board) {
		bars.Rows = append(bars.Rows, chart.Bar{Label: challengeLabel(id), Count: p.Earners[id]})
	}
	m.Files = append(m.Files, bars.Draw())
}

// Export implements activities.Kind.
func (Kind) Export(ctx context.Context, c *command.Call, _ course.Activity) error {
	c.NeedTeacher()
	return c.View(ctx, func() error {
		k, t, err := target(c, idArg)
		if err != nil {
			return err
		}
		if c.Arg("format") == "json" {
			return exportSeason(c, k, t)
		}
		return exportTable(c, k, t)
	})
}

func exportTable(c *command.Call, k contest.Info, t contest.Target) error {
	csv, entrants, err := contest.ExportTable(c.Teacher(), t)
	if err != nil {
		return err
	}
	m := view.Say("Here are the standings of `%s`: %s.", t, phrase.Count(entrants, "entrant", "entrants"))
	if k.Frozen() {
		m.Line("They include entries that the frozen board hides, so keep them from entrants.")
	}
	if t.Challenge != contest.All {
		m.Note("`agent` and `tokens` are self-reported.")
	}
	if k.Ended && k.Secret() {
		m.Button("Export the season", line("admin export", t)+" json")
	}
	return c.Reply(m.File(fileName(t)+".csv", csv).Button("Progress", line("admin progress", t)))
}

func exportSeason(c *command.Call, k contest.Info, t contest.Target) error {
	asTable := view.Next("Export as CSV", line("admin export", t))
	season, err := contest.ExportSeason(c.Teacher(), t)
	if err != nil {
		err = view.Advise(err, contest.ErrNoSeason, view.Also("Each entrant's result files come with `/challenge entries`."))
		err = view.Advise(err, contest.ErrNotFinal, dates(c.Scope, k))
		return view.Advise(err, nil, asTable)
	}
	m := view.Say("Here is the season of *%s*: its manifest, and each entrant's best entries.", k.Title)
	addSeason(m, k, t, season)
	if k.Programs == contest.PrivatePrograms {
		m.Note("It holds their programs, which this contest keeps private.")
	}
	return c.Reply(m.Append(asTable))
}

func addSeason(m *view.Message, k contest.Info, t contest.Target, season []byte) {
	overall := "cases"
	if k.CountsClears(contest.All) {
		overall = "clears"
	}
	m.Line("To check every score, unpack the zip and run `agon season board --overall %s manifest.json entries`.", overall)
	m.File(fileName(t)+".zip", season)
}

func fileName(t contest.Target) string { return strings.ReplaceAll(t.String(), "/", "-") }

func disqualify(c *command.Call) error {
	id, p, err := entrantArgs(c)
	if err != nil {
		return err
	}
	k, err := contest.Disqualify(c.Teacher(), id, p.User, c.Arg("reason"))
	if err != nil {
		return err
	}
	m := view.Say("*%s* is off the boards and out of the results of `%s`, and has been told why. Their entries are kept.", p.Name, id)
	if k.HasTeams() {
		m.Also("The same goes for any team that they are in.")
	}
	return c.Reply(offerRepost(m, k).Button("Undo", "admin reinstate "+string(id)+" "+command.Mention(p.User)))
}

func reinstate(c *command.Call) error {
	id, p, err := entrantArgs(c)
	if err != nil {
		return err
	}
	board := view.Next("Board", "board "+string(id))
	k, err := contest.Reinstate(c.Teacher(), id, p.User)
	if err != nil {
		return view.Advise(err, contest.ErrNotDisqualified, board)
	}
	return c.Reply(offerRepost(view.Say("*%s* is back in `%s`, and has been told.", p.Name, id), k).Append(board))
}

// entrantArgs returns the contest and the person that a call names. Someone who is mentioned becomes a member.
func entrantArgs(c *command.Call) (course.ActivityID, course.Person, error) {
	a, err := c.ActivityArg()
	if err == nil && c.Ref().Part != "" {
		err = view.Refuse("That applies to a whole contest, not to one challenge. Name it alone, as in `%s`.", a.ID)
	}
	if err != nil {
		return "", course.Person{}, err
	}
	p, err := c.MemberArg("user")
	return a.ID, p, err
}

func offerRepost(m *view.Message, k contest.Info) *view.Message {
	if k.Ended {
		m.Line("The final standings have changed.").Primary("Post them again", "admin post "+string(k.ID))
	}
	return m
}

func tellDisqualified(s *course.Scope, n contest.DisqualifiedNotice) {
	m := view.Say("The staff have taken you off the boards of *%s*:", n.Title).Quote(n.Reason)
	m.Note("Your entries are kept. If this is a mistake, ask the staff of %s.", s.Course.Title)
	send.Private(s, n.User, m.Button("Your entries", "entries "+string(n.ID)))
}

func tellReinstated(s *course.Scope, n contest.ReinstatedNotice) {
	m := view.Say("You are back in *%s*, with all your entries.", n.Title)
	send.Private(s, n.User, m.Button("Board", "board "+string(n.ID)))
}
