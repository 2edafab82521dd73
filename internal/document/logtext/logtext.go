// Package logtext takes off what a terminal, a CI system or a chat has added to a program's output.
//
// It works in three layers, from the outside in. The terminal's layer is colours, carriage returns and cursor
// movements (terminal.go). The log's layer is a prefix on each line (prefix.go). The layer of a comment or a chat is
// markup (markup.go). Each takes one pass, and keeps the indentation of what is inside.
package logtext

import "strings"

// Rendered is the text that stays on a terminal.
type Rendered struct{ text string }

// Render takes off the terminal's layer.
func Render(text string) Rendered { return Rendered{render(text)} }

// Unlog returns what a program wrote to a terminal or a log. It leaves the inside of JSON strings alone.
func (r Rendered) Unlog() string { return separate(r.text, strings.Lines, cutPrefixes) }

// Clean is Unlog for text that may also have been pasted into a comment or a chat.
func (r Rendered) Clean() string { return separate(r.text, markupOf(r.text).lines, cutPrefixes) }
