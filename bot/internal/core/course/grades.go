package course

// GradesChanged says that a released grade of an activity may have changed, appeared or gone. It is for
// listeners that keep a copy of the grades, and no person hears of it. One transaction may send it many times.
type GradesChanged struct{ Activity ActivityID }

// NoteGrades sends [GradesChanged], unless the id is that of a preview or of practice, which count for nothing.
func (s *Scope) NoteGrades(id ActivityID) {
	if id != "" && id != Practice {
		s.Notify(GradesChanged{id})
	}
}

func (s *Scope) noteAllGrades() {
	for _, a := range s.Activities() {
		s.NoteGrades(a.ID)
	}
}
