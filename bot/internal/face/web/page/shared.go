package page

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// A sharedCopy is a recorded answer of a Shared route.
type sharedCopy struct {
	status  int
	header  http.Header
	body    bytes.Buffer
	gzipped bytes.Buffer
	etag    string // made from the body alone, so it tells nothing that the body does not
}

func (c *sharedCopy) Header() http.Header            { return c.header }
func (c *sharedCopy) WriteHeader(status int)         { c.status = status }
func (c *sharedCopy) Write(data []byte) (int, error) { return c.body.Write(data) }

var errNotShared = errors.New("the answer is for one reader")

// sharing answers those who are not signed in with a recent copy. Sending a copy opens no transaction
// and costs no more than a refusal would, so only the request that makes the copy counts against a limit.
//
// A copy is already compressed, and does not pass through the compressing handler. That also keeps the
// stack of each spectator's connection at 8 KiB and not 16; see BenchmarkSpectators in package cups.
func (s *site) sharing(plain, compressed http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		if s.cookie(httpRequest, sessionCookie) != "" {
			compressed.ServeHTTP(w, httpRequest)
			return
		}
		key := digest(httpRequest.URL.RequestURI())
		c, err := s.copies.Get(key, s.Now, func() (*sharedCopy, error) { return record(plain, httpRequest) })
		maps.Copy(w.Header(), c.header)
		if err != nil {
			w.WriteHeader(c.status)
			write(w, c.body.Bytes())
			return
		}
		c.send(w, httpRequest)
	})
}

// record makes a copy of a handler's answer. It returns errNotShared with any answer but a 200.
func record(handler http.Handler, r *http.Request) (*sharedCopy, error) {
	r = r.Clone(context.WithoutCancel(r.Context()))
	r.Header.Del("Cookie") // which may hold a notice for the page to show
	r.Header.Del(refreshHeader)
	c := &sharedCopy{status: http.StatusOK, header: http.Header{}}
	handler.ServeHTTP(c, r)
	if c.status != http.StatusOK {
		return c, errNotShared
	}
	c.etag = `W/"` + digest(c.body.String()) + `"`
	zipper := gzip.NewWriter(&c.gzipped)
	zipper.Write(c.body.Bytes()) //nolint:errcheck // a buffer never fails
	zipper.Close()
	return c, nil
}

func (c *sharedCopy) send(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("ETag", c.etag)
	h.Set("Cache-Control", "no-cache")
	h.Add("Vary", "Accept-Encoding, Cookie")
	if strings.Contains(r.Header.Get("If-None-Match"), c.etag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	body := c.body.Bytes()
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		h.Set("Content-Encoding", "gzip")
		body = c.gzipped.Bytes()
	}
	h.Set("Content-Length", strconv.Itoa(len(body)))
	write(w, body)
}
