package contest

import (
	"slices"
	"testing"
)

var sameChallenges = []string{
	"1-3, 7", "7,3,2,1", "1 – 3; 7", "1..3 7", "1 to 3 and 7", "[1, 2, 3, 7]", "Challenge-0001-challenge-0003, 7", "1-2,\u00a02-3, 7,",
}

func TestChallengesAreReadAsPeopleTypeThem(t *testing.T) {
	for _, text := range sameChallenges {
		if ids, err := parseChallenges(text); err != nil || FormatChallenges(ids) != "1-3, 7" {
			t.Errorf("%q is read as %v, %v", text, ids, err)
		}
	}
}

func FuzzParseChallenges(f *testing.F) {
	for _, text := range append(sameChallenges, "-", "1-", "1-2-3", "1-2147483647") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ids, err := parseChallenges(text)
		if err != nil {
			return
		}
		if again, err := parseChallenges(FormatChallenges(ids)); err != nil || !slices.Equal(again, ids) || !slices.IsSorted(ids) {
			t.Errorf("%q is read as %v, and that as %v, %v", text, ids, again, err)
		}
	})
}
