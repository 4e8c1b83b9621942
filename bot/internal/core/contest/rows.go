package contest

import (
	"cmp"

	"github.com/agon-chat/agon/bot/internal/core/course"
)

// A RowRange is some consecutive rows of a board. It has no entry that a freeze hides.
type RowRange struct {
	Rows     []Row
	Entrants int // on the whole board
	Frozen   bool
}

// Rows returns up to limit rows of a board, after skipping offset. Unlike [Board], it adds neither par's row nor the reader's.
func Rows(by course.Participant, t Target, offset, limit int) (RowRange, error) {
	k, err := find(by, t)
	if err != nil {
		return RowRange{}, err
	}
	board, x := cmp.Or(t.Challenge, k.MainBoard()), k.index()
	found := RowRange{Entrants: x.Size(board), Frozen: k.frozen()}
	for _, r := range x.Page(board, offset, limit) {
		found.Rows = append(found.Rows, k.row(r))
	}
	return found, nil
}
