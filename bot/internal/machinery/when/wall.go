package when

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// wallOf returns what the calendar and the clock in zone read at t.
func wallOf(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// byOffsetAt turns a wall time into an instant by the offset in force at t.
func byOffsetAt(t, wall time.Time, zone *time.Location) time.Time {
	return wall.Add(t.Sub(wallOf(t, zone))).In(zone)
}

// instants returns, in order, the instants at which zone's clocks read wall:
// none if a clock change skips it, two if one repeats it.
func instants(wall time.Time, zone *time.Location) []time.Time {
	var found []time.Time
	for _, near := range []time.Time{wall.Add(-day), wall.Add(day)} {
		t := byOffsetAt(near, wall, zone)
		if wallOf(t, zone).Equal(wall) && !slices.ContainsFunc(found, t.Equal) {
			found = append(found, t)
		}
	}
	return found
}

// earliest returns the first instant at which zone's clocks read wall or later.
func earliest(wall time.Time, zone *time.Location) time.Time {
	if found := instants(wall, zone); len(found) > 0 {
		return found[0]
	}
	gapEnd, _ := byOffsetAt(wall.Add(-day), wall, zone).ZoneBounds()
	return gapEnd
}

// uniqueInstant returns the one instant at which zone's clocks read wall. A name such
// as "cet", if given, must be the zone's own at that instant.
func uniqueInstant(wall time.Time, zone *time.Location, name string) (time.Time, error) {
	found := instants(wall, zone)
	if len(found) == 0 {
		return time.Time{}, fmt.Errorf("There is no %s on %s in %s: the clocks go forward past it. Choose an earlier time, or %s.",
			wall.Format("15:04"), wall.Format(dateLayout), zone, earliest(wall, zone).Format("15:04"))
	}
	if name != "" {
		named := func(t time.Time) bool { return strings.EqualFold(t.Format("MST"), name) }
		i := slices.IndexFunc(found, named)
		if i < 0 {
			return time.Time{}, fmt.Errorf("On %s the course's time zone, %s, is on %s, not %s. "+
				"Leave the zone out, or give an offset such as -05:00.",
				wall.Format(dateLayout), zone, found[0].Format("MST"), strings.ToUpper(name))
		}
		if i == 1 || len(found) == 1 || !named(found[1]) {
			return found[i], nil
		}
	}
	if len(found) > 1 {
		return time.Time{}, fmt.Errorf("%s happens twice on %s in %s, as the clocks go back. "+
			"Write %s for the first, or %s for the second.",
			wall.Format("15:04"), wall.Format(dateLayout), zone, Exact(found[0], zone), Exact(found[1], zone))
	}
	return found[0], nil
}
