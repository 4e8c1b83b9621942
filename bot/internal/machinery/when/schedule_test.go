package when

import (
	"strings"
	"testing"
)

func TestSchedule(t *testing.T) {
	for _, c := range []struct{ typed, text, after, want string }{
		{"Every Friday at 5pm", "friday 17:00", "2027-03-20 00:00", "2027-03-26 17:00, 2027-04-02 17:00"},
		{"mon & thurs 9:00", "monday, thursday 09:00", "2027-01-18 09:00", "2027-01-21 09:00, 2027-01-25 09:00"},
		{"weekdays noon", "weekday 12:00", "2027-01-15 11:00", "2027-01-15 12:00, 2027-01-18 12:00"},
		{"day 2:30", "day 02:30", "2027-03-27 12:00", "2027-03-28 03:00, 2027-03-29 02:30"},
		{"day 2:30", "day 02:30", "2027-10-30 12:00", "2027-10-31 02:30 +02:00, 2027-11-01 02:30"},
		{"day 2:30", "day 02:30", "2027-10-31 02:10 +01:00", "2027-11-01 02:30"},
		{"0,30 * * * *", "0,30 * * * *", "2027-03-28 01:30", "2027-03-28 03:00, 2027-03-28 03:30"},
		{"*/10 9 * * MON", "*/10 9 * * mon", "2027-01-18 09:45", "2027-01-18 09:50, 2027-01-25 09:00"},
		{"30 6 * * 7", "30 6 * * 7", "2027-01-18 09:45", "2027-01-24 06:30, 2027-01-31 06:30"},
		{"0 9 * * 3,6-7", "0 9 * * 3,6-7", "2027-01-21 09:45", "2027-01-23 09:00, 2027-01-24 09:00, 2027-01-27 09:00"},
		{"0 9 * * 1-7/3", "0 9 * * 1-7/3", "2027-01-19 09:45", "2027-01-21 09:00, 2027-01-24 09:00, 2027-01-25 09:00"},
		{"0 9 * * SAT-SUN", "0 9 * * sat-sun", "2027-01-18 09:45", "2027-01-23 09:00, 2027-01-24 09:00, 2027-01-30 09:00"},
		{"Mon–Fri at 8am", "weekday 08:00", "2027-01-22 09:00", "2027-01-25 08:00"},
		{"saturday to monday - 8:00", "saturday, sunday, monday 08:00", "2027-01-24 09:00", "2027-01-25 08:00, 2027-01-30 08:00"},
		{"tue/thu 8:00", "tuesday, thursday 08:00", "2027-01-18 09:00", "2027-01-19 08:00, 2027-01-21 08:00"},
		{"weekends 10:00", "saturday, sunday 10:00", "2027-01-18 09:00", "2027-01-23 10:00"},
		{"0 9 29 2 *", "0 9 29 2 *", "2027-01-18 09:45", "2028-02-29 09:00"},
	} {
		s, err := ParseSchedule(c.typed)
		if err != nil || s.String() != c.text {
			t.Errorf("ParseSchedule(%q) = %q, %v; want %q", c.typed, s, err, c.text)
		}
		at, _ := Start(c.after, now, berlin)
		for want := range strings.SplitSeq(c.want, ", ") {
			if at = s.Next(at, berlin); Exact(at, berlin) != want {
				t.Errorf("%s fires at %s, want %s", s, Exact(at, berlin), want)
			}
		}
	}
}

func TestRefusedSchedules(t *testing.T) {
	for text, want := range map[string]string{
		"* * * * *": "too often", "0,55 0,23 * * *": "too often", "0 9 30 2 *": "never", "friday": "can't read",
		"@every 1h": "can't read", "TZ=UTC": "can't read", "friday 17:00 utc": "time zone", "fryday 9:00": "can't read",
		"0 9 * * 8": "can't read", "3 9:00": "can't read", "day 25:00": "not a time of day", "": "can't read",
	} {
		if _, err := ParseSchedule(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseSchedule(%q): %v; want an error with %q", text, err, want)
		}
	}
}

func FuzzSchedule(f *testing.F) {
	f.Add("every mon and fri 5pm")
	f.Add("*/15 9-17 * * 1-5")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseSchedule(text)
		if err != nil {
			return
		}
		again, err := ParseSchedule(s.String())
		if next := s.Next(now, berlin); err != nil || !next.After(now) || !again.Next(now, berlin).Equal(next) {
			t.Errorf("%q, written as %q, fires at %s and reads back with %v", text, s, next, err)
		}
	})
}
