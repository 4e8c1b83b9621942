package transcripts

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/internal/base/spell"
)

// mostUnknown bounds the warnings about one file.
const mostUnknown = 10

// key cannot match inside a JSON string, where each quotation mark has a backslash before it.
var key = regexp.MustCompile(`[{,]\s*"([^"\\\n]{1,60})"\s*:`)

// UnknownKeys returns a warning for each key that Read would ignore. They are
// no errors, since a later release may have written them.
func UnknownKeys(data []byte) (warnings []string) {
	known := keysOf(reflect.TypeFor[File]())
	seen := slices.Clone(known)
	for text := plaintext.Decode(data); len(warnings) < mostUnknown; {
		at := key.FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		name := text[at[2]:at[3]]
		text = text[at[1]:]
		if slices.Contains(seen, strings.ToLower(name)) {
			continue
		}
		seen = append(seen, strings.ToLower(name))
		warning := fmt.Sprintf("The key %q is unknown, and is ignored.", name)
		if nearest, ok := spell.Nearest(name, known); ok {
			warning += fmt.Sprintf(" Did you mean %q?", nearest)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// keysOf lists the JSON keys of a type and of all that it holds.
func keysOf(t reflect.Type) (keys []string) {
	switch t.Kind() {
	case reflect.Slice, reflect.Pointer:
		return keysOf(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				keys = append(keys, name)
			}
			if field.IsExported() {
				keys = append(keys, keysOf(field.Type)...)
			}
		}
	}
	return keys
}
