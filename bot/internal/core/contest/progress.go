package contest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

func (chatKind) Progress(ctx context.Context, c *command.Call, _ course.Activity) error {
	return c.View(ctx, func() error {
		k, board, err := target(c, idArg)
		if err != nil {
			return err
		}
		class, section, err := c.ClassIn(c.Arg("section"))
		if err != nil {
			return err
		}
		m := view.Title("Progress · %s", k.ref(board))
		if section != "" {
			m = view.Title("Progress · %s · section %s", k.ref(board), section)
		}
		if len(class) == 0 {
			m.Line("Nobody has joined yet.")
		} else {
			k.addProgress(m, k.within(board), class, section)
		}
		if n := places.Count(c.Tx, k.key()); n > 0 {
			m.Line("%s still being scored.", phrase.Count(n, "program is", "programs are"))
		}
		if k.running() && k.Terms().Closed(c.Now) && !k.over() {
			m.Append(k.dates(k.Terms())).Note("To take an extension back: `/challenge-admin extend %s USER closes=none`.", k.ID)
		}
		if k.frozen() {
			m.Note("This includes entries that the frozen board hides.")
		}
		return c.Reply(m.Button("Board", "board "+k.ref(board)).Button("Export", "admin export "+k.ref(board)))
	})
}

func (k *contest) addProgress(m *view.Message, ids []challenge.ID, class []course.Person, section string) {
	var absent, trying, stuck, done, out []string
	earners := map[challenge.ID]int{}
	for _, p := range class {
		who, _ := k.entrant(p.User)
		if who.Disqualified != "" {
			out = append(out, p.Name)
			continue
		}
		sent := slices.DeleteFunc(k.entriesOf(p.User), func(e standings.Entry) bool { return !slices.Contains(ids, e.Challenge) })
		earned := reached(sent, k.earns)
		for _, id := range earned {
			earners[id]++
		}
		switch {
		case len(sent) == 0:
			absent = append(absent, p.Name)
		case len(earned) == len(ids):
			done = append(done, p.Name)
		case !k.inReach(p.User, ids, earned) || k.s.Terms(k.Activity, p.User).Closed(k.s.Now):
			stuck = append(stuck, p.Name)
		default:
			trying = append(trying, p.Name)
		}
	}
	m.Line("%d of %d have entered, and %d %s on every challenge.", len(trying)+len(stuck)+len(done), len(class), len(done), k.goal())
	for _, group := range []struct {
		title string
		names []string
	}{{"Not started", absent}, {"Under way", trying}, {"Out of entries or time", stuck}, {"Done", done}, {"Disqualified", out}} {
		if len(group.names) > 0 {
			m.Item("*%s* (%d): %s", group.title, len(group.names), phrase.Shorten(strings.Join(group.names, ", "), 300))
		}
	}
	bars := chart.Bars{Title: k.Title, Section: section, Subtitle: fmt.Sprintf("How many of %d %s", len(class), k.goal()), Total: len(class)}
	for _, id := range ids {
		bars.Rows = append(bars.Rows, chart.Bar{Label: challengeLabel(id), Count: earners[id]})
	}
	m.Files = append(m.Files, bars.Draw())
}
