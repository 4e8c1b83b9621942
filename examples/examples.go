// Package examples holds the example files that the program itself uses.
package examples

import _ "embed"

// Course is course.yaml, which "agon demo" applies.
//
//go:embed course.yaml
var Course string
