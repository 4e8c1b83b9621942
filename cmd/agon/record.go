package main

import (
	"encoding/json"
	"fmt"

	"github.com/agon-chat/agon/engine/habitat"
)

// readRecord reads a file of at most limit bytes with parse, and puts the
// file's name before any complaint.
func readRecord[T any](t *terminal, path, what string, limit int64, parse func([]byte) (T, error)) (record T, err error) {
	data, err := t.readFile(path, what, limit)
	if err != nil {
		return record, err
	}
	if path == "-" {
		path = "standard input"
	}
	record, err = parse(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return record, err
}

// printVerified verifies a file and prints the report. An accurate record of a failed run counts as a
// success.
func printVerified[T json.Marshaler](t *terminal, path, what string, verify func([]byte) (T, error)) error {
	report, err := readRecord(t, path, what, habitat.MaxRecordFile, verify)
	if err != nil {
		return err
	}
	return t.printRecord(report)
}

func (t *terminal) printRecord(record any) error {
	encoder := json.NewEncoder(t.out)
	encoder.SetEscapeHTML(false)
	if isTerminal(t.out) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(record)
}

// printRun prints a receipt or result, which is too long to be worth indenting,
// and then tells a person who is watching what it says.
func (t *terminal) printRun(record []byte, passed bool, summary string) error {
	if _, err := t.out.Write(append(record, '\n')); err != nil {
		return err
	}
	if isTerminal(t.err) {
		fmt.Fprintln(t.err, summary)
	}
	if !passed {
		return errNotPassed
	}
	return nil
}
