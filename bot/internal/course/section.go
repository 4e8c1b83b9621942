package course

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/internal/spell"
)

// ClassIn returns those of the class who are in a section, and the roster's
// name for it. With none typed it returns them all. Its error is a refusal.
func (s *Scope) ClassIn(typed string) (class []Person, section string, err error) {
	if typed == "" {
		return s.Class(), "", nil
	}
	if section, err = s.findSection(typed); err != nil {
		return nil, "", err
	}
	return slices.DeleteFunc(s.Class(), func(p Person) bool { return !strings.EqualFold(p.Section, section) }), section, nil
}

// findSection returns the roster's name for a section. Its last word will do
// where no other ends so: "B" for "PHIL 101-B".
func (s *Scope) findSection(typed string) (string, error) {
	var all, endSo []string
	for _, row := range s.Students() {
		if strings.EqualFold(row.Section, typed) {
			return row.Section, nil
		}
		if row.Section == "" || slices.Contains(all, row.Section) {
			continue
		}
		all = append(all, row.Section)
		if last := row.Section[strings.LastIndexAny(row.Section, " -_/")+1:]; strings.EqualFold(last, typed) {
			endSo = append(endSo, row.Section)
		}
	}
	switch {
	case len(endSo) == 1:
		return endSo[0], nil
	case len(all) == 0:
		return "", view.Refuse("This course has no sections. They come from a roster with a section column.").At("section")
	}
	slices.Sort(all)
	return "", view.Refuse("There is no section %q. The sections are %s.", view.Shorten(typed, 40), spell.List(all[:min(len(all), 20)], "and")).At("section")
}
