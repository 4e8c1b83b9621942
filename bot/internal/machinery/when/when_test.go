package when

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"
)

var (
	berlin = zoneNamed("Europe/Berlin")
	now    = time.Date(2027, time.January, 8, 18, 0, 30, 0, berlin) // a Friday
)

func zoneNamed(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return zone
}

func TestStart(t *testing.T) {
	for want, forms := range map[string][]string{
		"Mon 18 Jan 2027 17:30 CET": {
			"2027-01-18 17:30", "2027-01-18T17:30", "2027-01-18T16:30:00Z", "2027-01-18T11:30:00.000-05:00",
			"18 Jan 2027 5:30pm", "January 18th, 2027 at 5:30\u202fPM", "5.30 p.m. on the 18th of January.",
			"Mon, 18 Jan 2027 22:00:00 +0530", "18.01.2027 17:30", "18/01/2027 17h30", "1/18/2027 5:30 pm",
			"“2027‑01‑18\u00a017:30”", "2027/1/18 16:30 UTC", "jan 18 18:30 (GMT+2)", "18-JAN-2027 17:30",
			"Mon 18 Jan 2027 17:30 CET", "5:30pm Jan 18",
		},
		"Mon 18 Jan 2027 00:00 CET":  {"2027-01-18", "Jan 18", "Jan. 18", "18.1.", "monday 18 january", "Jan 18 12am"},
		"Fri 8 Jan 2027 18:00 CET":   {"now", "NOW", "friday 18:00", "6pm"},
		"Fri 8 Jan 2027 00:00 CET":   {"today", "friday", "Jan 8"},
		"Fri 15 Jan 2027 17:00 CET":  {"friday 17:00", "Fri 5pm", "next friday at 5 pm", "17:00 on friday"},
		"Sat 9 Jan 2027 12:00 CET":   {"noon", "tomorrow 12pm", "noon sat", "12:00 next saturday"},
		"Thu 7 Jan 2027 00:00 CET":   {"Jan 7", "thursday 7 jan"},
		"Mon 14 Dec 2026 00:00 CET":  {"Monday 14 December", "14.12."},
		"Mon 1 Nov 2027 00:00 CET":   {"Nov 1"},
		"Tue 29 Feb 2028 00:00 CET":  {"Feb 29"},
		"Sun 4 Apr 2027 00:00 CEST":  {"04/04/2027"},
		"Sun 1 Aug 2027 17:00 CEST":  {"5pm August 1"},
		"Sun 31 Oct 2027 02:30 CET":  {"2027-10-31 02:30 +01:00", "2027-10-31 02:30 cet"},
		"Sun 31 Oct 2027 02:30 CEST": {"2027-10-31 02:30+02", "2027-10-31 02:30 CEST"},
		"Wed 1 Sep 2027 17:00 CEST":  {"5pm Sept 1"},
	} {
		for _, text := range forms {
			got, err := Start(text, now, berlin)
			if err != nil || Format(got, berlin) != want {
				t.Errorf("Start(%q) = %s, %v; want %s", text, Format(got, berlin), err, want)
			}
		}
	}
}

func TestEnd(t *testing.T) {
	for _, c := range []struct{ text, zone, want string }{
		{"2027-01-18 23:59", "Europe/Berlin", "2027-01-18T23:59:59.999999999+01:00"},
		{"2027-03-28", "Europe/Berlin", "2027-03-28T23:59:59.999999999+02:00"},
		{"2027-01-18 UTC", "Europe/Berlin", "2027-01-19T00:59:59.999999999+01:00"},
		{"now", "Europe/Berlin", "2027-01-08T18:00:30+01:00"},
		{"2024-09-07", "America/Santiago", "2024-09-07T23:59:59.999999999-04:00"}, // no midnight follows
		{"2024-04-06", "America/Santiago", "2024-04-06T23:59:59.999999999-04:00"}, // its last hour comes twice
	} {
		got, err := End(c.text, now, zoneNamed(c.zone))
		if err != nil || got.Format(time.RFC3339Nano) != c.want {
			t.Errorf("End(%q) = %s, %v; want %s", c.text, got.Format(time.RFC3339Nano), err, c.want)
		}
	}
}

func TestRefusedDates(t *testing.T) {
	for text, want := range map[string]string{
		"03/04/2027":           "3 Apr 2027 or 4 Mar 2027",
		"2027-03-28 02:30":     "no 02:30 on 28 Mar 2027 in Europe/Berlin",
		"2027-10-31 02:30":     "2027-10-31 02:30 +02:00 for the first, or 2027-10-31 02:30 +01:00 for the second",
		"Feb 30":               "no such day",
		"2027-02-29":           "no such day",
		"13/13/2027":           "no such day",
		"Tue 18 Jan 2027":      "is a Monday, not a Tuesday",
		"18/01/27":             "four digits",
		"0227-01-18":           "year",
		"friday midnight":      "23:59",
		"jan 18 25:00":         "not a time of day",
		"jan 18 13am":          "not a time of day",
		"jan 18 5pm EST":       "is on CET, not EST",
		"jan 18 17:00-18:00":   "not an offset",
		"jan 18 5":             "can't read",
		"friday 9:00 or 10:00": "can't read",
		"next week":            "can't read",
		"":                     "can't read",
	} {
		if _, err := End(text, now, berlin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("End(%q): %v; want an error with %q", text, err, want)
		}
	}
}

func TestWrittenDatesReadBack(t *testing.T) {
	var zones []*time.Location
	for _, name := range []string{"UTC", "Europe/Berlin", "Europe/London", "America/Santiago", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Asia/Kolkata", "Africa/Nairobi", "Europe/Moscow"} {
		zones = append(zones, zoneNamed(name))
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom(zones).Draw(t, "zone")
		at := now.AddDate(0, 0, rapid.IntRange(0, 700).Draw(t, "days")).In(zone)
		if _, change := at.ZoneBounds(); !change.IsZero() {
			at = change
		}
		at = at.Truncate(time.Minute).Add(time.Duration(rapid.IntRange(-90, 90).Draw(t, "minutes")) * time.Minute)
		for _, text := range []string{Exact(at, zone), Format(at, zone)} {
			if got, err := Start(text, now, zone); err != nil || !got.Equal(at) {
				t.Fatalf("Start(%q) = %s, %v; want %s", text, got, err, at)
			}
		}
	})
}

func FuzzSpan(f *testing.F) {
	for _, seed := range []string{"2027-01-18T16:30:00Z", "Mon 18 Jan 5.30 p.m. CET", "18/01/2027", "next fri noon utc+1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, last, err := span(text, now, berlin)
		if err == nil && (last.Before(first) || last.Sub(first) > 25*time.Hour) {
			t.Errorf("%q runs from %s to %s", text, first, last)
		}
	})
}
