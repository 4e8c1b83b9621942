// Package examples holds the example files that the program itself uses.
package examples

import "embed"

// Files has course.yaml and the folder programs.
//
//go:embed course.yaml programs
var Files embed.FS
