package discord

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
)

// maxFile is the largest file that Discord takes in any server.
const maxFile = 10 << 20

// fitFiles zips each file that is too large for Discord, splits the archive if
// that is too large as well, and adds a note that says so.
func fitFiles(m chat.Message) chat.Message {
	var files []chat.Attachment
	for _, f := range m.Files {
		if len(f.Data) <= maxFile {
			files = append(files, f)
			continue
		}
		name := f.Name + ".zip"
		note := f.Name + " is over Discord's 10 MiB, so it is zipped."
		parts := slices.Collect(slices.Chunk(zipped(f), maxFile))
		if len(parts) == 1 {
			files = append(files, chat.Attachment{Name: name, Data: parts[0]})
		} else {
			note += fmt.Sprintf(" Save all %d parts in one folder and open the first with 7-Zip, or join them: cat %s.0* > %[2]s", len(parts), name)
			for i, part := range parts {
				files = append(files, chat.Attachment{Name: fmt.Sprintf("%s.%03d", name, i+1), Data: part})
			}
		}
		m.Blocks = append(slices.Clip(m.Blocks), chat.Block{Kind: chat.Note, Spans: []chat.Span{{Text: note}}})
	}
	m.Files = files
	return m
}

// zipped returns an archive of one file. Writing to memory cannot fail.
func zipped(f chat.Attachment) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry, _ := w.Create(f.Name)
	_, _ = entry.Write(f.Data)
	_ = w.Close()
	return archive.Bytes()
}
