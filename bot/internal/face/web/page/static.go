package page

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed static templates
var files embed.FS

// staticVersion changes with any static file. It is part of their paths, so that browsers can keep them for good.
var staticVersion = sync.OnceValue(func() string {
	var contents []string
	names, _ := fs.Glob(files, "static/*") // the pattern is valid
	for _, name := range names {
		data, _ := files.ReadFile(name) // it has just been listed
		contents = append(contents, string(data))
	}
	return digest(contents...)[:10]
})

func staticPath(name string) string { return "/static/" + staticVersion() + "/" + name }

// serveStatic serves a file under any version, since replicas differ during an upgrade. Only its own may be kept.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
	if info, err := fs.Stat(files, "static/"+name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if version == staticVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "static/"+name)
}
