package discord

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	// Discord quarantines a bot that opens DMs too quickly, and publishes no
	// safe rate. These are a cautious guess.
	newDMBurst    = 5
	newDMInterval = 30 * time.Second
	// quarantinePause is how long the bot opens no DM after Discord reports a quarantine.
	quarantinePause = time.Hour
)

// A dmPace spaces out new DMs.
type dmPace struct {
	limiter *rate.Limiter
	queue   queue
}

// newDMs holds what limits the opening of DMs. Bulk deliveries have a pace of
// their own, so that a class's reminders delay no other message.
type newDMs struct {
	bulk, others dmPace
	pausedUntil  atomic.Int64 // in Unix seconds; set by a quarantine
}

func limitNewDMs() *newDMs {
	limiter := func() *rate.Limiter { return rate.NewLimiter(rate.Every(newDMInterval), newDMBurst) }
	return &newDMs{bulk: dmPace{limiter: limiter()}, others: dmPace{limiter: limiter()}}
}

// sendPrivately posts in the person's thread if they have a thread, and else by DM. If it is too soon
// to open another DM, the delivery is queued and the error is Busy.
func (r *run) sendPrivately(ctx context.Context, d chat.Delivery, posts []post) (chat.Sent, error) {
	waiting := &r.newDMs.paceOf(d).queue
	if !d.Confidential {
		if sent, err := r.postInKnownThread(ctx, d, posts); err != nil || sent.Channel != "" {
			waiting.leave(d.Key)
			return sent, err
		}
	}
	id, err := r.dmFor(ctx, d)
	if err == nil && id == "" {
		wait := waiting.join(pace.Now(ctx), d.Key, func(ahead int) time.Duration { return time.Duration(ahead+1) * newDMInterval })
		return chat.Sent{}, busy(wait)
	}
	waiting.leave(d.Key)
	if err != nil {
		return chat.Sent{}, err
	}
	return r.post(ctx, id, d, posts)
}

func (n *newDMs) paceOf(d chat.Delivery) *dmPace {
	if d.Bulk {
		return &n.bulk
	}
	return &n.others
}

// dmFor returns the person's DM, which it opens if need be. It returns no id
// if it is too soon to open another.
func (r *run) dmFor(ctx context.Context, d chat.Delivery) (chat.ChannelID, error) {
	if id, ok := r.dms.get(d.To.User); ok {
		return id, nil
	}
	dm, err := r.knownChannel(ctx, d, discordgo.ChannelTypeDM)
	if err != nil || dm.ID != "" {
		return dm.ID, err
	}
	now := pace.Now(ctx)
	if now.Unix() < r.newDMs.pausedUntil.Load() {
		return "", &refusal{code: codeQuarantined}
	}
	if pace.PacesDMs(ctx) {
		if allowed := r.newDMs.paceOf(d).limiter.AllowN(now, 1); !allowed {
			return "", nil
		}
	}
	err = r.api.call(ctx, http.MethodPost, "users/@me/channels", map[string]chat.UserID{"recipient_id": d.To.User}, &dm)
	if hasCode(err, codeQuarantined) {
		r.newDMs.pausedUntil.Store(now.Add(quarantinePause).Unix())
		r.log.Error(quarantineAlert)
	}
	if err != nil {
		return "", err
	}
	r.dms.keep(d.To.User, dm.ID)
	r.channels.keep(dm.ID, dm)
	return dm.ID, nil
}

// knownChannel returns the latest of a delivery's known conversations that is
// of a type, or the zero channel.
func (r *run) knownChannel(ctx context.Context, d chat.Delivery, kind discordgo.ChannelType) (channel, error) {
	for _, id := range d.Known {
		c, err := r.channel(ctx, id)
		if err != nil && !isRefusal(err) {
			return channel{}, err
		}
		if err == nil && c.Type == kind && r.private(c) {
			return c, nil
		}
	}
	return channel{}, nil
}
