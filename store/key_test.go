package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestKeysSortAndNestAsTheirParts(t *testing.T) {
	part := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]byte("\x00 !\"0a}~\x7f\xff")), 0, 3), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		tuples := rapid.SliceOfN(rapid.SliceOfN(part, 0, 3), 10, 10).Draw(t, "tuples")
		for _, a := range tuples {
			for _, b := range tuples {
				equal(t, cmp.Compare(K(a...), K(b...)), slices.Compare(a, b))
				equal(t, strings.HasPrefix(string(K(a...)), string(K(b...))), len(a) >= len(b) && slices.Equal(a[:len(b)], b))
			}
			var back Key
			data, _ := json.Marshal(K(a...))
			ok(t, json.Unmarshal(data, &back))
			equal(t, back, K(a...))
		}
	})
}

func TestNumbersAndTimesSortInOrder(t *testing.T) {
	instant := rapid.Custom(func(t *rapid.T) time.Time {
		seconds := rapid.Int64Range(time.Time{}.Unix(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).Unix())
		return time.Unix(seconds.Draw(t, "s"), rapid.Int64Range(0, 999_999_999).Draw(t, "ns"))
	})
	rapid.Check(t, func(t *rapid.T) {
		m, n := rapid.Int64().Draw(t, "m"), rapid.Int64().Draw(t, "n")
		equal(t, cmp.Compare(K().Int(m).Str("z"), K().Int(n).Str("z")), cmp.Compare(m, n))
		a, b := instant.Draw(t, "a"), instant.Draw(t, "b")
		equal(t, cmp.Compare(K().Time(a), K().Time(b.In(time.FixedZone("", 3600)))), a.Compare(b))
		equal(t, K().Time(time.Time{}) <= K().Time(a), true)
	})
}

// Keys are stored, so their encoding is part of the format.
func TestKeyEncoding(t *testing.T) {
	equal(t, K("a b", "é", "").Int(10).Int(-1).Time(time.Unix(5, 7)), "a!20b ~c3~a9  b10 -9223372036854775807 a5.000000007 ")
	long := strings.Repeat("x", 1000)
	equal(t, len(K(long)), longPart+33)
	equal(t, K(long+"a") == K(long+"b"), false)
}
