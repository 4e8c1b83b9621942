// Package season scores entries on worlds that nobody can know in advance and
// everybody can check afterwards.
//
// The worlds come from a secret [Salt]. A [Manifest] is published at the start
// with a commitment to the salt, and again at the end with the salt itself.
// From then on anyone can derive the same worlds and verify each score, from
// either a full result or the much smaller [Entry] record.
//
// The package has no clock and keeps no state: who may enter, and when the
// salt is revealed, is for its caller to decide.
package season

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/internal/digest"
)

// A Salt is the secret behind a season's worlds. As text it is 64 hex digits.
type Salt [32]byte

// NewSalt returns a salt that cannot be guessed.
func NewSalt() Salt {
	var s Salt
	rand.Read(s[:])
	return s
}

// Hex returns the salt in lower-case hex.
func (s Salt) Hex() string { return hex.EncodeToString(s[:]) }

// MarshalText is Hex.
func (s Salt) MarshalText() ([]byte, error) { return []byte(s.Hex()), nil }

// UnmarshalText reads 64 hex digits.
func (s *Salt) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(s) {
		return errors.New("a salt is 64 hex digits")
	}
	*s = Salt(decoded)
	return nil
}

// commitment binds the salt to a season without giving it away.
func (s Salt) commitment(season string) string {
	return digest.Of(fmt.Appendf(nil, `{"schema":"platonik-season-salt-v1","season":%s,"salt":"%s"}`, quote(season), s.Hex()))
}

// root returns the root of one entry's worlds.
func (s Salt) root(entrant string, id challenge.ID, entry int) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, `["platonik-season-v1","%s",%s,%d,%d]`, s.Hex(), quote(entrant), id, entry))
	return binary.LittleEndian.Uint64(sum[:])
}

// quote writes a string in canonical JSON. encoding/json would also escape
// U+2028 and U+2029, and so give an entrant with one in their name other worlds.
func quote(text string) string {
	const special, short = "\"\\\b\f\n\r\t", `"\bfnrt`
	b := []byte{'"'}
	for _, c := range []byte(text) {
		if i := strings.IndexByte(special, c); i >= 0 {
			b = append(b, '\\', short[i])
		} else if c < ' ' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, c)
		}
	}
	return string(append(b, '"'))
}
