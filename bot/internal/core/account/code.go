package account

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

const (
	// CodeLife is how long a code works, and then how long both logins have to confirm.
	CodeLife = 10 * time.Minute
	// mostGuesses is how many codes a login may try in CodeLife.
	mostGuesses = 5
	// codeKept is how long a code is remembered, so as to say why it no longer works.
	codeKept = 24 * time.Hour
)

// A code lets whoever types it join a login, or add a venue to a course.
type code struct {
	Party   *Party    `json:"party,omitempty"`  // whose login it joins
	Course  int64     `json:"course,omitempty"` // to which it adds a venue
	Expires time.Time `json:"expires"`
	Used    bool      `json:"used,omitempty"`
}

// codes are keyed by their hash.
var codes = store.NewTable[code]("account.code")

// lookAlikes maps the digits that a code never has to the letters for which they are typed.
var lookAlikes = strings.NewReplacer("0", "O", "1", "I", "8", "B")

// CodeKey returns the hash under which a code is stored, however it is typed.
func CodeKey(typed string) store.Key {
	letters := strings.FieldsFunc(strings.ToUpper(typed), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return store.K(fmt.Sprintf("%x", sha256.Sum256([]byte(lookAlikes.Replace(strings.Join(letters, ""))))))
}

// NewCode returns a code of 50 random bits that is easy to type.
func NewCode() string {
	text := rand.Text()
	return text[:5] + "-" + text[5:10]
}

// issue stores a code, and returns its text.
func issue(s *course.Scope, c code) string {
	for key, old := range codes.Scan(s.Tx, store.K()) {
		sameLogin := c.Party != nil && old.Party != nil && old.Party.Login == c.Party.Login
		if s.Now.Sub(old.Expires) > codeKept || sameLogin && !old.Used {
			codes.Delete(s.Tx, key)
		}
	}
	text := NewCode()
	c.Expires = s.Now.Add(CodeLife)
	codes.Put(s.Tx, CodeKey(text), c)
	return text
}

// redeem uses up a code for a login or, if forVenue, for a venue.
func (a Accounts) redeem(by course.Visitor, typed string, forVenue bool) (code, error) {
	if !a.guesses.Allow(by.Login(), string(CodeKey(typed)), by.Now, mostGuesses, CodeLife) {
		return code{}, refusal.Limit("That is more than %d codes in 10 minutes. Wait, and then ask for a new code.", mostGuesses).At("code")
	}
	c, ok := codes.Get(by.Tx, CodeKey(typed))
	switch {
	case !ok:
		return c, refusal.NotFound("There is no such code. Check it, or ask for a new one.").At("code")
	case forVenue && c.Party != nil:
		return c, refusal.Invalid("That code is for joining two logins, not for adding a channel.").At("code")
	case !forVenue && c.Party == nil:
		return c, refusal.Invalid("That code is for adding a channel to a course, not for joining two logins.").At("code")
	case c.Used:
		return c, refusal.Conflict("That code has been used. Ask for a new one.").At("code")
	case !by.Now.Before(c.Expires):
		return c, refusal.Conflict("That code has expired: one lasts 10 minutes. Ask for a new one.").At("code")
	}
	c.Used = true
	codes.Put(by.Tx, CodeKey(typed), c)
	return c, nil
}
