package discord

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/agon-chat/agon/bot/chat"
)

var errForeignFile = &chat.Error{Cause: chat.Rejected, Text: "That file is not stored on Discord, so the bot will not download it. Attach the file itself."}

// Fetch downloads an attachment. Its address is signed, so no token is sent.
func (a *Adapter) Fetch(ctx context.Context, f chat.File, limit int64) ([]byte, error) {
	tooLarge := &chat.Error{Cause: chat.TooLarge, Text: fmt.Sprintf("That file is over the limit of %d KiB. Send a smaller one.", limit>>10)}
	if f.Size > limit {
		return nil, tooLarge
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.Ref, nil)
	if err != nil {
		return nil, errForeignFile
	}
	client := http.Client{Transport: ownHosts{a.api}, Timeout: requestTimeout}
	resp, err := client.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return nil, &chat.Error{Cause: chat.Gone, Text: "Discord no longer has that file. Please attach it again."}
	default:
		return nil, fmt.Errorf("Discord answered %d for a file", resp.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	switch {
	case err != nil:
		return nil, withoutURL(err)
	case int64(len(data)) > limit:
		return nil, tooLarge
	}
	return data, nil
}

// ownHosts lets a download, and each redirect of it, reach only Discord.
type ownHosts struct{ api *api }

func (o ownHosts) RoundTrip(req *http.Request) (*http.Response, error) {
	if !servesFiles(o.api.origin, req.URL) {
		return nil, errForeignFile
	}
	return o.api.transport.next.RoundTrip(req)
}

func servesFiles(origin string, file *url.URL) bool {
	if file.Scheme == "https" && (file.Host == "cdn.discordapp.com" || file.Host == "media.discordapp.net") {
		return true
	}
	own, err := url.Parse(origin)
	return err == nil && file.Scheme == own.Scheme && file.Host == own.Host
}
