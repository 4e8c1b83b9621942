package activities_test

import (
	"testing"
	"time"
)

func TestOnlyThoseNotDoneAreRemindedInPrivateAndOnce(t *testing.T) {
	w, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin set week1 remind=24h")
	complete(ana)
	w.Wait(6 * day).Silent()

	heard := w.Wait(day)
	heard.To("ben").Says("A reminder", "Mon 18 Jan", "[Start]")
	if len(heard.Posts) != 1 {
		t.Errorf("want one message, got:\n%s", heard)
	}
	w.Restart().Silent()
	teacher.Do("/challenge-admin set week1 closes=+2d")
	w.Wait(4 * day).Lacks("A reminder")
}

func TestAReminderFollowsAnExtension(t *testing.T) {
	w, teacher, _, _ := newClass(t)
	teacher.Do("/challenge-admin set week1 remind=24h")
	teacher.Do("/challenge-admin extend week1 @ana closes=+3d")
	w.Wait(8 * day).Says("A reminder").To("ana").Silent()
	w.Wait(2*day).To("ana").Says("A reminder", "Thu 21 Jan")
}

func TestAReminderThatWasMissedUntilTheCloseIsDropped(t *testing.T) {
	w, teacher, _, _ := newClass(t)
	teacher.Do("/challenge-admin set week1 remind=2h")
	w.Jump(8 * day)
	w.Wait(time.Minute).Lacks("A reminder")
}
