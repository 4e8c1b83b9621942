// Package digest writes hashes as the records spell them.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Prefix starts every hash.
const Prefix = "sha256:"

// Of returns the hash of canonical JSON.
func Of(canonical []byte) string {
	sum := sha256.Sum256(canonical)
	return Prefix + hex.EncodeToString(sum[:])
}
