package page

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// An allowance is so many requests at once, and then one more in each interval.
type allowance struct {
	burst int
	every time.Duration
}

var (
	// A campus shares one address, so signed-in people are limited by person, and an address has room for a lecture hall.
	perPerson  = allowance{300, 100 * time.Millisecond}
	perAddress = allowance{3000, 20 * time.Millisecond}
	// wrongLinks limits the links that do not exist, from one address.
	wrongLinks = allowance{20, 30 * time.Second}
)

// The most streams of events that one process keeps open.
const (
	streamsPerPerson = 12
	streamsInAll     = 20_000
)

// limits counts in one process's memory.
type limits struct {
	mu      sync.Mutex
	buckets map[bucket]*rate.Limiter
	swept   time.Time
	streams map[string]int // by person
	open    int            // streams in all
}

type bucket struct {
	allowance
	who string
}

func (l *limits) allow(a allowance, who string, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets == nil {
		l.buckets = map[bucket]*rate.Limiter{}
	}
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		maps.DeleteFunc(l.buckets, func(b bucket, limiter *rate.Limiter) bool { return limiter.TokensAt(now) >= float64(b.burst) })
	}
	key := bucket{a, who}
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Every(a.every), a.burst)
	}
	return l.buckets[key].AllowN(now, 1)
}

// openStream counts a stream unless there are too many. Call closeStream when it ends.
func (l *limits) openStream(who string) (opened bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams[who] >= streamsPerPerson || l.open >= streamsInAll {
		return false
	}
	if l.streams == nil {
		l.streams = map[string]int{}
	}
	l.streams[who]++
	l.open++
	return true
}

func (l *limits) closeStream(who string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams[who]--
	l.open--
	if l.streams[who] == 0 {
		delete(l.streams, who)
	}
}

// limit counts the request, once however many transactions it has.
func (r *Request) limit() error {
	if r.limited {
		return nil
	}
	r.limited = true
	allowed, who := perPerson, r.person()
	if !r.IsSignedIn() {
		allowed, who = perAddress, r.address()
	}
	if !r.site.limits.allow(allowed, who, r.arrived) {
		return refusal.Limit("That is too many requests: the limit is %s at once, and then %d a second. Wait a minute, then try again.",
			phrase.Number(allowed.burst), int(time.Second/allowed.every))
	}
	return nil
}

// CountWrongLink counts a try at a link that does not exist, and refuses once there have been too many.
// A link that does exist is never refused, so that nobody can lock out a campus.
func (r *Request) CountWrongLink() error {
	if !r.site.limits.allow(wrongLinks, r.address(), r.arrived) {
		return refusal.Limit("Too many wrong links have been tried from your network. Check that you have the whole link, and try again in a minute.")
	}
	return nil
}

func (r *Request) person() string {
	return digest(string(r.Session.Login.Platform), string(r.Session.Login.User))
}

func (r *Request) address() string {
	return clientAddress(r.HTTP.RemoteAddr, r.HTTP.Header.Values("X-Forwarded-For"), r.site.TrustedProxies)
}

// clientAddress returns the nearest address that is no trusted proxy's. For IPv6 it returns the network, since one machine has many addresses.
func clientAddress(remote string, forwarded []string, trusted []netip.Prefix) string {
	peer, _ := netip.ParseAddrPort(remote)
	address := peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwarded, ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(trusted, func(p netip.Prefix) bool { return p.Contains(address) }) {
			break
		}
		address = before.Unmap()
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
