package page

import (
	"cmp"
	"net/http"
	"strings"
)

// AllowFrames lets the pages of some origins, with spaces between, have this one in a frame.
// The cookies that the request sets then work there too.
func (r *Request) AllowFrames(origins string) { r.frames = origins }

// InFrame reports whether the browser will show the answer in a frame.
func (r *Request) InFrame() bool { return r.HTTP.Header.Get("Sec-Fetch-Dest") == "iframe" }

// framedBy returns the origins that may have the answer in a frame.
func (r *Request) framedBy() string {
	if r.route.FromLMS {
		return cmp.Or(r.frames, "*")
	}
	return cmp.Or(r.frames, r.Session.Frames)
}

// setFramePolicy changes the site's policy for a page that an LMS may show.
func (r *Request) setFramePolicy(h http.Header) {
	origins := r.framedBy()
	if origins == "" {
		return
	}
	changed := strings.Replace(policy, "frame-ancestors 'none'", "frame-ancestors "+origins, 1)
	if r.route.FromLMS { // its forms go back to the LMS, which may send the browser anywhere
		changed = strings.Replace(changed, "form-action 'self'; ", "", 1)
	}
	h.Set("Content-Security-Policy", changed)
}
