package slack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	altLength    = 1000
	filesInShare = 10
)

func (a *Adapter) shareAll(ctx context.Context, channel chat.ChannelID, files []chat.Attachment, t *attempt) error {
	for batch := range slices.Chunk(files[t.shared:], filesInShare) {
		if err := a.share(ctx, channel, batch, t); err != nil {
			return err
		}
		t.shared += len(batch)
	}
	return nil
}

// share uploads files and shows them in one message.
func (a *Adapter) share(ctx context.Context, channel chat.ChannelID, files []chat.Attachment, t *attempt) error {
	for _, f := range files[len(t.uploaded):] {
		slot, err := a.api.GetUploadURLExternalContext(ctx, slackapi.GetUploadURLExternalParameters{
			FileName: f.Name, FileSize: len(f.Data), AltTxt: layout.Clip(f.Alt, altLength),
		})
		if err != nil {
			return err
		}
		if err := a.api.UploadToURL(ctx, slackapi.UploadToURLParameters{UploadURL: slot.UploadURL, Filename: f.Name, Reader: bytes.NewReader(f.Data)}); err != nil {
			return err
		}
		t.uploaded = append(t.uploaded, slackapi.FileSummary{ID: slot.FileID, Title: f.Name})
	}
	// An upload can be completed only once, so a failure starts them afresh.
	uploaded := t.uploaded
	t.uploaded = nil
	_, err := a.api.CompleteUploadExternalContext(ctx, slackapi.CompleteUploadExternalParameters{Files: uploaded, Channel: string(channel)})
	return err
}

// A fileRef is a [chat.File]'s Ref. It has no URL if Slack gave only the id.
type fileRef struct {
	ID  string `json:"id"`
	URL string `json:"url,omitempty"`
}

func incoming(files []slackapi.File) []chat.File {
	var all []chat.File
	for _, f := range files {
		ref, _ := json.Marshal(fileRef{ID: f.ID, URL: f.URLPrivateDownload}) // strings always encode
		all = append(all, chat.File{Name: cmp.Or(f.Name, f.Title, "file"), Size: int64(f.Size), Ref: string(ref)})
	}
	return all
}

// Fetch implements [chat.Fetcher].
func (a *Adapter) Fetch(ctx context.Context, f chat.File, limit int64) ([]byte, error) {
	data, err := a.download(ctx, f, limit)
	switch statusCode(err) {
	case http.StatusNotFound, http.StatusGone:
		return nil, &chat.Error{Cause: chat.Gone, Text: fileGone}
	case http.StatusForbidden:
		return nil, errUnreadable
	}
	return data, a.explain(err)
}

func (a *Adapter) download(ctx context.Context, f chat.File, limit int64) ([]byte, error) {
	var ref fileRef
	if json.Unmarshal([]byte(f.Ref), &ref) != nil {
		return nil, errForeign
	}
	if ref.URL == "" {
		info, _, _, err := a.api.GetFileInfoContext(ctx, ref.ID, 1, 1)
		if err != nil {
			return nil, err
		}
		ref.URL, f.Size = info.URLPrivateDownload, int64(info.Size)
	}
	if !a.transport.trusts(ref.URL) {
		return nil, errForeign
	}
	body := &cappedBuffer{limit: limit}
	if f.Size > limit {
		return nil, body.tooLarge()
	}
	if err := a.api.GetFileContext(ctx, ref.URL, body); err != nil {
		return nil, err
	}
	if f.Size != 0 && int64(len(body.data)) != f.Size {
		return nil, fmt.Errorf("downloaded %d bytes of a file of %d", len(body.data), f.Size)
	}
	return body.data, nil
}

type cappedBuffer struct {
	data  []byte
	limit int64
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if int64(len(b.data)+len(p)) > b.limit {
		return 0, b.tooLarge()
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

func (b *cappedBuffer) tooLarge() error {
	return &chat.Error{Cause: chat.TooLarge, Text: fmt.Sprintf("That file is over the limit of %d KiB. Please send a smaller one.", (b.limit+1023)/1024)}
}
