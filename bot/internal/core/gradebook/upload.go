package gradebook

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A File is a roster file that has been read.
type File struct {
	*sheet.Roster
	data []byte
}

// WithFile reads a roster file and hands it to use, which may open a transaction for [Gradebook.Upload].
// Call it outside any transaction: it is slow, and it waits until no other roster file is being worked on.
func (g Gradebook) WithFile(data []byte, use func(File) error) error {
	g.fileLock.Lock()
	defer g.fileLock.Unlock()
	roster, err := sheet.Read(data)
	if err != nil {
		return refusal.Invalid("The roster was not changed: %s.", err).At("roster").Because(ErrUnreadable)
	}
	return use(File{roster, data})
}

// A Directory lists the people of the course's venues, by platform.
type Directory map[chat.PlatformName][]chat.User

// ListPeople lists the people in the course's spaces, where their platforms can. Call it outside any transaction.
func ListPeople(ctx context.Context, s *course.Scope) (Directory, error) {
	all := Directory{}
	for _, v := range s.Course.Venues() {
		if d, ok := s.Platform(v.Platform).(chat.Directory); ok {
			people, err := d.People(ctx, v.Space)
			if err != nil {
				return nil, err
			}
			all[v.Platform] = append(all[v.Platform], people...)
		}
	}
	return all, nil
}

// Upload makes the roster that of a file, and keeps the links of the students who are still in it.
// It links members, and people from the platform's directory, by address. Those addresses must be verified ones.
func (g Gradebook) Upload(by course.Teacher, f File, directory Directory) (Change, error) {
	change := replaceRows(by.Scope, f.Students)
	saveFile(by.Scope, f.data)
	linkByAddress(by.Scope, directory)
	by.Audit("%s", phrase.Count(len(f.Students), "student", "students"))
	return change, g.kinds.Refresh(by.Scope)
}

// linkByAddress links those on the roster, and records nothing of anyone else in the directory.
func linkByAddress(s *course.Scope, directory Directory) {
	for _, platform := range slices.Sorted(maps.Keys(directory)) {
		for _, u := range directory[platform] {
			if _, ok := s.StudentByEmail(strings.ToLower(u.Email)); ok {
				s.UpsertMember(platform, u)
			}
		}
	}
	for _, m := range s.Members() {
		if login := s.Course.LoginOf(m.User); m.Student == "" {
			s.UpsertMember(login.Platform, chat.User{ID: login.User})
		}
	}
	// Those who made a claim were promised a message.
	for _, cl := range claims.All(s.Tx, s.Key()) {
		if row, linked := s.Student(s.Person(cl.User).Student); linked {
			approve(s, cl.User, row)
		}
	}
}

// A Section is one that a roster file names, with its number of students.
type Section struct {
	Name string
	Size int
}

// Sections returns the sections of a file's students, in the order in which they first appear.
func Sections(students []sheet.Student) []Section {
	var values, names []string
	for _, s := range students {
		values = append(values, phrase.Shorten(s.Section, longestSections))
	}
	sectionsOf := course.SplitSections(values)
	sizes := map[string]int{}
	for _, value := range values {
		for _, name := range sectionsOf[value] {
			sizes[name]++
			if sizes[name] == 1 && name != "" {
				names = append(names, name)
			}
		}
	}
	sections := make([]Section, len(names))
	for i, name := range names {
		sections[i] = Section{name, sizes[name]}
	}
	return sections
}
