package when

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	dayWords = strings.NewReplacer("weekdays", "mon-fri", "weekday", "mon-fri", "weekends", "sat-sun", "weekend", "sat-sun")
	dayRange = regexp.MustCompile(` ?- ?\b| (?:to|through|thru|until) `)
	// notDays are the words of a schedule that name no day.
	notDays = append([]string{"and", "&", "every", "each", "weekly", "day", "daily", "everyday"}, fillers...)
)

// weekdays are the days on which a schedule fires. An empty list means every day.
type weekdays []time.Weekday

// weekdaysIn reads days and ranges of days, by name or by cron's number: "fri", "sat-mon", "1-7/2".
func weekdaysIn(words []string) (days weekdays, ok bool) {
	for _, word := range words {
		word = strings.Trim(word, "-")
		if word == "" || slices.Contains(notDays, word) {
			continue
		}
		span, every, stepped := strings.Cut(word, "/")
		from, to, ranged := strings.Cut(span, "-")
		first, last := dayNumber(from), dayNumber(cmp.Or(to, from))
		step, err := strconv.Atoi(cmp.Or(every, "1"))
		if first < 0 || last < 0 || err != nil || step < 1 || step > 7 || stepped && !ranged {
			return nil, false
		}
		if last < first {
			last += 7
		}
		for d := first; d <= last; d += step {
			days = append(days, time.Weekday(d%7))
		}
	}
	return days, true
}

// dayNumber returns a day's number in cron, where 0 and 7 are both Sunday, or -1.
func dayNumber(word string) int {
	if d, ok := weekdayNamed(word); ok {
		return int(d)
	}
	return slices.Index(strings.Split("01234567", ""), word)
}

func (days weekdays) cronField() string {
	return cmp.Or(days.join(",", func(d time.Weekday) string { return strconv.Itoa(int(d)) }), "*")
}

func (days weekdays) inWords() string {
	if days.cronField() == "1,2,3,4,5" {
		return "weekday"
	}
	return cmp.Or(strings.ToLower(days.join(", ", time.Weekday.String)), "day")
}

func (days weekdays) join(separator string, name func(time.Weekday) string) string {
	names := make([]string, len(days))
	for i, d := range days {
		names[i] = name(d)
	}
	return strings.Join(names, separator)
}
