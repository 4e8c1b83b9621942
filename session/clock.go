package session

import "time"

// maxGap is the most time that one silence adds to the clock.
const maxGap = 15 * time.Minute

// A clock counts a student's time. It runs only during gaps: from the delivery of a reply to the
// student's next message.
type clock struct {
	Used   time.Duration `json:"used,omitempty"` // in gaps that are over
	Since  time.Time     `json:"since,omitzero"` // the start of the open gap
	Left   time.Time     `json:"left,omitzero"`  // when the student left, while they are away
	Warned bool          `json:"warned,omitempty"`
	// the time ran out while no timer was set, so the student gets one more turn
	LastTurn bool `json:"last_turn,omitempty"`
}

func (c *clock) read(now time.Time) time.Duration {
	if c.Since.IsZero() {
		return c.Used
	}
	return c.Used + min(max(now.Sub(c.Since), 0), maxGap)
}

// reaches returns when a timer should note that the clock shows mark, or zero
// if none should.
func (c *clock) reaches(mark time.Duration) time.Time {
	if mark <= 0 || mark-c.Used > maxGap || c.Since.IsZero() || !c.Left.IsZero() || c.LastTurn {
		return time.Time{}
	}
	return c.Since.Add(max(mark-c.Used, 0))
}

func (c *clock) grantLastTurn(limit time.Duration, now time.Time) {
	c.LastTurn = limit > 0 && !c.Since.IsZero() && c.read(now) >= limit
}

// TimeUsed returns what the clock shows, which is never more than the limit.
func (s *Session) TimeUsed(now time.Time) time.Duration {
	used := s.clock.Used
	switch {
	case s.Ending == EndTime:
		return s.Terms.TimeLimit
	case s.Status == InProgress:
		used = s.clock.read(now)
	}
	if s.Terms.TimeLimit > 0 {
		return min(used, s.Terms.TimeLimit)
	}
	return used
}

// Away reports whether the student has left and not yet come back.
func (s *Session) Away() bool { return !s.clock.Left.IsZero() }

// warningMark returns the clock time at which to warn the student, or 0 if there is no limit or they
// have been warned.
func (s *Session) warningMark() time.Duration {
	if s.clock.Warned {
		return 0
	}
	return s.Terms.TimeLimit - s.Terms.TimeLimit/5
}

func (s *Session) warningTime() time.Time {
	if s.flow.Stage != listening {
		return time.Time{}
	}
	return s.clock.reaches(s.warningMark())
}

// deadline returns the next moment that ends the session, or zero.
func (s *Session) deadline() (time.Time, Ending) {
	if s.Status != InProgress || s.flow.CutoffBy != "" {
		return time.Time{}, ""
	}
	if limit := s.clock.reaches(s.Terms.TimeLimit); limit.Equal(earlier(limit, s.Terms.Closes)) {
		return limit, EndTime
	}
	return s.Terms.Closes, EndClosed
}

// earlier returns the earlier of two times. Like due, it takes the zero time to mean never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || due(b, a) {
		return b
	}
	return a
}

func due(moment, now time.Time) bool { return !moment.IsZero() && !now.Before(moment) }

// Tick carries out what has fallen due. Call it at [Step.Wake], or better a
// little later, once the messages sent before then have been heard. Calling it
// early or twice does no harm.
func (s *Session) Tick(now time.Time) {
	s.passDeadline(now)
	if due(s.warningTime(), now) {
		s.enter(warning)
	}
}

func (s *Session) passDeadline(now time.Time) {
	if moment, why := s.deadline(); due(moment, now) {
		s.flow.Cutoff, s.flow.CutoffBy = moment, why
		s.reconsider()
	}
}

// catchUp updates the deadlines for something that the student did at a given time. If that was before
// a time-out, the time-out is undone.
func (s *Session) catchUp(at time.Time) {
	if s.Status == InProgress && s.flow.CutoffBy == EndTime && at.Before(s.flow.Cutoff) {
		s.liftCutoff()
		s.reconsider()
	}
	s.passDeadline(at)
}

func (s *Session) liftCutoff() { s.flow.Cutoff, s.flow.CutoffBy = time.Time{}, "" }

// Leave stops the clock's timers until the student is back. The closing date
// still applies, and a reply that is under way is still delivered.
func (s *Session) Leave(at time.Time) {
	s.catchUp(at)
	if s.Status != InProgress || s.Away() {
		return
	}
	s.clock.Left = at
	if s.flow.Stage == warning {
		s.enter(listening)
	}
}

// Resume brings the student back to the gap that they left, which has gone on
// counting. If that has used up their time, they have one last turn, and no
// timer hurries it. A message resumes a session too.
func (s *Session) Resume(at time.Time) {
	s.passDeadline(at)
	if due(s.clock.Left, at) {
		s.clock.Left = time.Time{}
		s.clock.grantLastTurn(s.Terms.TimeLimit, at)
	}
}

// notBeforeLatest returns at, or the latest time on record if that is later. Otherwise a gap that
// began by a slow clock would cost the student the clock's error.
func (s *Session) notBeforeLatest(at time.Time) time.Time {
	latest := s.Started
	for _, l := range s.Transcript {
		if l.At.After(latest) {
			latest = l.At
		}
	}
	if at.Before(latest) {
		return latest
	}
	return at
}

// ForgiveGap starts the open gap anew, for a student who had no way to answer in it.
func (s *Session) ForgiveGap(at time.Time) {
	if !s.clock.Since.IsZero() && !s.Over() {
		at = s.notBeforeLatest(at)
		s.clock.Since = at
		s.clock.grantLastTurn(s.Terms.TimeLimit, at)
	}
}

// Reschedule sets another time limit and closing date. More time undoes an
// ending whose closing reply is not yet written; less time leaves the student
// at least one last turn. A session that has ended stays as it is.
func (s *Session) Reschedule(limit time.Duration, closes, at time.Time) {
	newLimit := limit != s.Terms.TimeLimit
	newDate := !closes.Equal(s.Terms.Closes)
	if s.Status != InProgress || !newLimit && !newDate {
		return
	}
	s.Terms.TimeLimit, s.Terms.Closes = limit, closes
	if newLimit {
		s.clock.grantLastTurn(limit, at)
	}
	if newLimit && s.flow.CutoffBy == EndTime || newDate && s.flow.CutoffBy == EndClosed && !due(closes, at) {
		s.liftCutoff()
	}
	s.reconsider()
}
