package report

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// schemaVersion is that of every JSON report. Fields are only ever added.
const schemaVersion = 1

// A jsonProperty is a property with its old and new value, rendered and masked.
type jsonProperty struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// writeJSON writes an indented document in which nothing reads as a command to a CI runner.
func writeJSON[T any](out io.Writer, document T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	if suggest.AsPlugin {
		text = *bytes.NewBufferString(suggest.Respell(text.String()))
	}
	_, err := out.Write(words.InertJSON(text.Bytes()))
	return err
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
