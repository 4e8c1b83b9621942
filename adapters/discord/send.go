package discord

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	nonceLength = 24
	// nonceLife is safely within the "few minutes" that Discord remembers a nonce.
	nonceLife = time.Minute
	// clockSkew is how far this machine's clock may run ahead of Discord's.
	clockSkew = 10 * time.Second
	// pagesSearched bounds the search of history for an earlier attempt. A post beyond these pages is
	// sent again.
	pagesSearched = 10
)

// Send makes one attempt at a delivery.
func (a *Adapter) Send(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	r := a.running.Load()
	if r == nil {
		return chat.Sent{}, errors.New("not connected to Discord")
	}
	sent, err := r.send(ctx, d)
	if refused, ok := errors.AsType[*refusal](err); ok {
		return chat.Sent{}, refused.remedy()
	}
	// A revoked token ends the run, but not the delivery: it waits for a new token.
	if setup, ok := errors.AsType[*setupError](err); ok {
		r.stop(setup)
	}
	return sent, err
}

func (r *run) send(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	switch {
	case d.Replace != "":
		return r.replace(ctx, d)
	case d.Open != "" && d.To.Channel != "":
		return r.openConversation(ctx, d)
	case d.To.Token != "" && d.Open == "":
		return r.sendInPlace(ctx, d, postsOf(d))
	case d.To.Channel == "":
		return r.sendPrivately(ctx, d, postsOf(d))
	}
	sent, err := r.post(ctx, d.To.Channel, d, postsOf(d))
	if err == nil && d.Archive {
		err = r.archive(ctx, d.To.Channel)
	}
	return sent, err
}

func postsOf(d chat.Delivery) []post {
	posts := render(fitFiles(d.Message))
	for i := range posts {
		posts[i].key = digest(fmt.Sprint(d.Key, " ", i), nonceLength)
	}
	return posts
}

func digest(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:length]
}

// post writes posts in a channel, without repeating any. Soon after an earlier attempt Discord drops a
// repeat by its nonce; later, post finds it in the history.
func (r *run) post(ctx context.Context, id chat.ChannelID, d chat.Delivery, posts []post) (chat.Sent, error) {
	var earlier []message
	if d.Again {
		var err error
		earlier, err = r.agedPosts(ctx, id, d.Queued)
		if err != nil {
			return chat.Sent{}, err
		}
	}
	sent := chat.Sent{Channel: id}
	for i, p := range posts {
		var m message
		if at := slices.IndexFunc(earlier, p.matches); at >= 0 {
			m = earlier[at]
			earlier = earlier[at+1:]
		} else {
			p.Nonce, p.EnforceNonce = p.key, true
			if err := r.api.call(ctx, http.MethodPost, "channels/"+string(id)+"/messages", p, &m); err != nil {
				return chat.Sent{}, err
			}
		}
		if i == 0 {
			sent.Message = m.ID
		}
	}
	return sent, nil
}

// agedPosts returns the bot's posts since a time, leaving out those whose nonces Discord still
// remembers. History shows no nonce, so aged posts are matched by their content, which cannot tell
// identical posts apart.
func (r *run) agedPosts(ctx context.Context, id chat.ChannelID, since time.Time) ([]message, error) {
	var aged []message
	after := idAt(since.Add(-clockSkew))
	for range pagesSearched {
		page, err := r.history(ctx, id, after)
		if hasStatus(err, http.StatusForbidden) {
			break // the bot may not read history, so it risks a repeat to avoid a loss
		} else if err != nil {
			return nil, err
		}
		now := r.api.transport.discordTime()
		for _, m := range page {
			if m.Author.ID == r.self && now.Sub(madeAt(m.ID)) > nonceLife {
				aged = append(aged, m)
			}
			after = m.ID
		}
		if len(page) < historyPage {
			break
		}
	}
	return aged, nil
}

func (r *run) replace(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	route := fmt.Sprintf("channels/%s/messages/%s", d.To.Channel, d.Replace)
	err := r.withThreadOpen(ctx, d.To.Channel, func() error {
		return r.api.call(ctx, http.MethodPatch, route, renderOne(d.Message), nil)
	})
	if err == nil && d.Archive {
		err = r.archive(ctx, d.To.Channel)
	}
	return chat.Sent{Channel: d.To.Channel, Message: d.Replace}, err
}

// Typing shows the typing sign for ten seconds, unless that would delay a post.
func (a *Adapter) Typing(ctx context.Context, conversation chat.ChannelID) {
	if !a.api.transport.idle() && !pace.Unpaced(ctx) {
		return
	}
	if err := a.api.call(ctx, http.MethodPost, "channels/"+string(conversation)+"/typing", nil, nil); err != nil {
		a.log.Debug("cannot show the typing sign", "error", err)
	}
}
