package contest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
)

// Kind is the activity.Kind of contests.
type Kind struct{}

// Name implements activity.Kind.
func (Kind) Name() course.Kind { return course.Contest }

// Keys implements activity.Kind.
func (Kind) Keys() []string {
	return []string{
		"title", "challenges", activity.OpensKey, activity.ClosesKey, "entries", "worlds", "cases",
		"overall", "pass_mark", "freeze", "programs", "post", activity.RemindKey,
		"description", "teams", "series", "public", "allowance", "budget", "entry_by", "prompt_limit",
	}
}

// Timed implements activity.Kind.
func (Kind) Timed(*course.Scope, course.Activity) bool { return false }

const (
	longestTitle       = 80
	longestDescription = 2000
	mostInTeam         = 50
	mostTokens         = 2_000_000_000
)

var defaults = Rules{Challenges: firstWarrens, Quota: 16, Worlds: SharedWorlds, Cases: 64, Programs: PrivatePrograms}

// Configure implements activity.Kind.
func (kind Kind) Configure(s *course.Scope, a *course.Activity, isNew bool, settings setting.Values) error {
	if title, ok := settings["title"]; ok {
		a.Title = cmp.Or(strings.Join(strings.Fields(title), " "), string(a.ID))
		if utf8.RuneCountInString(a.Title) > longestTitle {
			return refusal.Invalid("A title may have at most %d characters.", longestTitle).At("title")
		}
	}
	k := load(s, *a)
	before := loadID(s, a.ID)
	if isNew && slices.Contains(SeriesNames(s), string(a.ID)) {
		return refusal.Conflict("`%s` is the name of a series here. Give the contest another id.", a.ID).At("id")
	}
	if isNew {
		k.Rules = defaults
	}
	for _, key := range kind.Keys() { // in order, since cases depends on worlds
		if text, ok := settings[key]; ok {
			if err := k.set(key, strings.TrimSpace(text)); err != nil {
				return refusal.OfField(key, err)
			}
		}
	}
	if k.EntryBy == ByPrompt && k.Allowance == 0 {
		return refusal.Invalid("With `entry_by: prompt`, nobody can enter without an `allowance` of model tokens, such as 50000.").At("allowance")
	}
	if !isNew {
		if err := k.checkChange(before); err != nil {
			return err
		}
	}
	k.save()
	if !isNew && k.overall() != before.overall() {
		k.rebuildBoards(time.Time{})
	}
	return nil
}

// set applies one setting. An empty text asks for its default.
func (k *contest) set(key, text string) (err error) {
	switch key {
	case "challenges":
		hadDefaultCases := k.Cases == k.defaultCases()
		k.Challenges, err = parseChallenges(cmp.Or(text, FormatChallenges(defaults.Challenges)))
		if hadDefaultCases {
			k.Cases = k.defaultCases()
		}
	case "entries":
		k.Quota, err = setting.ParseInt(key, cmp.Or(text, strconv.Itoa(defaults.Quota)), 1, season.MaxEntries)
	case "worlds":
		was := k.Worlds
		text = cmp.Or(text, string(defaults.Worlds))
		k.Worlds, err = setting.ParseChoice(key, text, SharedWorlds, PersonalWorlds, PublicWorlds)
		if k.Worlds != was {
			k.Cases = k.defaultCases()
		}
	case "cases":
		k.Cases, err = setting.ParseInt(key, cmp.Or(text, strconv.Itoa(k.defaultCases())), 1, challenge.MaxCases)
		if err == nil && k.Worlds != SharedWorlds && k.Cases != fewCases {
			err = refusal.Invalid("`cases` is for shared worlds. With %s ones, an entry always meets %d.", k.Worlds, fewCases)
		}
	case "overall":
		k.Overall = ""
		if text != "" {
			k.Overall, err = setting.ParseChoice(key, text, standings.Cases, standings.Clears)
		}
	case "pass_mark":
		k.PassMark, err = parsePassMark(text)
	case "freeze":
		k.Freeze = 0
		if !setting.Unset(text) {
			k.Freeze, err = when.Duration(text)
		}
	case "programs":
		k.Programs, err = setting.ParseChoice(key, cmp.Or(text, string(defaults.Programs)), PrivatePrograms, PublicPrograms)
	case "post":
		err = k.setPost(text)
	case "description":
		k.Description, err = parseDescription(text)
	case "teams":
		k.Teams, err = optionalInt(key, text, mostInTeam)
	case "series":
		k.Series, err = k.parseSeries(text)
	case "public":
		k.Public, err = setting.ParseBool(key, cmp.Or(text, "no"))
	case "allowance":
		k.Allowance, err = optionalInt(key, text, mostTokens)
	case "budget":
		k.Budget, err = optionalInt(key, text, mostTokens)
	case "entry_by":
		k.EntryBy, err = setting.ParseChoice(key, cmp.Or(text, string(ByProgram)), ByProgram, ByPrompt)
	case "prompt_limit":
		k.PromptLimit, err = optionalInt(key, text, mostPromptLimit)
	}
	return err
}

