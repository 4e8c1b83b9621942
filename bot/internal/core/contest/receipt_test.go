package contest_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
)

// as calls a participant's use case, and returns its result.
func as[T any](w *coretest.World, user chat.UserID, fn func(course.Participant) (T, error)) (result T, err error) {
	err = w.Student(user, func(by course.Participant) (err error) {
		result, err = fn(by)
		return err
	})
	return result, err
}

func send(w *coretest.World, user chat.UserID, key, program string) (contest.Receipt, error) {
	return as(w, user, func(by course.Participant) (contest.Receipt, error) {
		return contest.Submit(by, contest.Submission{Target: first, Program: upload.Upload{Text: program}, Key: key})
	})
}

func receiptOf(w *coretest.World, user chat.UserID, id string) (contest.Receipt, error) {
	return as(w, user, func(by course.Participant) (contest.Receipt, error) { return contest.ReceiptOf(by, "cup", id) })
}

func TestAReceiptFollowsItsSubmissionForItsSenderAlone(t *testing.T) {
	w := newCup(t, "entries: 3")
	sent, err := send(w, "ana", "", "else: wait")
	if err != nil || sent.Status != contest.Pending || *sent.Entries[0].Left != 2 {
		t.Fatalf("Submit() = %+v, %v", sent, err)
	}
	got, err := receiptOf(w, "ana", sent.ID)
	if err != nil || got.Status != contest.Scored || got.Entries[0].Score.CasesTotal != 4 || *got.Entries[0].Left != 2 {
		t.Errorf("ReceiptOf() = %+v, %v", got, err)
	}
	if _, err := receiptOf(w, "ben", sent.ID); !errors.Is(err, refusal.CodeNotFound) {
		t.Errorf("someone else's receipt: %v", err)
	}

	lost, err := as(w, "ana", func(by course.Participant) (contest.Receipt, error) {
		return contest.Submit(by, contest.Submission{Target: first, Program: upload.Upload{File: &chat.File{Name: "p.txt"}}})
	})
	w.Must(err)
	got, err = receiptOf(w, "ana", lost.ID)
	if err != nil || got.Status != contest.Refused || !strings.Contains(got.Reason, "Files cannot be read") || *got.Entries[0].Left != 2 {
		t.Errorf("a file that cannot be had: %+v, %v", got, err)
	}
}

func TestAnIdempotencyKeyNeverCostsASecondEntry(t *testing.T) {
	w := newCup(t, `entries: 2, worlds: personal, closes: "2027-01-11 12:00"`)
	sent, err := send(w, "ana", "k", "else: wait")
	w.Must(err)
	if _, err := send(w, "ana", "k", "else: drop"); !errors.Is(err, contest.ErrKeyReused) {
		t.Errorf("the key with another program: %v", err)
	}
	if other, err := send(w, "ben", "k", "else: drop"); err != nil || other.Status != contest.Pending {
		t.Errorf("the key from another person: %+v, %v", other, err)
	}
	w.Wait(4 * time.Hour)
	again, err := send(w, "ana", "k", "else: wait")
	if err != nil || again.ID != sent.ID || again.Status != contest.Scored || *again.Entries[0].Left != 1 {
		t.Errorf("a retry after the close: %+v, %v", again, err)
	}
	if n := len(coretest.Notices[contest.ScoredNotice](w)); n != 2 {
		t.Errorf("%d programs were scored", n)
	}
}
