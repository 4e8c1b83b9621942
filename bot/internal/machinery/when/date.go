package when

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

var (
	yearFirst  = regexp.MustCompile(`^(\d{4})[-/. ]([a-z]+|\d\d?)[-/. ](\d\d?)$`)
	dayFirst   = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]+)\.?(?:[-/ ]?(\d{4}))?$`)
	monthFirst = regexp.MustCompile(`^([a-z]+)\.?[-/ ]?(\d\d?)(?:st|nd|rd|th)?(?:[-/ ](\d{4}))?$`)
	allNumbers = regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)(?:[-/.] ?(\d{4})|\.)?$`)
	shortYear  = regexp.MustCompile(`^\d\d?[-/.]\w+[-/.]\d\d$`)
)

// day returns the wall time at which the day in p starts. Now is a wall
// time too.
func (p *parts) day(now time.Time) (time.Time, error) {
	today := now.Truncate(day)
	if p.date == "" {
		return p.nextDay(now), nil
	}
	date, err := p.calendarDay(today)
	if err == nil && p.weekday != nil && *p.weekday != date.Weekday() {
		err = fmt.Errorf("%s is a %s, not a %s. Correct the date or the weekday.",
			date.Format(dateLayout), date.Weekday(), p.weekday)
	}
	return date, err
}

// nextDay returns the first day on which p's weekday and time of day
// have not yet gone by.
func (p *parts) nextDay(now time.Time) time.Time {
	date := now.Truncate(day)
	if p.afterToday || p.timed && date.Add(p.clock).Before(now.Truncate(time.Minute)) {
		date = date.Add(day)
	}
	for p.weekday != nil && date.Weekday() != *p.weekday {
		date = date.Add(day)
	}
	return date
}

func (p *parts) calendarDay(today time.Time) (time.Time, error) {
	switch p.date {
	case "yesterday":
		return today.Add(-day), nil
	case "today", "tonight":
		return today, nil
	case "tomorrow":
		return today.Add(day), nil
	}
	if m := yearFirst.FindStringSubmatch(p.date); m != nil {
		return p.dayOf(m[1], m[2], m[3], today)
	}
	if m := dayFirst.FindStringSubmatch(p.date); m != nil {
		return p.dayOf(m[3], m[2], m[1], today)
	}
	if m := monthFirst.FindStringSubmatch(p.date); m != nil {
		return p.dayOf(m[3], m[1], m[2], today)
	}
	if m := allNumbers.FindStringSubmatch(p.date); m != nil {
		return p.eitherOrder(m[3], m[1], m[2], today)
	}
	if shortYear.MatchString(p.date) {
		return time.Time{}, fmt.Errorf("I can't tell which part of %s is the year. Give all four digits, like 2027-01-18.",
			quote(p.date))
	}
	return time.Time{}, p.unreadable()
}

// eitherOrder reads a date whose day and month could be a and b, or b and a.
func (p *parts) eitherOrder(year, a, b string, today time.Time) (time.Time, error) {
	european, err := p.dayOf(year, b, a, today)
	american, americanErr := p.dayOf(year, a, b, today)
	switch {
	case americanErr != nil:
		return european, err
	case err == nil && !european.Equal(american):
		return time.Time{}, fmt.Errorf("%s could be %s or %s. Write the one you mean in that form.",
			quote(p.date), european.Format(dateLayout), american.Format(dateLayout))
	}
	return american, nil
}

// recently is how far in the past a date with no year may lie. An earlier day is read as next year's.
const recently = 60 * day

// dayOf returns a day of the calendar.
func (p *parts) dayOf(year, month, dayOfMonth string, today time.Time) (time.Time, error) {
	m, named := monthNamed(month)
	if !named {
		var err error
		m, err = strconv.Atoi(month)
		if err != nil {
			return time.Time{}, p.unreadable()
		}
	}
	d := numbers(dayOfMonth)[0]
	earliest := today.Add(-recently)
	first, last := earliest.Year(), today.Year()+8 // the longest wait for a 29 February
	if year != "" {
		first, last = numbers(year)[0], numbers(year)[0]
	}
	if first < 1970 || last > 2200 {
		return time.Time{}, fmt.Errorf("The year in %s looks like a slip. Use one from 1970 to 2200.", quote(p.typed))
	}
	for y := first; y <= last; y++ {
		date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
		if date.Day() == d && int(date.Month()) == m && (year != "" || !date.Before(earliest)) {
			return date, nil
		}
	}
	return time.Time{}, fmt.Errorf("There is no such day as %s. Check the day and the month.", quote(p.date))
}
