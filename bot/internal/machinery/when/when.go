// Package when reads dates, durations and schedules as people type them, and
// writes them back.
//
// Text is first split into parts, with no clock and no zone. The
// parts then pick a wall time: a reading of a calendar and a clock, held in
// a time.Time in UTC so that arithmetic on it never meets a clock change. Only
// at the end does a wall time become an instant in the course's zone.
//
// Whatever could mean two instants is refused, never guessed. Every error is
// a whole sentence, fit to show to the person who typed the text.
package when

import (
	"fmt"
	"strings"
	"time"

	"github.com/agon-chat/agon/internal/base/plaintext"
)

const (
	day         = 24 * time.Hour
	dateLayout  = "2 Jan 2006"
	exactLayout = "2006-01-02 15:04"

	// longestText bounds the text that is read, and that an error repeats.
	longestText = 100
)

// Start reads the moment at which something begins. A date alone is the start
// of that day.
func Start(text string, now time.Time, zone *time.Location) (time.Time, error) {
	first, _, err := span(text, now, zone)
	return first, err
}

// End reads the moment at which something ends: the last instant of the minute
// that text names or, with a date alone, of that day. "now" is now.
func End(text string, now time.Time, zone *time.Location) (time.Time, error) {
	_, last, err := span(text, now, zone)
	return last, err
}

// span returns the first and the last instant that text names.
func span(text string, now time.Time, zone *time.Location) (first, last time.Time, err error) {
	if normalize(text) == "now" {
		return now.In(zone), now.In(zone), nil
	}
	p, err := parseParts(text)
	if err != nil {
		return first, last, err
	}
	in := zone
	if p.offset != nil {
		in = p.offset
	}
	date, err := p.day(wallOf(now, in))
	if err != nil {
		return first, last, err
	}
	if !p.timed {
		return earliest(date, in).In(zone), earliest(date.Add(day), in).Add(-1).In(zone), nil
	}
	first, err = uniqueInstant(date.Add(p.clock), in, p.zoneName)
	if err != nil {
		return first, last, err
	}
	return first.In(zone), first.Truncate(time.Minute).Add(time.Minute - 1).In(zone), nil
}

// Format writes t for a person: "Mon 18 Jan 2027 23:59 CET".
func Format(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("Mon 2 Jan 2006 15:04 MST")
}

// Exact writes t's minute for a course file: "2027-01-18 23:59", with an
// offset only where a clock change makes that minute happen twice.
func Exact(t time.Time, zone *time.Location) string {
	if len(instants(wallOf(t, zone), zone)) > 1 {
		return t.In(zone).Format(exactLayout + " -07:00")
	}
	return t.In(zone).Format(exactLayout)
}

// normalize lowers text and drops the quotes, spaces and full stop around it.
func normalize(text string) string {
	text = strings.Join(strings.Fields(strings.ToLower(plaintext.Straighten(text))), " ")
	return strings.TrimRight(strings.TrimLeft(text, "\"'` "), "\"'` .!")
}

// quote repeats what was typed, cut short if it is long.
func quote(text string) string {
	return fmt.Sprintf("%.*q", longestText, strings.TrimSpace(plaintext.Straighten(text)))
}
