package classroom

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/language"
)

// Keys are a course's own settings.
var Keys = []string{"title", "timezone", "members", "language"}

const longestTitle = 100

// A Change is what Configure did.
type Change struct {
	Keys     []string // those whose values changed
	Settings setting.Values
	// NoRoster says that the course admits only those on its roster, and has none.
	NoRoster bool
}

// Configure changes a course's settings.
func Configure(by course.Teacher, settings setting.Values) (Change, error) {
	s := by.Scope
	before := Settings(s.Course)
	if title, ok := settings["title"]; ok {
		if utf8.RuneCountInString(title) > longestTitle {
			return Change{}, refusal.Invalid("A title may have at most %d characters.", longestTitle).At("title")
		}
		s.Course.Title = cmp.Or(phrase.Shorten(title, longestTitle), course.DefaultTitle)
	}
	if name, ok := settings["timezone"]; ok {
		zone, err := findZone(name)
		if err != nil {
			return Change{}, err
		}
		s.Course.Timezone = zone
	}
	if text, ok := settings["members"]; ok {
		admission, err := setting.ParseChoice("members", cmp.Or(text, string(course.ByChannel)), course.ByChannel, course.Anyone, course.ByRoster)
		if err != nil {
			return Change{}, err
		}
		s.Course.Members = admission
	}
	if typed, ok := settings["language"]; ok {
		tag, err := course.ParseLanguage(cmp.Or(typed, language.English))
		if err != nil {
			return Change{}, err
		}
		s.Course.Language = tag
		if tag == language.English {
			s.Course.Language = ""
		}
	}
	s.SaveCourse()

	change := Change{Settings: Settings(s.Course), NoRoster: s.Course.Members == course.ByRoster && len(s.Students()) == 0}
	for _, key := range Keys {
		if change.Settings[key] != before[key] {
			change.Keys = append(change.Keys, key)
		}
	}
	return change, nil
}

// Settings returns a course's settings, as the course file would have them.
func Settings(c course.Course) setting.Values {
	return setting.Values{"title": c.Title, "timezone": cmp.Or(c.Timezone, "UTC"), "members": string(c.Members), "language": cmp.Or(c.Language, language.English)}
}

var regions = []string{"", "Europe/", "America/", "Asia/", "Africa/", "Australia/", "Pacific/", "Atlantic/", "Indian/"}

// findZone returns the proper name of a zone that was typed in any letter
// case, with spaces, or as its city alone.
func findZone(typed string) (string, error) {
	name := strings.ReplaceAll(strings.TrimSpace(typed), " ", "_")
	if name == "" || strings.EqualFold(name, "UTC") || strings.EqualFold(name, "GMT") {
		return "", nil
	}
	for _, region := range regions {
		for _, spelling := range []string{capitalise(name), name} {
			// A bare "EST" or "Local" would load, and be an hour out all summer or differ by machine.
			if _, err := time.LoadLocation(region + spelling); err == nil && strings.Contains(region+spelling, "/") {
				return region + spelling, nil
			}
		}
	}
	return "", refusal.Invalid("%q is no time zone that the bot knows. Name a region and a city, such as `Europe/Berlin` or `America/New_York`, so that daylight saving is followed.", phrase.Shorten(typed, 60)).At("timezone")
}

func capitalise(name string) string {
	letters := []rune(strings.ToLower(name))
	for i, r := range letters {
		if i == 0 || !unicode.IsLetter(letters[i-1]) {
			letters[i] = unicode.ToUpper(r)
		}
	}
	return strings.NewReplacer("_Es_", "_es_", "_Of_", "_of_", "-Au-", "-au-", "Us/", "US/").Replace(string(letters))
}
