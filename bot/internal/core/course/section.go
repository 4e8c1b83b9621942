package course

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A person's Section may list several sections. Canvas writes "Lab 1, Lab 2,
// and Lecture", and the sections of a student's several rows are joined with "; ".
var listSeparator = regexp.MustCompile(`(?i)\s*[,;]\s*(?:and\s+)?|\s+and\s+`)

// InSection reports whether the person belongs to a section. A section's name
// may itself have a comma or an "and", so any run of the list's items counts.
func (p Person) InSection(section string) bool {
	items := func(list string) string {
		return ";" + strings.ToLower(listSeparator.ReplaceAllString(list, ";")) + ";"
	}
	return section != "" && strings.Contains(items(p.Section), items(section))
}

// SplitSections maps each of a class's Section values to the sections to show
// for it. "Lab 1 and Lecture" is shown as two if someone else is in "Lab 1" or
// "Lecture" alone. Otherwise it may be one name, as "Art and Design" is.
func SplitSections(values []string) map[string][]string {
	alone := map[string]bool{}
	for _, value := range values {
		for name := range strings.SplitSeq(value, "; ") {
			alone[name] = true
		}
	}
	split := map[string][]string{}
	for _, value := range values {
		var names []string
		for name := range strings.SplitSeq(value, "; ") {
			items := listSeparator.Split(name, -1)
			if slices.ContainsFunc(items, func(item string) bool { return item != "" && alone[item] }) {
				names = append(names, items...)
			} else {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		split[value] = slices.Compact(names)
	}
	return split
}

// Sections lists the sections that staff can choose from, by name. An assistant who is held to one has just that.
func (st Staff) Sections() []string {
	if !st.teacher && st.section != "" {
		return []string{st.section}
	}
	values := map[string]bool{}
	for _, row := range st.Students() {
		values[row.Section] = true
	}
	delete(values, "")
	all := slices.Concat(slices.Collect(maps.Values(SplitSections(slices.Collect(maps.Keys(values)))))...)
	slices.Sort(all)
	return slices.Compact(all)
}

// ClassIn returns those of the class who are in a section, and the roster's
// name for it. With none typed it returns them all. Its error is a refusal.
func (s *Scope) ClassIn(typed string) (class []Person, section string, err error) {
	if typed == "" {
		return s.Class(), "", nil
	}
	if section, err = s.findSection(typed); err != nil {
		return nil, "", err
	}
	inSection := map[string]bool{} // by the value of Section, which many people share
	for _, p := range s.Class() {
		if _, known := inSection[p.Section]; !known {
			inSection[p.Section] = p.InSection(section)
		}
		if inSection[p.Section] {
			class = append(class, p)
		}
	}
	return class, section, nil
}

// findSection returns the roster's name for a section. Its last word will do
// where no other ends so: "B" for "PHIL 101-B".
func (s *Scope) findSection(typed string) (string, error) {
	lists, all := s.sectionLists()
	var items []string
	for _, list := range lists {
		items = append(items, listSeparator.Split(list, -1)...)
	}
	for _, name := range slices.Concat(all, items) {
		if strings.EqualFold(name, typed) {
			return name, nil
		}
	}
	if slices.ContainsFunc(lists, func(list string) bool { return Person{Section: list}.InSection(typed) }) {
		return typed, nil
	}
	for _, names := range [][]string{all, items} {
		if found := endingIn(typed, names); len(found) == 1 {
			return found[0], nil
		}
	}
	if len(all) == 0 {
		return "", refusal.NotFound("This course has no sections. They come from a roster with a section column.").At("section")
	}
	return "", refusal.NotFound("There is no section %q. The sections are %s.", phrase.Shorten(typed, 40), spell.List(all[:min(len(all), 20)], "and")).At("section")
}

// endingIn returns the different names whose last word is word.
func endingIn(word string, names []string) []string {
	found := map[string]bool{}
	for _, name := range names {
		if strings.EqualFold(name[strings.LastIndexAny(name, " -_/")+1:], word) {
			found[name] = true
		}
	}
	return slices.Collect(maps.Keys(found))
}

// SectionNames returns the roster's sections, in order.
func (s *Scope) SectionNames() []string {
	_, names := s.sectionLists()
	return names
}

// sectionLists returns the different Section values of the roster, and the sections that they name.
func (s *Scope) sectionLists() (lists, names []string) {
	values := map[string]bool{}
	for _, row := range s.Students() {
		values[row.Section] = true
	}
	delete(values, "")
	lists = slices.Sorted(maps.Keys(values))
	names = slices.Concat(slices.Collect(maps.Values(SplitSections(lists)))...)
	slices.Sort(names)
	return lists, slices.Compact(names)
}
