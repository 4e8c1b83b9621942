package when

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// longestDuration is far beyond any course, and far short of overflow.
const longestDuration = 3650 * day

type unit struct {
	size  time.Duration
	names []string // FormatDuration writes the first
}

var units = []unit{
	{7 * day, []string{"w", "wk", "wks", "week", "weeks"}},
	{day, []string{"d", "day", "days"}},
	{time.Hour, []string{"h", "hr", "hrs", "hour", "hours"}},
	{time.Minute, []string{"min", "m", "mins", "minute", "minutes"}},
	{time.Second, []string{"s", "sec", "secs", "second", "seconds"}},
}

// amountPattern matches a number and its unit. A comma before three digits
// may be a separator of thousands, so it is no decimal point here.
var amountPattern = regexp.MustCompile(`^(\d*\.\d+|\d+,\d\d?|\d+|an? )[ -]?([a-z]*)\.?(?:,? and |, | |)`)

// Duration reads a length of time: 20m, 20 min, 1h30, 1.5 hours, 2d.
func Duration(text string) (time.Duration, error) {
	days, rest, err := parseDuration(text)
	return days + rest, err
}

// Shift reads a length of time such as "+2d" or "3 hours" and adds it to from.
// Days and weeks are added on zone's calendar, so that a clock change does not
// move the hour. It reports false if text is no length of time.
func Shift(text string, from time.Time, zone *time.Location) (time.Time, bool) {
	days, rest, err := parseDuration(strings.TrimPrefix(normalize(text), "+"))
	if err != nil {
		return time.Time{}, false
	}
	if days > 0 {
		wall := wallOf(from, zone).Add(days)
		if found := instants(wall, zone); len(found) > 0 {
			from = found[len(found)-1] // of two, an extension gets the later
		} else {
			from = byOffsetAt(wall.Add(-day), wall, zone)
		}
	}
	return from.Add(rest).In(zone), true
}

// parseDuration returns the whole days that were typed as days or weeks, and separately the rest.
func parseDuration(typed string) (days, rest time.Duration, err error) {
	unreadable := fmt.Errorf("I can't read %s as a length of time. Write it like 20m, 1h30 or 2 days.", quote(typed))
	text := normalize(typed)
	if text == "" || len(text) > longestText {
		return 0, 0, unreadable
	}
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return 0, 0, fmt.Errorf("%s needs a unit. Write %[2]sm for minutes, %[2]sh for hours or %[2]sd for days.",
			quote(typed), text)
	}
	for previous := -1; text != ""; {
		m := amountPattern.FindStringSubmatch(text)
		if m == nil {
			return 0, 0, unreadable
		}
		text = text[len(m[0]):]
		u := slices.IndexFunc(units, func(u unit) bool { return slices.Contains(u.names, m[2]) })
		if m[2] == "" && text == "" && previous >= 0 && units[previous].size <= time.Hour {
			u = previous + 1 // 1h30
		}
		if u <= previous || u == len(units) {
			return 0, 0, unreadable
		}
		previous = u
		seconds := amount(m[1]) * units[u].size.Seconds()
		if seconds > (longestDuration - days - rest).Seconds() {
			return 0, 0, fmt.Errorf("%s is too long. The most is ten years.", quote(typed))
		}
		part := time.Duration(math.Round(seconds)) * time.Second
		if units[u].size >= day {
			days, part = days+part.Truncate(day), part%day
		}
		rest += part
	}
	return days, rest, nil
}

func amount(text string) float64 {
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return 1 // "a week", "an hour"
	}
	return n
}

// FormatDuration writes d to the nearest second: "1 h 30 min", "45 s", "2 d".
func FormatDuration(d time.Duration) string {
	d = d.Round(time.Second)
	var parts []string
	for _, u := range units[1:] {
		if d >= u.size {
			parts = append(parts, fmt.Sprintf("%d %s", d/u.size, u.names[0]))
			d %= u.size
		}
	}
	if parts == nil {
		return "0 s"
	}
	return strings.Join(parts, " ")
}
