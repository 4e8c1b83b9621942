package activity

import "testing"

func TestLateRates(t *testing.T) {
	for text, want := range map[string]float64{"10% a day": 10, "2,5 %/day": 2.5, "100%": 100, "none": 0, "101%": -1, "10": -1, "10% an hour": -1} {
		if got, err := parseLate(text); got != max(want, 0) || (err != nil) != (want < 0) {
			t.Errorf("%q: got %g, %v", text, got, err)
		}
	}
}

func FuzzParseLate(f *testing.F) {
	f.Add("10% a day")
	f.Fuzz(func(t *testing.T, text string) {
		if rate, _ := parseLate(text); rate < 0 || rate > 100 {
			t.Errorf("%q gave %g", text, rate)
		}
	})
}
