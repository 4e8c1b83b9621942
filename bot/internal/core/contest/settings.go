package contest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
)

// kind is contests as an activity.Kind.
type kind struct{}

func (kind) Name() course.Kind { return course.Contest }

func (chatKind) Keys() []command.Arg {
	key := func(name, help string) command.Arg { return command.Arg{Name: name, Type: command.Key, Help: help} }
	return []command.Arg{
		key("title", "What people see it called"),
		key("challenges", "A range or a list; default 1001-1004"),
		activities.OpensKey,
		activities.ClosesKey,
		key("entries", "For each person and challenge; default 16"),
		key("worlds", "shared (default), personal or public"),
		key("cases", "How many shared worlds; default 64"),
		key("overall", "The overall board counts cases or clears"),
		key("pass_mark", "Earns the grade, e.g. 60%; default beating par"),
		key("freeze", "Stop the board this long before the close"),
		key("programs", "private (default), or public after the close"),
		key("post", "live, or a schedule such as friday 17:00"),
		activities.RemindKey,
	}
}

const longestTitle = 80

var defaults = rules{Challenges: firstWarrens, Quota: 16, Worlds: shared, Cases: 64, Programs: privatePrograms}

func (kd kind) Configure(s *course.Scope, a *course.Activity, isNew bool, settings setting.Values) error {
	if title, ok := settings["title"]; ok {
		if a.Title = cmp.Or(strings.Join(strings.Fields(title), " "), string(a.ID)); utf8.RuneCountInString(a.Title) > longestTitle {
			return view.Refuse("A title may have at most %d characters.", longestTitle).At("title")
		}
	}
	k, before := load(s, *a), loadID(s, a.ID)
	if isNew {
		k.rules = defaults
	}
	for _, key := range (chatKind{}).Keys() { // in order, since cases depends on worlds
		if text, ok := settings[key.Name]; ok {
			if err := k.set(key.Name, strings.TrimSpace(text)); err != nil {
				return refusal.OfField(key.Name, err)
			}
		}
	}
	if !isNew {
		if err := k.mayFollow(before); err != nil {
			return err
		}
	}
	k.save()
	if !isNew && k.overall() != before.overall() {
		k.restate(time.Time{})
	}
	return nil
}

// set applies one setting. An empty text asks for its default.
func (k *contest) set(key, text string) (err error) {
	switch key {
	case "challenges":
		k.Challenges, err = parseChallenges(cmp.Or(text, formatChallenges(defaults.Challenges)))
	case "entries":
		k.Quota, err = setting.ParseInt(key, cmp.Or(text, strconv.Itoa(defaults.Quota)), 1, season.MaxEntries)
	case "worlds":
		was := k.Worlds
		if k.Worlds, err = setting.ParseChoice(key, cmp.Or(text, string(shared)), shared, personal, public); k.Worlds != was {
			k.Cases = k.defaultCases()
		}
	case "cases":
		k.Cases, err = setting.ParseInt(key, cmp.Or(text, strconv.Itoa(k.defaultCases())), 1, challenge.MaxCases)
		if err == nil && k.Worlds != shared && k.Cases != fewCases {
			err = view.Refuse("`cases` is for shared worlds. With %s ones, an entry always meets %d.", k.Worlds, fewCases)
		}
	case "overall":
		if k.Overall = ""; text != "" {
			k.Overall, err = setting.ParseChoice(key, text, standings.Cases, standings.Clears)
		}
	case "pass_mark":
		k.PassMark, err = parsePassMark(text)
	case "freeze":
		if k.Freeze = 0; !setting.Unset(text) {
			k.Freeze, err = when.Duration(text)
		}
	case "programs":
		k.Programs, err = setting.ParseChoice(key, cmp.Or(text, string(privatePrograms)), privatePrograms, publicPrograms)
	case "post":
		err = k.setPost(text)
	}
	return err
}

func (r rules) defaultCases() int {
	if r.Worlds == shared {
		return defaults.Cases
	}
	return fewCases
}

func parsePassMark(text string) (int, error) {
	if setting.Unset(text) || strings.EqualFold(text, "par") {
		return 0, nil
	}
	n, err := strconv.Atoi(strings.TrimRight(text, "% \u00a0\u202f"))
	if err != nil || n < 1 || n > 100 {
		return 0, view.Refuse("`pass_mark` takes a whole percentage from 1%% to 100%%, such as `60%%`, not %q.", phrase.Shorten(text, 40))
	}
	return n, nil
}

// mayFollow refuses a change that would be unfair to those who have entered.
func (k *contest) mayFollow(before *contest) error {
	_, entered := entrants.First(k.s.Tx, k.key())
	const (
		fixed = "`%s` has opened, so its `%s` cannot change. Withdraw it and set up another, or leave it as it is."
		final = "The standings of `%s` are final, so its `%s` cannot change. For another round, set up a new contest."
	)
	for _, rule := range []struct {
		key     string
		refused bool
		why     string
	}{
		{"challenges", k.Started && !slices.Equal(k.Challenges, before.Challenges), fixed},
		{"worlds", k.Started && k.Worlds != before.Worlds, fixed},
		{"cases", k.Started && k.Cases != before.Cases, fixed},
		{"opens", before.sealed() && !k.Opens.Equal(before.Opens), final},
		{"closes", before.sealed() && !k.Closes.Equal(before.Closes), final},
		{"entries", before.sealed() && k.Quota != before.Quota, final},
		{"overall", before.sealed() && k.overall() != before.overall(), final},
		{"entries", entered && k.Quota < before.Quota, "People have entered `%s`, so its `%s` can only go up."},
	} {
		if rule.refused {
			return view.Refuse(rule.why, k.ID, rule.key).At(rule.key)
		}
	}
	return nil
}

func (kind) Settings(s *course.Scope, a course.Activity) setting.Values {
	k := load(s, a)
	settings := setting.Values{
		"title": a.Title, "challenges": formatChallenges(k.Challenges), "entries": strconv.Itoa(k.Quota),
		"worlds": string(k.Worlds), "overall": string(k.overall()), "programs": string(k.Programs),
	}
	if k.Worlds == shared {
		settings["cases"] = strconv.Itoa(k.Cases)
	}
	if k.PassMark > 0 {
		settings["pass_mark"] = strconv.Itoa(k.PassMark) + "%"
	}
	if k.Freeze > 0 {
		settings["freeze"] = when.FormatDuration(k.Freeze)
	}
	if p, ok := postings.Get(s.Tx, k.postingKey(standings.All)); ok {
		settings["post"] = p.Plan
	}
	return settings
}
