package bot

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// CoreFiles parses the core's source.
func CoreFiles(t *testing.T) (files []*ast.File) {
	err := filepath.WalkDir("internal/core", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		files = append(files, file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTheChatWordsEveryNotice(t *testing.T) {
	worded := map[string]bool{}
	for _, l := range New(Config{}).env.Listeners {
		worded[l.Type.String()] = true
	}
	for _, file := range CoreFiles(t) {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if ok && !spec.Assign.IsValid() && spec.Name.IsExported() && strings.HasSuffix(spec.Name.Name, "Notice") {
				if name := file.Name.Name + "." + spec.Name.Name; !worded[name] {
					t.Errorf("no face listens for %s", name)
				}
			}
		}
	}
}
