package fakeslack

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// shareDelay is how long after its upload is completed a file appears.
const shareDelay = 10 * time.Millisecond

type file struct {
	fakechat.File
	id, title string
	size      int
	complete  bool
	external  bool // a link to another service's document
}

func (s *Server) keepFiles(files []fakechat.File) []*file {
	var kept []*file
	for _, f := range files {
		one := &file{File: f, id: s.newID("F"), title: f.Name, size: len(f.Data), complete: true}
		s.files[one.id] = one
		kept = append(kept, one)
	}
	return kept
}

// DeleteFiles deletes every file so far.
func (s *Server) DeleteFiles() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.files)
}

func (s *Server) describeFiles(files []*file) []object {
	var all []object
	for _, f := range files {
		if f.external {
			all = append(all, object{"id": f.id, "name": f.Name, "title": f.title, "mode": "external", "is_external": true, "external_type": "gdrive", "url_private": f.URL})
			continue
		}
		all = append(all, object{"id": f.id, "name": f.Name, "title": f.title, "size": f.size, "url_private_download": cmp.Or(f.URL, s.http.URL+"/files/"+f.id)})
	}
	return all
}

func (s *Server) fileInfo(r *request) (object, error) {
	f := s.files[r.Get("file")]
	if f == nil {
		return nil, refusal("file_not_found")
	}
	return object{"file": s.describeFiles([]*file{f})[0]}, nil
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	f := s.files[r.PathValue("id")]
	allowed := r.Header.Get("Authorization") == "Bearer "+BotToken && !s.revoked && s.allows("files:read")
	s.mu.Unlock()
	switch {
	case !allowed:
		http.Redirect(w, r, "/signin?redir="+url.QueryEscape(r.URL.Path), http.StatusFound)
	case f == nil:
		http.NotFound(w, r)
	default:
		_, _ = w.Write(f.Data) // the client may stop at its limit
	}
}

func (s *Server) startUpload(r *request) (object, error) {
	var c checker
	size, _ := strconv.Atoi(r.Get("length"))
	c.require(size > 0, "the file is empty")
	c.length(r.Get("alt_txt"), "alt_txt", 0, 1000)
	if c.err != nil {
		return nil, s.malformed(r.method, "invalid_arguments", c.err)
	}
	f := &file{File: fakechat.File{Name: r.Get("filename"), Alt: r.Get("alt_txt")}, id: s.newID("F"), size: size}
	s.files[f.id] = f
	return object{"file_id": f.id, "upload_url": s.http.URL + "/upload/" + f.id}, nil
}

// FailUploads makes the host that takes files' bytes answer 500, or mends it.
func (s *Server) FailUploads(failing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uploadsFail = failing
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	var data []byte
	part, _, err := r.FormFile("file")
	if err == nil {
		defer part.Close()
		data, err = io.ReadAll(part)
	}
	s.checkSecrets(string(data))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uploadsFail {
		fail(w, http.StatusInternalServerError)
		return
	}
	if f := s.files[r.PathValue("id")]; err == nil && f != nil && !f.complete {
		f.Data = data
		return
	}
	fail(w, http.StatusBadRequest)
}

func (s *Server) completeUpload(r *request) (object, error) {
	var listed []struct{ ID, Title string }
	if json.Unmarshal([]byte(r.Get("files")), &listed) != nil || len(listed) == 0 || len(listed) > 10 {
		return nil, s.malformed(r.method, "invalid_arguments", errors.New("files is not a list of 1 to 10"))
	}
	var files []*file
	for _, l := range listed {
		f := s.files[l.ID]
		if f == nil || f.complete || len(f.Data) != f.size {
			return nil, s.malformed(r.method, "file_not_found", errors.New("a file is unknown, not all uploaded, or completed twice"))
		}
		f.title = l.Title
		files = append(files, f)
	}
	in, err := s.writable(r.Get("channel_id"))
	if err != nil {
		return nil, err
	}
	return s.withFaults(func() object {
		var post fakechat.Post
		for _, f := range files {
			f.complete = true
			post.Files = append(post.Files, f.File)
		}
		time.AfterFunc(shareDelay, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			m := &message{in: in, user: botUser, files: files}
			s.write(m)
			s.show(m, nil, post)
		})
		return object{"files": s.describeFiles(files)}
	})
}
