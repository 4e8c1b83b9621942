package coursefile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// An item is a checkpoint, a rubric's row or level, or a misconception, with its values as JSON has them.
type item = map[string]any

const readingsKey = "readings"

// readItems reads one of the lists of template.ItemKeys. It notes the line of each
// item and value under its path, such as "rubric[1].levels[0].points".
func (r *reader) readItems(list pair, path string, lines map[string]int) (items []item) {
	keys := template.ItemKeys[list.key]
	if list.value.items == nil && !list.value.isEmpty() {
		r.add(list.line, "`%s` is a list. Start each item on a line of its own, with `- %s: `.", list.key, keys[0])
	}
	for _, n := range list.value.items {
		r.room--
		if r.room < 0 {
			r.add(list.line, "With its aliases written out, the file is too large.")
			return nil
		}
		if n.pairs == nil {
			r.add(n.line, "Each item of `%s` has keys, as in `- %s: …`.", list.key, keys[0])
			continue
		}
		at, one := fmt.Sprintf("%s[%d]", path, len(items)), item{}
		lines[at] = n.line
		for _, p := range n.pairs {
			lines[at+"."+p.key] = p.line
			switch {
			case slices.Contains(keys, p.key):
				one[p.key] = r.readField(p, at+"."+p.key, lines)
			case p.value.isEmpty():
				r.add(p.line, "`%s` is no key of %s. Between { and }, text that has a comma needs \"quotation marks\".", phrase.Shorten(p.key, 40), list.key)
			default:
				r.add(p.line, "`%s` is no key of %s. %s", p.key, list.key, phrase.Hint(p.key, keys))
			}
		}
		if list.key == "levels" && one["points"] == nil {
			r.add(n.line, "This level needs `points`.")
		}
		items = append(items, one)
	}
	return items
}

// readField returns one value of an item.
func (r *reader) readField(p pair, path string, lines map[string]int) any {
	if template.ItemKeys[p.key] != nil {
		return r.readItems(p, path, lines)
	}
	text := r.readValue(p)
	switch p.key {
	case "points":
		points, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(points) || math.IsInf(points, 0) {
			r.add(p.line, "`points` takes a number, such as 3 or 2.5, not %q.", phrase.Shorten(text, 40))
			return 0
		}
		return points
	case "optional":
		optional, err := setting.ParseBool(p.key, text)
		if err != nil {
			r.add(p.line, "%s", err)
		}
		return optional
	case "id", "after":
		return strings.ToLower(text)
	}
	return text
}

// readSetting returns the value of an entry's key, as setting.Values has it.
func (r *reader) readSetting(p pair, lines map[string]int) string {
	if template.ItemKeys[p.key] == nil {
		return r.readValue(p)
	}
	items := r.readItems(p, p.key, lines)
	if len(items) == 0 {
		return ""
	}
	data, _ := json.Marshal(items) // they hold only text, booleans and finite numbers
	return string(data)
}

// lineOf returns the line of a path or, if the file lacks that key, of what it belongs in.
func (e entry) lineOf(path string) int {
	for path != "" {
		if line, ok := e.lines[path]; ok {
			return line
		}
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return e.line
}

// itemsOf returns the items of a list that package template has written.
func itemsOf(value string) (items []any) {
	_ = json.Unmarshal([]byte(value), &items)
	return items
}

// items writes one of the lists of template.ItemKeys.
func (w *writer) items(indent, key string, items []any) {
	w.WriteString(indent + key + ":\n")
	for _, one := range items {
		lead, inner := indent+"  - ", indent+"    "
		for _, field := range template.ItemKeys[key] {
			switch value := one.(item)[field].(type) {
			case nil:
				continue
			case []any:
				w.items(inner, field, value)
			default:
				w.WriteString(lead + field + ": " + scalar(fmt.Sprint(value), inner+"  ") + "\n")
			}
			lead = inner
		}
	}
}

// summary returns a setting in a few words: a list by its items' ids.
func summary(key, value string) string {
	if template.ItemKeys[key] == nil {
		return phrase.Shorten(value, 60)
	}
	var ids []string
	for _, one := range itemsOf(value) {
		ids = append(ids, fmt.Sprint(one.(item)["id"]))
	}
	return strings.Join(ids, ", ")
}

// FormatList returns the setting of one of template.ItemKeys as the course file has it below its key, for a form.
func FormatList(key, value string) string {
	var w writer
	w.items("", key, itemsOf(value))
	_, list, _ := strings.Cut(w.String(), "\n")
	return strings.TrimSpace(strings.ReplaceAll("\n"+list, "\n  ", "\n"))
}

// ParseList is the reverse of [FormatList]. Its error is a refusal at the key.
func ParseList(key, text string) (string, error) {
	repair := repairer{tab: 2}
	root, err := parse(repair.repairYAML(text))
	if err := cmp.Or(repair.err(), err); err != nil {
		return "", refusal.OfField(key, err)
	}
	r := reader{room: Limit}
	value := r.readSetting(pair{key: key, line: 1, value: root}, map[string]int{})
	if err := r.err(); err != nil {
		return "", refusal.OfField(key, err)
	}
	return value, nil
}