// optionalInt reads a number from 1, or returns 0 for none.
func optionalInt(key, text string, most int) (int, error) {
	if setting.Unset(text) {
		return 0, nil
	}
	return setting.ParseInt(key, text, 1, most)
}

func parseDescription(text string) (string, error) {
	if setting.Unset(text) {
		return "", nil
	}
	if utf8.RuneCountInString(text) > longestDescription {
		return "", refusal.Invalid("A description may have at most %s characters.", phrase.Number(longestDescription))
	}
	return text, nil
}

// parseSeries reads a series' name, which `board` takes in place of a contest's id.
func (k *contest) parseSeries(text string) (string, error) {
	if setting.Unset(text) {
		return "", nil
	}
	name, err := course.ParseID(strings.Join(strings.Fields(text), "-"))
	if _, taken := k.s.Activity(course.ActivityID(name)); taken || name == string(k.ID) {
		return "", refusal.Conflict("`%s` is already an id here, so it cannot name a series. Choose another.", name)
	}
	return name, err
}

func (r Rules) defaultCases() int {
	if r.Worlds != SharedWorlds {
		return fewCases
	}
	cases := defaults.Cases
	for _, id := range r.Challenges {
		cases = max(cases, id.Guide().ContestCases)
	}
	return cases
}

func parsePassMark(text string) (int, error) {
	if setting.Unset(text) || strings.EqualFold(text, "par") {
		return 0, nil
	}
	n, err := strconv.Atoi(strings.TrimRight(text, "% \u00a0\u202f"))
	if err != nil || n < 1 || n > 100 {
		return 0, refusal.Invalid("`pass_mark` takes a whole percentage from 1%% to 100%%, such as `60%%`, not %q.",
			phrase.Shorten(text, 40))
	}
	return n, nil
}

// checkChange refuses a change of settings that would be unfair to those who have entered.
func (k *contest) checkChange(before *contest) error {
	fixed := func(key string) error {
		return refusal.Conflict("`%s` has opened, so its setting `%s` cannot change.", k.ID, key).
			And("Withdraw it and set up another, or leave it as it is.").At(key)
	}
	final := func(key string) error {
		return refusal.Conflict("The standings of `%s` are final, so its setting `%s` cannot change.", k.ID, key).
			And("For another round, set up a new contest.").At(key)
	}
	promised := func(key string) error {
		return refusal.Conflict("People have entered `%s`, so its setting `%s` cannot change.", k.ID, key).At(key)
	}
	entered := k.anyoneEntered()
	switch {
	case k.Started && !slices.Equal(k.Challenges, before.Challenges):
		return fixed("challenges")
	case k.Started && k.Worlds != before.Worlds:
		return fixed("worlds")
	case k.Started && k.Cases != before.Cases:
		return fixed("cases")
	case before.disclosed() && !k.Opens.Equal(before.Opens):
		return final(activity.OpensKey)
	case before.disclosed() && !k.Closes.Equal(before.Closes):
		return final(activity.ClosesKey)
	case before.disclosed() && k.Quota != before.Quota:
		return final("entries")
	case before.disclosed() && k.overall() != before.overall():
		return final("overall")
	case entered && k.Quota < before.Quota:
		return refusal.Conflict("People have entered `%s`, so its `entries` can only go up.", k.ID).At("entries")
	case entered && k.Public != before.Public:
		return promised("public")
	case entered && (k.EntryBy == ByPrompt) != (before.EntryBy == ByPrompt):
		return promised("entry_by")
	case entered && k.EntryBy == ByPrompt && k.LongestPrompt() != before.LongestPrompt():
		return promised("prompt_limit")
	case k.Teams < before.Teams && k.largestTeam() > 0 && k.Teams < max(2, k.largestTeam()):
		return refusal.Conflict("`%s` has teams already, so its `teams` must be at least %d.", k.ID, max(2, k.largestTeam())).At("teams")
	}
	return nil
}

