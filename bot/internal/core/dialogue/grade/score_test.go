package grade_test

import (
	"reflect"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

func TestScoresAsStaffTypeThem(t *testing.T) {
	for typed, want := range map[string]grade.Score{
		"87.5": {Percent: 87.5}, "87,5%": {Percent: 87.5}, " 17 / 20": {Percent: 85}, "0": {}, "2.5/2.5": {Percent: 100},
		"Excused": {Excused: true}, "Evidence:6, style: 2.5": {Rows: map[string]float64{"evidence": 6, "style": 2.5}},
	} {
		if got, err := grade.ParseScore(typed); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "-1", "100.1", "21/20", "0/0", "NaN", "1e1", "B+", "a:1,a:2", "a:", "a:2,5"} {
		if _, err := grade.ParseScore(typed); err == nil {
			t.Errorf("%q was taken", typed)
		}
	}
}

func FuzzParseScore(f *testing.F) {
	for _, typed := range []string{"17/20", "87,5%", "ex", "a:1,b:2"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		score, err := grade.ParseScore(typed)
		_, refused := refusal.As(err)
		if inRange := score.Percent >= 0 && score.Percent <= 100; !inRange || err != nil && !refused {
			t.Errorf("%q: got %+v, %v", typed, score, err)
		}
	})
}
