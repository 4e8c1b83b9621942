package classes

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

func showSimilar(c *command.Call) error {
	const mostPairs, mostMatches = 8, 2
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	var found activity.Similarities
	switch {
	case c.Ref().Part != "":
		return view.Refuse("That compares all of `%s`, not one challenge of it.", a.ID).Then("Compare all", "admin class similar "+string(a.ID))
	case a.Kind == course.Contest:
		found, err = contest.Similar(c.Staff(), contest.Target{Contest: a.ID})
	default:
		found, err = insights.Similar(c.Staff(), a.ID)
	}
	if err != nil {
		return err
	}
	m := view.Title("Similar work: %s", a.Title)
	m.Line("Compared the work of %s, and found %s much alike.", phrase.Count(found.Compared, "student", "students"), phrase.Count(len(found.Pairs), "pair", "pairs"))
	for _, p := range found.Pairs[:min(len(found.Pairs), mostPairs)] {
		m.Line("*%s* (first, %s) and *%s* (%s) share %d%%.", p.First.Name, c.Date(p.First.Sent), p.Second.Name, c.Date(p.Second.Sent), percent(p))
		for _, match := range p.Shared[:min(len(p.Shared), mostMatches)] {
			if match.First == match.Second {
				m.Item("Both: “%s”", phrase.Shorten(match.First, 200))
			} else {
				m.Item("“%s” and “%s”", phrase.Shorten(match.First, 200), phrase.Shorten(match.Second, 200))
			}
		}
	}
	if len(found.Pairs) > 0 && a.Kind == course.Contest && found.Pairs[0].Shared == nil {
		m.Line("The rules that they share are shown once the contest has ended.")
	}
	if len(found.Pairs) > 0 {
		m.Note("This is evidence for you to read, not proof, and it changes no grade. What everyone was given is discounted. The file has every pair.")
		m.File(string(a.ID)+"-similar.csv", pairsFile(found.Pairs, c.Course.Zone()))
	}
	return c.Reply(m.Button("Progress", "admin progress "+string(a.ID)))
}

func percent(p activity.SimilarPair) int { return int(math.Round(100 * p.Share)) }

func pairsFile(pairs []activity.SimilarPair, zone *time.Location) []byte {
	cells := func(s activity.Sender, texts []string) []string {
		return []string{s.Name, s.StudentID, s.Sent.In(zone).Format(time.RFC3339), strings.Join(texts, "\n")}
	}
	var rows [][]string
	for _, p := range pairs {
		var first, second []string
		for _, match := range p.Shared {
			first = append(first, match.First)
			second = append(second, match.Second)
		}
		rows = append(rows, slices.Concat([]string{strconv.Itoa(percent(p))}, cells(p.First, first), cells(p.Second, second)))
	}
	return cell.CSV([]string{"percent", "first", "first_id", "first_sent", "first_text", "second", "second_id", "second_sent", "second_text"}, rows)
}