func (k *contest) anyoneEntered() bool {
	for _, who := range entrants.Scan(k.s.Tx, k.key()) {
		if who.Entries > 0 {
			return true
		}
	}
	_, waiting := reservations.First(k.s.Tx, k.key())
	return waiting
}

// Settings implements activity.Kind.
func (Kind) Settings(s *course.Scope, a course.Activity) setting.Values {
	k := load(s, a)
	settings := setting.Values{
		"title": a.Title, "challenges": FormatChallenges(k.Challenges), "entries": strconv.Itoa(k.Quota),
		"worlds": string(k.Worlds), "overall": string(k.overall()), "programs": string(k.Programs),
	}
	if k.Worlds == SharedWorlds {
		settings["cases"] = strconv.Itoa(k.Cases)
	}
	if k.PassMark > 0 {
		settings["pass_mark"] = strconv.Itoa(k.PassMark) + "%"
	}
	if k.Freeze > 0 {
		settings["freeze"] = when.FormatDuration(k.Freeze)
	}
	if p, ok := postings.Get(s.Tx, k.postingKey(standings.All, 0)); ok {
		settings["post"] = p.Plan
	}
	for key, n := range map[string]int{"teams": k.Teams, "allowance": k.Allowance, "budget": k.Budget, "prompt_limit": k.PromptLimit} {
		if n > 0 {
			settings[key] = strconv.Itoa(n)
		}
	}
	for key, text := range map[string]string{"description": k.Description, "series": k.Series} {
		if text != "" {
			settings[key] = text
		}
	}
	if k.Public {
		settings["public"] = "yes"
	}
	if k.EntryBy == ByPrompt {
		settings["entry_by"] = string(ByPrompt)
	}
	return settings
}

var (
	// rangeMark is whatever people put between the ends of a range.
	rangeMark = regexp.MustCompile(`[\s\p{Z}]*(\p{Pd}|−|\.\.+|…|\bto\b)[\s\p{Z}]*`)
	filler    = strings.NewReplacer("challenge-", "", "and", " ", "[", " ", "]", " ", ",", " ", ";", " ")
)

// parseChallenges reads ranges and numbers, such as "1-3, 7", into rising order.
func parseChallenges(text string) ([]challenge.ID, error) {
	var ids []challenge.ID
	text = rangeMark.ReplaceAllString(filler.Replace(strings.ToLower(text)), "-")
	for word := range strings.FieldsSeq(text) {
		more, err := parseRange(word)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
		slices.Sort(ids)
		ids = slices.Compact(ids)
		if len(ids) > season.MaxChallenges {
			return nil, refusal.Invalid("A contest may have at most %d challenges.", season.MaxChallenges)
		}
	}
	if len(ids) == 0 {
		return nil, refusal.Invalid("`challenges` takes a range or a list, such as `1001-1004` or `1, 3, 7`.")
	}
	return ids, nil
}

func parseRange(word string) ([]challenge.ID, error) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, err := challenge.ParseID(from)
	if err != nil {
		return nil, err
	}
	last, err := challenge.ParseID(to)
	if err != nil {
		return nil, err
	}
	if last < first {
		return nil, refusal.Invalid("The range `%d-%d` runs backwards. Did you mean `%d-%d`?", first, last, last, first)
	}
	var ids []challenge.ID
	for id := first; id <= last; id++ {
		if err := id.Validate(); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// FormatChallenges writes rising ids as people type them: "1-3, 7".
func FormatChallenges(ids []challenge.ID) string {
	var runs []string
	for len(ids) > 0 {
		n := 1
		for n < len(ids) && ids[n] == ids[n-1]+1 {
			n++
		}
		if n == 1 {
			runs = append(runs, strconv.Itoa(int(ids[0])))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", ids[0], ids[n-1]))
		}
		ids = ids[n:]
	}
	return strings.Join(runs, ", ")
}
