package store

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/agon-chat/agon/store/internal/kv"
)

// Key is a tuple of parts, encoded so that keys sort as their tuples do and
// one key is a prefix of another exactly when its parts are. The zero Key has
// no parts. A Key is printable ASCII, so a record may hold one.
//
// A part may hold any bytes and be of any length, but long parts sort by
// their beginning only. Put refuses a key of more than 2,000 bytes, which
// takes at least seven parts.
type Key string

const (
	// The end of a part sorts before anything that could continue it.
	partEnd = ' '
	// A part is cut at longPart bytes, and a hash stands for the rest.
	longPart = 256
	// maxKey is the longest key, in bytes. PostgreSQL cannot index much more.
	maxKey = 2000
)

// K returns the key made of parts.
func K(parts ...string) Key { return Key("").Str(parts...) }

// Str returns k followed by parts.
func (k Key) Str(parts ...string) Key {
	b := append(make([]byte, 0, 128), k...)
	for _, part := range parts {
		b = append(appendPart(b, part), partEnd)
	}
	return Key(b)
}

func appendPart(b []byte, part string) []byte {
	const hex = "0123456789abcdef"
	limit := len(b) + longPart
	for i := range len(part) {
		switch c := part[i]; {
		case c <= '!':
			b = append(b, '!', hex[c>>4], hex[c&15])
		case c >= '~':
			b = append(b, '~', hex[c>>4], hex[c&15])
		default:
			b = append(b, c)
		}
		if len(b) > limit {
			sum := sha256.Sum256([]byte(part))
			return fmt.Appendf(b[:limit], "%x", sum[:16])
		}
	}
	return b
}

// Int returns k followed by n. Smaller numbers sort first.
func (k Key) Int(n int64) Key { return k.Str(sortable(n)) }

// Time returns k followed by the instant t, to the nanosecond.
func (k Key) Time(t time.Time) Key {
	return k.Str(fmt.Sprintf("%s.%09d", sortable(t.Unix()), t.Nanosecond()))
}

// sortable writes n so that it sorts as text, by putting a letter for the number of digits first: a7,
// b10.
func sortable(n int64) string {
	if n < 0 {
		return fmt.Sprintf("-%019d", n-math.MinInt64)
	}
	digits := strconv.FormatInt(n, 10)
	return string(rune('a'+len(digits)-1)) + digits
}

// under is the range of the keys that start with k.
func (k Key) under() kv.Range { return kv.Range{From: string(k), To: string(k) + "\x7f"} }
