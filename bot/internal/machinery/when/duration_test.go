package when

import (
	"strings"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for want, forms := range map[string][]string{
		"20 min":     {"20m", "20 min", "20 Mins.", "20-minute", "1200s", "20m0s"},
		"1 h 30 min": {"1h30", "1H30M", "1.5 hours", "1,5 h", "90\u00a0minutes", "1 hour and 30 minutes", "1 hr, 30 min"},
		"2 d":        {"2d", "48h", "2 days"},
		"7 d":        {"a week", "1w"},
		"0 s":        {"0m"},
	} {
		for _, text := range forms {
			if got, err := Duration(text); err != nil || FormatDuration(got) != want {
				t.Errorf("Duration(%q) = %s, %v; want %s", text, got, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"20": "20m for minutes", "": "can't read", "-5m": "can't read", "1:30": "can't read", "1 month": "can't read",
		"1,000 min": "can't read", "5m 5m": "can't read", "2d 17": "can't read", "5s3": "can't read", "99999999999999999999d": "too long",
	} {
		if _, err := Duration(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Duration(%q): %v; want an error with %q", text, err, want)
		}
	}
}

func TestShift(t *testing.T) {
	for _, c := range []struct{ from, text, want string }{
		{"2027-03-27 23:59", "+2d", "2027-03-29 23:59"},
		{"2027-03-27 23:59", "+ 1 week", "2027-04-03 23:59"},
		{"2027-03-27 23:59", "1 day 3h", "2027-03-29 02:59"},
		{"2027-03-27 23:59", "+24h", "2027-03-29 00:59"},
		{"2027-03-27 02:30", "+1d", "2027-03-28 03:30"},
		{"2027-10-30 02:30", "+1d", "2027-10-31 02:30 +01:00"},
	} {
		from, _ := End(c.from, now, berlin)
		want, _ := End(c.want, now, berlin)
		if got, ok := Shift(c.text, from, berlin); !ok || !got.Equal(want) {
			t.Errorf("%s %s = %s, %v; want %s", c.from, c.text, got, ok, want)
		}
	}
	for _, text := range []string{"18 Jan", "2027-01-18", "friday", "5pm", "+2", "17:00"} {
		if got, ok := Shift(text, now, berlin); ok {
			t.Errorf("Shift(%q) = %s, want none", text, got)
		}
	}
}

func FuzzDuration(f *testing.F) {
	f.Add("1h30")
	f.Add("1.5 weeks and 3 s")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Duration(text)
		if err != nil {
			return
		}
		if again, err := Duration(FormatDuration(d)); err != nil || again != d || d < 0 || d > 10*366*24*time.Hour {
			t.Errorf("%q is %s, which reads back as %s, %v", text, d, again, err)
		}
	})
}
