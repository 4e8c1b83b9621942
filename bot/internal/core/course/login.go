package course

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A Login is a person as one platform knows them.
type Login struct {
	Platform chat.PlatformName `json:"platform"`
	User     chat.UserID       `json:"user"`
}

func (l Login) key() store.Key { return store.K(string(l.Platform), string(l.User)) }

// A MemberID stands for a person in one course's records. It is made from the
// login with which they first came, or from their roster row, and never changes.
type MemberID string

// idOf returns the id that a login has by itself: the bare user on the course's home platform, and else "platform:user".
func (c Course) idOf(l Login) MemberID {
	if l.Platform == c.Platform {
		return MemberID(l.User)
	}
	return MemberID(string(l.Platform) + ":" + string(l.User))
}

// LoginOf returns the login from which an id was made.
func (c Course) LoginOf(id MemberID) Login {
	if p, user, ok := strings.Cut(string(id), ":"); ok && OnlyOnSite(chat.PlatformName(p)) {
		return Login{chat.PlatformName(p), chat.UserID(user)}
	}
	for _, v := range c.Others {
		if user, ok := strings.CutPrefix(string(id), string(v.Platform)+":"); ok {
			return Login{v.Platform, chat.UserID(user)}
		}
	}
	return Login{c.Platform, chat.UserID(id)}
}

// joinedLogins holds, for each login that is joined to others, all the logins of its account.
var joinedLogins = store.NewTable[[]Login]("account.login")

// Account returns all of a person's logins, the given one among them.
func Account(tx *store.Tx, l Login) []Login {
	if logins, ok := joinedLogins.Get(tx, l.key()); ok {
		return logins
	}
	return []Login{l}
}

// SaveAccount makes some logins one account. A login by itself needs no record.
func SaveAccount(tx *store.Tx, logins ...Login) {
	for _, l := range logins {
		if len(logins) == 1 {
			joinedLogins.Delete(tx, l.key())
		} else {
			joinedLogins.Put(tx, l.key(), logins)
		}
	}
}

// MemberOf returns who a login is in the course: the member that it made, else
// one that another login of its account made, else the id that it would have.
func (s *Scope) MemberOf(l Login) MemberID {
	m, known := s.Member(s.Course.idOf(l))
	own := m.User
	if !known {
		for _, other := range Account(s.Tx, l) {
			m, known = s.Member(s.Course.idOf(other))
			if known {
				break
			}
		}
	}
	if !known {
		return own
	}
	return cmp.Or(m.MergedInto, m.User)
}

// MembersOf returns the different members that some logins are in the course, leaving out those whom it does not know.
func (s *Scope) MembersOf(logins []Login) (ids []MemberID) {
	for _, l := range logins {
		id := s.MemberOf(l)
		if _, known := s.Member(id); known && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// LoginsOf returns the logins that are a member in the course.
func (s *Scope) LoginsOf(id MemberID) []Login {
	return slices.DeleteFunc(slices.Clone(Account(s.Tx, s.Course.LoginOf(id))), func(l Login) bool { return s.MemberOf(l) != id })
}

// AllIDs returns every id under which the course may hold records of a member:
// their own, those that were merged into it, and their roster row's.
func (s *Scope) AllIDs(id MemberID) []MemberID {
	ids := s.WithRow(id)
	for _, l := range s.LoginsOf(id) {
		if own := s.Course.idOf(l); own != id {
			ids = append(ids, own)
		}
	}
	return ids
}

// Merge makes one member part of another, who takes their admission, and any
// role, roster row, alias and extension that they do not have themselves.
func (s *Scope) Merge(id, into MemberID) {
	old, _ := s.Member(id)
	kept, _ := s.Member(into)
	kept.Joined = kept.Joined || old.Joined
	kept.Alias = cmp.Or(kept.Alias, old.Alias)
	if !kept.Staff || kept.Assistant && old.IsTeacher() {
		kept.Staff, kept.Assistant, kept.Section = old.Staff, old.Assistant, old.Section
	}
	s.SaveMember(kept)
	s.Unlink(id)
	if kept.Student == "" && old.Student != "" {
		s.Link(into, old.Student)
	}
	for _, a := range s.Activities() {
		if a.Limited && s.IsSetFor(a, id) {
			s.removeFromAudience(a.ID, id)
			s.AddToAudience(a.ID, into)
		}
		if e, had := extensions.Get(s.Tx, s.extensionKey(a.ID, Extension{User: id})); had {
			e.User = into
			s.SaveExtension(a.ID, s.Extension(a.ID, e))
		}
	}
	if ac := s.AccommodationOf(Person{User: id}); ac.Gives() && !s.AccommodationOf(s.Person(into)).Gives() {
		ac.User = into
		s.SaveAccommodation(ac)
	}
	s.SaveMember(Member{User: id, Name: old.Name, MergedInto: into})
	for _, l := range Account(s.Tx, s.Course.LoginOf(id)) {
		if earlier, _ := s.Member(s.Course.idOf(l)); earlier.MergedInto == id {
			earlier.MergedInto = into
			s.SaveMember(earlier)
		}
	}
}

// Separate undoes what joining did to the members of an account, before a login
// leaves it. Each login is then its own member again, and work stays with the id under which it was done.
func (s *Scope) Separate(leaving Login) {
	own := s.Course.idOf(leaving)
	for _, l := range Account(s.Tx, leaving) {
		m, known := s.Member(s.Course.idOf(l))
		if !known {
			continue
		}
		if m.User == own || m.MergedInto == own {
			m.MergedInto = ""
		}
		m.Via = Address{}
		s.SaveMember(m)
	}
	s.noteAllGrades()
}
