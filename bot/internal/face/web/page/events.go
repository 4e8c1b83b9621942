package page

import (
	"net/http"
	"time"
)

const eventStream = "text/event-stream"

// heartbeat keeps proxies from closing a quiet stream.
const heartbeat = 25 * time.Second

// Events is the route of the server-sent events that a live page listens to. An
// event says only that something has changed, so a stream has nothing to leak.
var Events = Route{Pattern: "GET " + InCourse + "/events", Who: Member, Handle: events}

func events(r *Request) error {
	topic, who := r.Topic(r.Visitor().ID), r.person()
	return r.Answer(func(w http.ResponseWriter) {
		if opened := r.site.limits.openStream(who); !opened {
			http.Error(w, "Too many pages are open.", http.StatusTooManyRequests)
			return
		}
		defer r.site.limits.closeStream(who)
		changed, cancel := r.site.Feed.Subscribe(topic)
		defer cancel()
		beat := time.NewTicker(heartbeat)
		defer beat.Stop()

		w.Header().Set("Content-Type", eventStream)
		w.Header().Set("X-Accel-Buffering", "no")
		const change = "data: changed\n\n"
		// The first event covers whatever happened before the page was listening.
		for event := change; send(w, event); {
			select {
			case <-changed:
				event = change
			case <-beat.C:
				event = ":\n\n"
			case <-r.site.Feed.Stopped():
				return
			case <-r.HTTP.Context().Done():
				return
			}
		}
	})
}

// send reports whether an event has gone out.
func send(w http.ResponseWriter, event string) bool {
	return write(w, []byte(event)) && http.NewResponseController(w).Flush() == nil
}
