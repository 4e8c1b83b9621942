// Package fastjson reads and writes the same JSON as encoding/json, faster.
// It is for stored records, whose decoding is most of a transaction's work.
//
// It uses a mirror of encoding/json/v2, which Go 1.26 does not yet have.
package fastjson

import (
	"github.com/go-json-experiment/json"
	v1 "github.com/go-json-experiment/json/v1"
)

// options selects encoding/json's behaviour, except for its error messages, for which it reads all its
// input twice.
var options = json.JoinOptions(v1.DefaultOptionsV1(), v1.ReportErrorsWithLegacySemantics(false))

// Marshal returns the JSON of a value.
func Marshal[T any](value *T) ([]byte, error) { return json.Marshal(value, options) }

// Unmarshal reads JSON into a value.
func Unmarshal[T any](data []byte, value *T) error { return json.Unmarshal(data, value, options) }
