package transcripts

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxSize is the largest file, in bytes, that is read: about 2,000 long sessions.
const MaxSize = 32 << 20

// Three bytes of JSON can become a struct of hundreds, so size alone does not
// bound memory.
const (
	deepest       = 32
	longestList   = 20_000
	mostMaterials = 200
	mostItems     = 200_000
)

// measure refuses JSON that is too much to decode. It leaves mistakes of
// syntax to encoding/json, which decodes nothing if it finds one.
func measure(text []byte) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for items := 0; ; {
		container, length := d.StackIndex(d.StackDepth())
		token, err := d.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // the end, or a mistake that encoding/json words better
		}
		if d.StackDepth() > deepest {
			return fmt.Errorf("%s: Lists and objects may be nested at most %d levels deep.", place(text, d.InputOffset()), deepest)
		}
		if container != '[' || token.Kind() == ']' {
			continue
		}
		if items++; items > mostItems || length >= longestList {
			return fmt.Errorf("%s: There are too many sessions or messages. Keep only the sessions that have a teacher's score.", place(text, d.InputOffset()))
		}
	}
}
