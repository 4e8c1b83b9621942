package notation_test

import (
	"fmt"

	"github.com/agon-chat/agon/engine/notation"
)

func ExampleRead() {
	file, _ := notation.Read([]byte("If Carrying: Drop; else: move forward # and hope"))
	fmt.Print(notation.Format(file.Program))

	_, err := notation.Read([]byte("if at_sorce: pickup"))
	fmt.Println(err)
	// Output:
	// if carrying: drop
	// else: move forward
	// Line 1, column 4: Expected a condition, but found "at_sorce". Did you mean "at_source"?
	// if at_sorce: pickup
	//    ^
}
