package cups

import "testing"

func TestTheMedianOfAnEvenFieldLiesBetweenItsMiddleTwo(t *testing.T) {
	for want, values := range map[int][]int{7: {7}, 55: {70, 40}, 40: {70, 1, 40}} {
		if got := newHistogram(values).Median; got != want {
			t.Errorf("the median of %v is %d, want %d", values, got, want)
		}
	}
}
