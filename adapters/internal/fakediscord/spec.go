package fakediscord

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// compilers caches each parsed OpenAPI description, since parsing takes longer than most tests.
var compilers = struct {
	sync.Mutex
	byFile map[string]*jsonschema.Compiler
}{byFile: map[string]*jsonschema.Compiler{}}

// The description wants a number here, where Discord's documentation has a string.
var quotedPermissions = regexp.MustCompile(`("default_member_permissions":)"(\d+)"`)

// bodyCheck returns the check of a route's body against Discord's OpenAPI
// description, which lies in the folder specs or in its "discord".
func bodyCheck(specs, method, path string) func([]byte) error {
	route := method + " " + path
	if specs == "" || method == http.MethodGet || method == http.MethodDelete || route == Typing || route == AddMember {
		return func([]byte) error { return nil }
	}
	file := filepath.Join(specs, "discord", "openapi.json")
	if _, err := os.Stat(file); err != nil {
		file = filepath.Join(specs, "openapi.json")
	}
	compilers.Lock()
	defer compilers.Unlock()
	if compilers.byFile[file] == nil {
		compilers.byFile[file] = jsonschema.NewCompiler()
	}
	schema := compilers.byFile[file].MustCompile(fmt.Sprintf("%s#/paths/%s/%s/requestBody/content/application~1json/schema",
		file, url.PathEscape(strings.ReplaceAll(path, "/", "~1")), strings.ToLower(method)))
	return func(body []byte) error {
		if route == Register {
			body = quotedPermissions.ReplaceAll(body, []byte("$1$2"))
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}
