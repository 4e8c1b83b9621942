package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/base/fastjson"
	"github.com/agon-chat/agon/store/internal/kv"
)

// Check reads every record, and returns an error for the first that belongs
// to no declared table or would lose something by being read and put back.
func (db *DB) Check(ctx context.Context) error {
	return db.View(ctx, func(tx *Tx) error {
		for p := range tx.scan(Key("").under(), false, largestPage) {
			if err := checkRecord(p); err != nil && Key(p.Key) != formatKey {
				return err
			}
		}
		return nil
	})
}

// A rewriter reads a record into its table's type and writes it out again.
type rewriter func([]byte) ([]byte, error)

func rewrite[T any](value []byte) ([]byte, error) {
	var record T
	if err := fastjson.Unmarshal(value, &record); err != nil {
		return nil, err
	}
	return fastjson.Marshal(&record)
}

func checkRecord(p kv.Pair) error {
	table, _, _ := strings.Cut(p.Key, string(partEnd))
	declared, ok := tables.Load(Key(table + string(partEnd)))
	if !ok {
		return fmt.Errorf("store: there are records of an unknown table, %s", table)
	}
	rewritten, err := declared.(rewriter)(p.Value)
	if err != nil {
		return fmt.Errorf("store: table %s: a record cannot be read: %w", table, err)
	}
	if bytes.Equal(rewritten, p.Value) {
		return nil
	}
	var before, after any
	if json.Unmarshal(p.Value, &before) != nil || json.Unmarshal(rewritten, &after) != nil || !containsAll(after, before) {
		return fmt.Errorf("store: table %s: a record holds something that its type does not", table)
	}
	return nil
}

// containsAll reports whether the JSON value after has everything in before. It may have more fields,
// as a type gains them from one release to the next.
func containsAll(after, before any) bool {
	switch before := before.(type) {
	case map[string]any:
		fields, _ := after.(map[string]any)
		for name, value := range before {
			if !containsAll(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := after.([]any)
		return slices.EqualFunc(items, before, containsAll)
	}
	return after == before || before == nil || after == nil && reflect.ValueOf(before).IsZero()
}
