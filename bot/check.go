package bot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/gradebooks"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/store"
)

// CheckFile reads a course file, a roster or a program as the bot would, and
// returns what it understood, as text and as JSON. The file's name, which may
// be empty, helps to tell which it is. An error says where and why it is wrong.
func CheckFile(ctx context.Context, name string, r io.Reader) (text string, record json.RawMessage, err error) {
	// Rosters have the highest limit, and each reader refuses what is past its own.
	data, err := io.ReadAll(io.LimitReader(r, sheet.MaxBytes+1))
	if err != nil {
		return "", nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return "", nil, errors.New("the file is empty")
	}
	switch kindOf(name, data) {
	case courseFile:
		return checkCourse(ctx, data)
	case rosterFile:
		return checkRoster(data)
	case programFile:
		return checkProgram(data)
	}
	return "", nil, errors.New("this is no course file (which starts like `title: Ethics 101`), " +
		"roster (a table with Name, and Email or Student ID) or program (rules like `if carrying: drop`)")
}

type fileKind int

const (
	unknownFile fileKind = iota
	courseFile
	rosterFile
	programFile
)

var (
	courseList  = regexp.MustCompile(`(?im)(^[^\pL#\n]*|")(templates|assignments|contests)["']? *:`)
	courseKey   = regexp.MustCompile(`(?im)^[^\pL#\n]*(title|timezone|members)["']? *:`)
	programRule = regexp.MustCompile(`(?im)\A\s*[{\[]|^[^\pL#\n]*(if .*:|else\b)`)
)

// kindOf goes by marks that survive a mistake, so that a wrong file gets the
// complaint of its own reader.
func kindOf(name string, data []byte) fileKind {
	extension := strings.ToLower(filepath.Ext(name))
	switch extension {
	case ".yaml", ".yml":
		return courseFile
	case ".csv", ".tsv", ".xls", ".xlsx":
		return rosterFile
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return rosterFile
	}
	text := plaintext.Straighten(plaintext.Unfence(plaintext.Decode(data[:min(len(data), coursefile.Limit)])))
	switch {
	case courseList.MatchString(text):
		return courseFile
	case courseKey.MatchString(text):
		if _, err := sheet.Read(data); err == nil { // under a row such as "Title: Ethics"
			return rosterFile
		}
		return courseFile
	case programRule.MatchString(text), extension == ".json":
		return programFile
	}
	if _, err := notation.Read(data); err == nil { // in full-width letters, say
		return programFile
	}
	if strings.ContainsAny(text, ",;\t|@") {
		return rosterFile
	}
	return unknownFile
}

// checkCourse applies the file to a new course in a store of its own, since
// only applying finds what is wrong with a value.
func checkCourse(ctx context.Context, data []byte) (text string, record json.RawMessage, err error) {
	f, err := coursefile.Read(data, core.New(core.Config{}).Kinds)
	if err != nil {
		return "", nil, err
	}
	dir, err := os.MkdirTemp("", "agon-check-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, filepath.Join(dir, "agon.db"))
	if err != nil {
		return "", nil, err
	}
	defer db.Close()
	err = db.Update(ctx, func(tx *store.Tx) error {
		s := new(course.Env).Scope(tx, time.Now(), course.Create(tx, "check", "check", "check"))
		pass, err := s.Admit(course.Caller{Platform: "check", User: chat.User{ID: "check", Admin: true}, Space: "check"}, course.Need{Role: course.AsTeacher})
		if err != nil {
			return err
		}
		by, err := pass.Staff("check", "").Teacher()
		if err != nil {
			return err
		}
		if _, err := f.Apply(by); err != nil {
			return err
		}
		var settings map[string]any
		text, settings = f.Describe(by)
		record, err = json.Marshal(settings)
		return err
	})
	return text, record, err
}

func checkRoster(data []byte) (string, json.RawMessage, error) {
	roster, err := sheet.Read(data)
	if err != nil {
		return "", nil, err
	}
	type row struct {
		Name  string `json:"name"`
		Email string `json:"email"`
		ID    string `json:"id"`
	}
	rows := make([]row, len(roster.Students))
	for i, s := range roster.Students {
		rows[i] = row{s.Name, s.Email, s.ID}
	}
	record, err := json.Marshal(rows)
	return gradebooks.Describe(roster, len(roster.Skipped)+len(roster.Doubts)).Text(), record, err
}

func checkProgram(data []byte) (string, json.RawMessage, error) {
	file, err := notation.Read(data)
	if err != nil {
		return "", nil, err
	}
	programs := file.Programs()
	record, err := json.Marshal(file.Program)
	what := "a program of " + phrase.Count(len(file.Program.Rules), "rule", "rules").String()
	if len(programs) > 1 {
		record, err = json.Marshal(programs)
		what = fmt.Sprintf("%s for the courier and one of %s for the keeper", what, phrase.Count(len(programs[1].Rules), "rule", "rules"))
	}
	text := fmt.Sprintf("Read %s, %s bytes as canonical JSON.\n%s", what, phrase.Number(len(record)), notation.FormatPrograms(programs))
	return text, record, err
}
