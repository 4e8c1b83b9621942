package grade

import (
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// ParseScore reads a score as staff type it: "85", "87.5", "85%", "17/20" or "excused". It gives the score out of 100.
func ParseScore(typed string) (score float64, excused bool, err error) {
	text := strings.ToLower(strings.TrimSpace(typed))
	if text == "excused" || text == "ex" {
		return 0, true, nil
	}
	top, bottom, isFraction := strings.Cut(text, "/")
	if !isFraction {
		top, bottom = strings.TrimSuffix(text, "%"), "100"
	}
	points, pointsOK := setting.ParseDecimal(top)
	outOf, outOfOK := setting.ParseDecimal(bottom)
	if !pointsOK || !outOfOK || outOf == 0 || points > outOf {
		return 0, false, badScore(phrase.Shorten(typed, 40))
	}
	return min(100, 100*points/outOf), false, nil
}

func badScore(typed string) error {
	return refusal.Invalid("`score` takes a number from 0 to 100, points such as `17/20`, or `excused`. It cannot be %q.", typed).At("score")
}
