package fastjson_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/internal/base/fastjson"
)

// A record has a field of each kind that v2 treats differently by default.
type record struct {
	Text    string
	Limit   time.Duration
	Hash    [2]byte
	None    []int
	Counts  map[string]int
	Raw     json.RawMessage
	Off     bool      `json:"off,omitempty"`
	Never   time.Time `json:"never,omitzero"`
	Nothing struct{}  `json:"nothing,omitempty"`
}

func TestItAgreesWithTheStandardLibrary(t *testing.T) {
	r := record{Text: "<b> \xff \u2028", Limit: time.Minute, Hash: [2]byte{1, 2}, Counts: map[string]int{"b": 1, "a": 2}, Raw: json.RawMessage(`{ "a": 1 }`)}
	want, _ := json.Marshal(r)
	got, err := fastjson.Marshal(&r)
	// Only the spelling of what replaces an invalid byte differs.
	if err != nil || strings.ReplaceAll(string(got), "\ufffd", `\ufffd`) != string(want) {
		t.Fatalf("wrote %s (%v), not %s", got, err, want)
	}
	var fast, standard record
	if err := fastjson.Unmarshal(want, &fast); err != nil || json.Unmarshal(want, &standard) != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(standard, fast); diff != "" {
		t.Error(diff)
	}
}
