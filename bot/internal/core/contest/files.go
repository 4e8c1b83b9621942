package contest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/engine/season"
)

const manifestFile = "manifest.json"

// mostReceipts keeps a result within what a chat takes as a file.
const mostReceipts = 8

// result derives an entry's result again, or its entry record where the
// receipts would be too many. It shows the worlds.
func (k *contest) result(w worlds, e standings.Entry) ([]byte, error) {
	switch {
	case k.secret() && k.Cases > mostReceipts:
		return k.entryRecord(w, e)
	case k.secret():
		return w.manifest.Result(w.salt, e.Entrant, e.Number, k.submission(e))
	}
	cases, err := w.cases(e.Challenge, e.Entrant, e.Number)
	if err != nil {
		return nil, err
	}
	result, _, err := cases.Evaluate(k.submission(e))
	return result, err
}

func (k *contest) entryRecord(w worlds, e standings.Entry) ([]byte, error) {
	return season.Entry{
		Season: w.manifest.ID, Entrant: e.Entrant, Entry: e.Number, Submission: k.submission(e),
		CasesPassed: e.Score.CasesPassed, TotalWork: e.Score.TotalWork,
	}.MarshalJSON()
}

// seasonZip returns the manifest of a secret contest that has ended, with a
// record of each best entry on a board.
func (k *contest) seasonZip(board challenge.ID) ([]byte, error) {
	w, err := k.worlds()
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name string, content func() ([]byte, error)) error {
		data, err := content()
		if err != nil {
			return err
		}
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: k.s.Now})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	}
	if err := add(manifestFile, w.manifest.MarshalJSON); err != nil {
		return nil, err
	}
	for _, id := range k.within(board) {
		for r := range k.index().Rows(id) {
			err := add(fmt.Sprintf("entries/%s-%d.json", r.Entrant, id), func() ([]byte, error) { return k.entryRecord(w, k.entryOf(id, r)) })
			if err != nil {
				return nil, err
			}
		}
	}
	err = archive.Close()
	return file.Bytes(), err
}

// entryOf returns the entry behind a row of a challenge's board.
func (k *contest) entryOf(id challenge.ID, r standings.Row) standings.Entry {
	e, _ := entries.Get(k.s.Tx, k.entriesKey(r.User, id).Str(r.Score.SubmissionHash))
	return e
}

// programsOut reports whether entrants may read one another's best programs.
func (k *contest) programsOut() bool { return k.Ended && k.Programs == publicPrograms }

func (k *contest) sendPrograms(c *command.Call) error {
	if !k.programsOut() {
		return view.Refuse("The programs of *%s* are private.", k.Title).Then("Your entries", "entries "+string(k.ID))
	}
	var text bytes.Buffer
	for _, id := range k.Challenges {
		for _, r := range k.index().Page(id, 0, k.index().Size(id)) {
			fmt.Fprintf(&text, "# Challenge %d, rank %d: %s (%s), with %s\n%s\n",
				id, r.Rank, k.name(r.User), r.Entrant, k.scoreText(id, r), notation.Format(k.submission(k.entryOf(id, r)).Program))
		}
	}
	if text.Len() == 0 {
		return view.Refuse("Nobody entered *%s*.", k.Title).Then("What is open", "list")
	}
	m := view.Say("Here is everyone's best program in *%s*.", k.Title).File(string(k.ID)+"-programs.txt", text.Bytes())
	if k.secret() {
		if err := k.addSeason(m, standings.All); err != nil {
			return err
		}
	}
	return c.Reply(m.Button("Board", "board "+string(k.ID)))
}

func (k *contest) addSeason(m *view.Message, board challenge.ID) error {
	data, err := k.seasonZip(board)
	m.Line("To check every score, unpack the zip and run `agon season board manifest.json entries`.").File(k.fileName(board)+".zip", data)
	return err
}

func (k *contest) fileName(board challenge.ID) string {
	return strings.ReplaceAll(k.ref(board), "/", "-")
}
