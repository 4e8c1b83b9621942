package gradebook_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// Nobody has in the chat an address that this roster knows.
const class = "Name,Email,Student ID\nAna Abreu,aa@school.test,001\nBen Bright,bb@school.test,002\n"

func newWorld(t *testing.T) *coretest.World {
	t.Parallel()
	w := coretest.New(t, "contests: [{id: cup, title: Cup, challenges: 1, cases: 4}]")
	upload(w, class)
	return w
}

func upload(w *coretest.World, roster string) (change gradebook.Change) {
	w.Must(w.Gradebook.WithFile([]byte(roster), func(f gradebook.File) error {
		return w.Teacher("teacher", func(by course.Teacher) (err error) {
			change, err = w.Gradebook.Upload(by, f, nil)
			return err
		})
	}))
	return change
}

func join(w *coretest.World, user course.MemberID, text string) {
	w.Must(w.Student(chat.UserID(user), func(by course.Participant) error {
		_, err := gradebook.Join(by.Visitor(), text)
		return err
	}))
}

func listClaims(w *coretest.World) (list gradebook.Claims) {
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		list = gradebook.ListClaims(by)
		return nil
	}))
	return list
}

func link(w *coretest.World, in gradebook.LinkInput) error {
	return w.Teacher("teacher", func(by course.Teacher) error {
		_, err := w.Gradebook.Link(by, in)
		return err
	})
}

func TestOnlyAnUnchangedAndUndisputedClaimIsApproved(t *testing.T) {
	w := newWorld(t)
	join(w, "ana", "1")
	join(w, "ben", "002")
	seen := listClaims(w).Ready
	if len(seen) != 2 {
		t.Fatalf("ready: %+v; want both claims", seen)
	}
	approveSeen := func(want int) {
		w.Must(w.Teacher("teacher", func(by course.Teacher) error {
			got, err := w.Gradebook.DecideClaims(by, []int64{seen[0].Number, seen[1].Number}, nil)
			if got.Approved != want {
				t.Errorf("DecideClaims() = %+v; want %d approved", got, want)
			}
			return err
		}))
	}

	join(w, "ben", "aa@school.test")
	if d := listClaims(w).Doubtful; len(d) != 2 || d[0].Doubt != gradebook.RowDisputed || d[0].Count != 2 {
		t.Errorf("doubtful: %+v; want two claims to one row", d)
	}
	approveSeen(0)

	join(w, "ben", "002")
	approveSeen(1)
	want := []gradebook.LinkedNotice{{User: "ana", RowName: "Ana Abreu"}}
	if got := coretest.Notices[gradebook.LinkedNotice](w); !slices.Equal(got, want) {
		t.Errorf("notices: %+v; want %+v", got, want)
	}
}

func TestARowIsTakenOnlyFromTheHolderWhoIsNamed(t *testing.T) {
	w := newWorld(t)
	w.Must(link(w, gradebook.LinkInput{User: "ana", Row: "001"}))
	for _, from := range []course.MemberID{"", "teacher"} {
		err := link(w, gradebook.LinkInput{User: "ben", Row: "ana abreu", From: from})
		if taken, _ := errors.AsType[gradebook.RowTaken](err); taken.Holder != "ana" || !errors.Is(err, refusal.CodeConflict) {
			t.Errorf("Link(from %q) = %v; want a conflict with ana", from, err)
		}
	}
	w.Must(link(w, gradebook.LinkInput{User: "ben", Row: "ana abreu", From: "ana"}))
	if got := coretest.Notices[gradebook.UnlinkedNotice](w); len(got) != 1 || got[0].User != "ana" {
		t.Errorf("notices: %+v; want ana told once", got)
	}
}

func TestTheLastUploadIsWhatIsExported(t *testing.T) {
	w := newWorld(t)
	change := upload(w, "Name,Email,Student ID\nAna Abreu,aa@school.test,001\nCy Diaz,cd@school.test,003\n")
	if want := (gradebook.Change{Added: []string{"Cy Diaz"}, Gone: []string{"Ben Bright"}}); !reflect.DeepEqual(change, want) {
		t.Errorf("Upload() = %+v; want %+v", change, want)
	}
	err := w.Gradebook.WithFile([]byte("%PDF"), func(gradebook.File) error { return nil })
	if !errors.Is(err, gradebook.ErrUnreadable) {
		t.Errorf("WithFile(a PDF) = %v", err)
	}
	const want = "Name,Email,Student ID,Cup\nAna Abreu,aa@school.test,001,\nCy Diaz,cd@school.test,003,\n"
	if x := w.Export("teacher"); string(x.Data) != want {
		t.Errorf("Export() = %q; want %q", x.Data, want)
	}
}
