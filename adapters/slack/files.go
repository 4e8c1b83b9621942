package slack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	altLength    = 1000
	filesInShare = 10
)

// An upload is given up at this many failures, or at the first one after this
// long. The host's waits between five tries add up to 15 seconds.
const (
	uploadFailures = 5
	uploadTime     = 25 * time.Second
)

// uploadStatus records the tries at uploading a delivery's files.
type uploadStatus struct {
	began     time.Time // when the first try began
	failures  int       // not counting rate limits
	toldDelay bool
}

// uploadFailed returns the error for the host. If the files are given up, or face a long rate limit,
// it also posts a notice in their channel.
func (a *Adapter) uploadFailed(ctx context.Context, channel chat.ChannelID, left []chat.Attachment, t *attempt, err error) error {
	name := layout.Clip(left[0].Name, 80)
	waited := time.Since(t.upload.began)
	if len(left) > 1 {
		name += fmt.Sprintf(" and %d more", len(left)-1)
	}
	known, isKnown := errors.AsType[*chat.Error](err)
	if isKnown && known.Cause == chat.Busy {
		if !t.upload.toldDelay && waited+known.Wait > uploadTime {
			_, noticeErr := a.post(ctx, channel, notice("Slack is limiting uploads, so "+name+" will come later."), "")
			t.upload.toldDelay = noticeErr == nil
		}
		return err
	}
	t.upload.failures++
	if !isKnown && t.upload.failures < uploadFailures && waited < uploadTime {
		return err
	}
	if !isKnown {
		known = &chat.Error{Cause: chat.Rejected, Text: "Slack's file uploads keep failing. Please ask for it again in a few minutes."}
	}
	_, noticeErr := a.post(ctx, channel, notice("I could not upload "+name+". "+known.Text), "")
	if noticeErr != nil && !isPermanent(a.explain(noticeErr)) {
		return err // posting fails too, so this may be an outage, which the host waits out
	}
	return known
}

func (a *Adapter) shareAll(ctx context.Context, channel chat.ChannelID, files []chat.Attachment, t *attempt) error {
	if t.upload.began.IsZero() {
		t.upload.began = time.Now()
	}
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
	// An upload can be completed only once, so after a failure the files are uploaded again.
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
		ref.URL = info.URLPrivateDownload
		f.Size = int64(info.Size)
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
