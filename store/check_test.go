package store

import "testing"

type shape struct {
	Name  string `json:"name,omitempty"`
	Sides []int  `json:"sides"`
}

var shapes = NewTable[shape]("shape")

func TestCheckFindsWhatWouldBeLost(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		for _, c := range []struct {
			table       Key
			value, want string
		}{
			{shapes.prefix, `{"name":"square","sides":[1,1]}`, ""},
			{shapes.prefix, `{"name":""}`, ""}, // from before there were sides
			{shapes.prefix, `{"name":"square","colour":"red"}`, "table shape: a record holds something"},
			{shapes.prefix, `{"sides":"four"}`, "table shape: a record cannot be read"},
			{K("polygon"), `{}`, "unknown table, polygon"},
		} {
			key := c.table.Str("a")
			ok(t, db.Update(t.Context(), func(tx *Tx) error { tx.set(key, []byte(c.value)); return nil }))
			if err := db.Check(t.Context()); c.want == "" {
				ok(t, err)
			} else {
				says(t, err, c.want)
			}
			ok(t, db.Update(t.Context(), func(tx *Tx) error { tx.set(key, nil); return nil }))
		}
	})
}
