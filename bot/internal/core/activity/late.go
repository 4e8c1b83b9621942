package activity

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

const mostPoints = 10_000

// setGrading applies the keys that say what an activity is worth, and what lateness costs.
func setGrading(s *course.Scope, a *course.Activity, settings setting.Values) (err error) {
	if text, ok := settings[PointsKey]; ok {
		if a.Points, err = parsePoints(text); err != nil {
			return err
		}
	}
	if text, ok := settings[DueKey]; ok {
		if a.Due, err = closing(s, cmp.Or(a.Due, a.Opens), text); err != nil {
			return refusal.OfField(DueKey, err)
		}
	}
	if text, ok := settings[LateKey]; ok {
		if a.Late, err = parseLate(text); err != nil {
			return err
		}
	}
	return checkDue(s, *a, settings)
}

// checkDue refuses a due date that is not between the opening and the close, at a key that has just been set.
func checkDue(s *course.Scope, a course.Activity, settings setting.Values) error {
	var r *refusal.Error
	other := LateKey
	switch {
	case a.Due.IsZero() && a.Late > 0:
		r = refusal.Invalid("`late` needs a `due` date, after which work is late. To have neither, give `late=none` too.")
	case a.Due.IsZero():
		return nil
	case !a.Due.After(a.Opens):
		other = OpensKey
		r = refusal.Invalid("`%s` would be due (%s) before it opens (%s).", a.ID, s.Date(a.Due), s.Date(a.Opens))
	case !a.Closes.IsZero() && a.Due.After(a.Closes):
		other = ClosesKey
		r = refusal.Invalid("`%s` would be due (%s) after it closes (%s). Move both dates.", a.ID, s.Date(a.Due), s.Date(a.Closes))
	default:
		return nil
	}
	for _, key := range []string{DueKey, other} {
		if _, ok := settings[key]; ok {
			return r.At(key)
		}
	}
	return nil // it was closed early, and neither date is being set
}

func parsePoints(text string) (float64, error) {
	if setting.Unset(text) {
		return 0, nil
	}
	points, ok := setting.ParseDecimal(text)
	if !ok || points < 0.01 || points > mostPoints {
		return 0, refusal.Invalid("`points` takes a number above 0 and up to %s, not %q.", phrase.Number(mostPoints), phrase.Shorten(text, 40)).At(PointsKey)
	}
	return points, nil
}

var dailyRate = regexp.MustCompile(`^([0-9.,]+) ?%(?: ?(?:a|per|each|/) ?day)?$`)

// parseLate reads "10% a day".
func parseLate(text string) (float64, error) {
	if setting.Unset(text) {
		return 0, nil
	}
	if m := dailyRate.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); m != nil {
		if rate, ok := setting.ParseDecimal(m[1]); ok && rate <= 100 {
			return rate, nil
		}
	}
	return 0, refusal.Invalid("`late` takes up to 100%% for each day, as in `late=10%% a day`. It cannot be %q.", phrase.Shorten(text, 40)).At(LateKey)
}
