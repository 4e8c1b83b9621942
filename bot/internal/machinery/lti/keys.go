package lti

import (
	"crypto/rand"
	"crypto/rsa"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// A Key is one of the tool's private keys.
type Key struct {
	JWK  jose.JSONWebKey `json:"jwk"`
	Made time.Time       `json:"made"`
}

// NewKey makes a key.
func NewKey(now time.Time) (Key, error) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	return Key{jose.JSONWebKey{Key: private, KeyID: rand.Text(), Algorithm: string(jose.RS256), Use: "sig"}, now}, err
}

// Keys are the tool's keys, oldest first.
type Keys []Key

// Overlap is how long a new key is published before it signs, so that an LMS that caches
// keys has it by then. The key before it stays published for as long again.
const Overlap = 24 * time.Hour

func (keys Keys) signing(now time.Time) Key {
	for _, k := range slices.Backward(keys) {
		if now.Sub(k.Made) >= Overlap {
			return k
		}
	}
	return keys[0]
}

// Current leaves out the keys that have not signed anything for a while.
func (keys Keys) Current(now time.Time) Keys {
	for len(keys) > 1 && now.Sub(keys[1].Made) >= 2*Overlap {
		keys = keys[1:]
	}
	return keys
}

// Public returns the key set that the tool publishes.
func (keys Keys) Public(now time.Time) (set jose.JSONWebKeySet) {
	for _, k := range keys.Current(now) {
		set.Keys = append(set.Keys, k.JWK.Public())
	}
	return set
}

// tokenLife is how long what the tool signs is good for.
const tokenLife = 5 * time.Minute

// sign makes a token from the tool to an LMS.
func (keys Keys) sign(now time.Time, claims jwt.Claims, more map[string]any) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: keys.signing(now).JWK}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	claims.ID = rand.Text()
	claims.IssuedAt, claims.Expiry = jwt.NewNumericDate(now), jwt.NewNumericDate(now.Add(tokenLife))
	return jwt.Signed(signer).Claims(claims).Claims(more).Serialize()
}
