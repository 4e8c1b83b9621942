package console

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
)

func (a *Adapter) attach(_ context.Context, path string) error {
	path, err := filepath.Abs(strings.Trim(path, `"'`))
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return a.remark("That cannot be attached: " + err.Error())
	case info.IsDir():
		return a.remark("That cannot be attached: " + path + " is a folder.")
	}
	a.attached = append(a.attached, chat.File{Name: info.Name(), Size: info.Size(), Ref: path})
	return nil
}

// Fetch reads a file that was attached.
func (a *Adapter) Fetch(_ context.Context, f chat.File, limit int64) ([]byte, error) {
	var data []byte
	file, err := os.Open(f.Ref)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	switch {
	case err != nil:
		return nil, &chat.Error{Cause: chat.Gone, Text: err.Error()}
	case int64(len(data)) > limit:
		return nil, &chat.Error{Cause: chat.TooLarge, Text: f.Name + " is too large."}
	}
	return data, nil
}

// save writes a file from the bot to the files folder. If a different file has that name, it adds a
// number to the name.
func (a *Adapter) save(f chat.Attachment) (string, error) {
	if err := os.MkdirAll(a.cfg.Files, 0o700); err != nil {
		return "", err
	}
	name := filepath.Base(f.Name)
	extension := filepath.Ext(name)
	path := filepath.Join(a.cfg.Files, name)
	for n := 2; ; n++ {
		there, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, os.WriteFile(path, f.Data, 0o600)
		}
		if err != nil || bytes.Equal(there, f.Data) {
			return path, err
		}
		path = filepath.Join(a.cfg.Files, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension))
	}
}
