package command

import (
	"maps"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/chat"
)

var crowded = &Command{Name: "set", Args: []Arg{
	{Name: "id", Required: true}, {Name: "closes", Type: Key}, {Name: "undo", Type: Hidden},
	{Name: "due", Type: Key, More: true}, {Name: "late", Type: Key, More: true},
}}

func TestKeysShareOneOption(t *testing.T) {
	options := Table{crowded}.Specs()[0].Options
	if len(options) != 3 || options[2].Name != "more" || options[2].Help != "due=… late=…" {
		t.Errorf("the options are %+v", options)
	}
	args := chat.Args{"id": "week1"}
	err := crowded.readMore(" due=18 Jan 5pm late=10% a day", args)
	if want := (chat.Args{"id": "week1", "due": "18 Jan 5pm", "late": "10% a day"}); err != nil || !maps.Equal(args, want) {
		t.Errorf("got %q, %v", args, err)
	}
	for typed, want := range map[string]string{
		"friday":        "more takes key=value",
		"lat=5%":        `Did you mean "late"?`,
		"undo=yes":      "There is no key undo",
		"closes=monday": "closes is given twice",
	} {
		if err := crowded.readMore(typed, chat.Args{"closes": "friday"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", typed, err, want)
		}
	}
}
