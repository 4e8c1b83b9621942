package when

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// shortestPeriod keeps a schedule from flooding a channel.
const shortestPeriod = 10 * time.Minute

// A Schedule is a set of recurring wall times. The zero Schedule never fires.
type Schedule struct {
	text string
	cron cron.Schedule
}

// ParseSchedule reads "friday 17:00", "mon and thu 9am", "mon-fri 8:30" or
// "day 9:00", each with an optional "every", or a cron line.
func ParseSchedule(typed string) (Schedule, error) {
	unreadable := fmt.Errorf("I can't read %s as a schedule. "+
		"Write it like friday 17:00, day 9:00 or the cron line 0 17 * * 5. Times are in the course's time zone.",
		quote(typed))
	text := strings.TrimPrefix(normalize(typed), "every ")
	if len(text) > longestText {
		return Schedule{}, unreadable
	}
	var p parts
	days, err := p.takeClock(normalize(punctuation.Replace(text)))
	if err != nil {
		return Schedule{}, err
	}
	fields := strings.Fields(text)
	if p.timed {
		days = dayRange.ReplaceAllString(dayWords.Replace(days), "-")
		list, ok := weekdaysIn(strings.Fields(strings.ReplaceAll(days, "/", " ")))
		if !ok || digits.MatchString(days) || p.offset != nil || p.zoneName != "" {
			return Schedule{}, unreadable
		}
		at := time.Time{}.Add(p.clock)
		text = list.inWords() + at.Format(" 15:04")
		fields = []string{strconv.Itoa(at.Minute()), strconv.Itoa(at.Hour()), "*", "*", list.cronField()}
	} else if len(fields) == 5 {
		// The library knows no 7 for Sunday, and no range that passes Sunday.
		if list, ok := weekdaysIn(strings.Split(fields[4], ",")); ok && len(list) > 0 {
			fields[4] = list.cronField()
		}
	}
	line := strings.Join(fields, " ")
	parsed, err := cron.ParseStandard(line)
	// The library also reads "@every 1h", whose times depend on when it is asked.
	if _, onTheClock := parsed.(*cron.SpecSchedule); err != nil || !onTheClock {
		return Schedule{}, unreadable
	}
	s := Schedule{text: text, cron: parsed}
	if err := s.checkPeriod(); err != nil {
		return Schedule{}, err
	}
	return s, nil
}

// checkPeriod refuses a schedule that never fires, or that fires too often.
func (s Schedule) checkPeriod() error {
	at := s.cron.Next(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC))
	if at.IsZero() {
		return fmt.Errorf("The schedule %s never comes round. Check its day and month.", quote(s.text))
	}
	// Every day on which it fires has the same times, so two days' worth show each gap.
	for range 2 * day / shortestPeriod {
		next := s.cron.Next(at)
		if next.IsZero() {
			break
		}
		if next.Sub(at) < shortestPeriod {
			return fmt.Errorf("The schedule %s comes round too often. Leave at least %s between posts.",
				quote(s.text), FormatDuration(shortestPeriod))
		}
		at = next
	}
	return nil
}

// Next returns the first firing later than after, or the zero time if there is
// none. A time that a clock change skips fires just after the gap; one that it
// repeats fires the first time only.
func (s Schedule) Next(after time.Time, zone *time.Location) time.Time {
	if s.cron == nil {
		return time.Time{}
	}
	for wall := s.cron.Next(wallOf(after, zone)); !wall.IsZero(); wall = s.cron.Next(wall) {
		if t := earliest(wall, zone); t.After(after) {
			return t
		}
	}
	return time.Time{}
}

// String returns the schedule, without "every", as ParseSchedule reads it.
func (s Schedule) String() string { return s.text }
