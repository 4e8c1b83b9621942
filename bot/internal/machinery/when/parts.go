package when

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// parts are the pieces of a typed date or time. Any of them may be missing.
type parts struct {
	typed string

	timed    bool
	clock    time.Duration  // since midnight
	offset   *time.Location // given in place of the course's zone
	zoneName string         // an abbreviation such as "cet"

	weekday    *time.Weekday
	afterToday bool   // "next friday" is never today
	date       string // the words that remain
}

var (
	punctuation = strings.NewReplacer(",", " ", "(", " ", ")", " ", "@", " ", "a.m", "am", "p.m", "pm")
	isoT        = regexp.MustCompile(`(\d)t(\d)`)
	fillers     = []string{"at", "on", "the", "of", "by", "this", "-"}

	// clockPattern finds a time of day, then the zone that may follow it.
	clockPattern = regexp.MustCompile(`(?:^| )(noon|midday|midnight|` +
		`\d\d?(?:[:.]\d\d){0,2} ?[ap]m\.?|\d\d?[:h]\d\d(?::\d\d(?:\.\d+)?)?)` +
		`(?: ?((?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|utc|gmt|z)| ([a-z]{1,3}[sdeam]t|msk|wib|wit|wita))?(?: |$)`)
	digits = regexp.MustCompile(`\d+`)
)

func parseParts(text string) (parts, error) {
	p := parts{typed: text}
	if len(text) > longestText {
		return p, p.unreadable()
	}
	rest, err := p.takeClock(isoT.ReplaceAllString(normalize(punctuation.Replace(normalize(text))), "$1 $2"))
	if err != nil {
		return p, err
	}
	var date []string
	for _, word := range strings.Fields(rest) {
		weekday, isWeekday := weekdayNamed(word)
		switch {
		case isWeekday && p.weekday == nil:
			p.weekday = &weekday
		case word == "next":
			p.afterToday = true
		case (word == "utc" || word == "gmt") && p.offset == nil:
			p.offset = time.UTC
		case !slices.Contains(fillers, word):
			date = append(date, word)
		}
	}
	p.date = strings.Join(date, " ")
	if p.weekday == nil && (p.afterToday || p.date == "" && !p.timed) {
		return p, p.unreadable()
	}
	return p, nil
}

func (p *parts) unreadable() error {
	return fmt.Errorf("I can't read %s as a date. Write it like 2027-01-18 23:59, 18 Jan 5pm or friday 17:00.", quote(p.typed))
}

// takeClock reads the time of day and its zone, and returns the other words.
func (p *parts) takeClock(text string) (rest string, err error) {
	m := clockPattern.FindStringSubmatch(text)
	if m == nil {
		return text, nil
	}
	before, after, _ := strings.Cut(text, m[0])
	p.timed = true
	p.clock, err = parseClock(m[1])
	if err != nil {
		return "", err
	}
	if m[2] != "" {
		p.offset, err = parseOffset(m[2])
	}
	if _, ok := weekdayNamed(m[3]); ok { // "sat" has the shape of a zone's name
		return before + " " + m[3] + " " + after, err
	}
	p.zoneName = m[3]
	return before + " " + after, err
}

func parseClock(text string) (time.Duration, error) {
	switch text {
	case "noon", "midday":
		return 12 * time.Hour, nil
	case "midnight", "24:00":
		return 0, errors.New("Midnight could be either end of the day. Write 23:59 for its end, or 00:00 for its start.")
	}
	n := append(numbers(text), 0, 0)
	hour, minute, second := n[0], n[1], n[2]
	am, pm := strings.Contains(text, "am"), strings.Contains(text, "pm")
	if hour > 23 || minute > 59 || second > 59 || am && hour > 12 || pm && hour == 0 {
		return 0, fmt.Errorf("%s is not a time of day. Write it like 17:30 or 5:30pm.", quote(text))
	}
	if am || pm {
		hour %= 12
	}
	if pm {
		hour += 12
	}
	return time.Duration(hour*3600+minute*60+second) * time.Second, nil
}

func parseOffset(text string) (*time.Location, error) {
	n := append(numbers(text), 0, 0)
	hours, minutes := n[0], n[1]
	if len(digits.FindString(text)) > 2 {
		hours, minutes = n[0]/100, n[0]%100
	}
	if hours > 14 || minutes > 59 {
		return nil, fmt.Errorf("%s is not an offset from UTC. Write one like +01:00 or -05:00.", quote(text))
	}
	seconds := hours*3600 + minutes*60
	if strings.Contains(text, "-") {
		seconds = -seconds
	}
	return time.FixedZone(text, seconds), nil
}

// numbers returns the runs of digits in text.
func numbers(text string) []int {
	var found []int
	for _, run := range digits.FindAllString(text, -1) {
		n, _ := strconv.Atoi(run) // too many digits give the largest int, which no check accepts
		found = append(found, n)
	}
	return found
}

func weekdayNamed(word string) (time.Weekday, bool) {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if abbreviates(word, d.String()+"s") || d == time.Wednesday && word == "weds" {
			return d, true
		}
	}
	return 0, false
}

func monthNamed(word string) (int, bool) {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return int(m), true
		}
	}
	return 0, false
}

func abbreviates(word, name string) bool {
	word = strings.TrimSuffix(word, ".")
	return len(word) >= 3 && strings.HasPrefix(strings.ToLower(name), word)
}
