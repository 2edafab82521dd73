package property

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// A Layout is how a document spaces its JSON, so that what an edit adds looks like the rest.
type Layout struct {
	Newline string // "" on one line
	Indent  string // one level
	Gap     string // after a colon, and on one line after a comma
}

// LayoutOf reads the layout from the first member of a document's outer object.
func LayoutOf(document Value) Layout {
	var layout Layout
	rest := strings.TrimLeft(document.Raw[1:], jsonscan.Whitespace)
	lead := document.Raw[1 : len(document.Raw)-len(rest)]
	if end := strings.LastIndexByte(lead, '\n'); end >= 0 {
		layout.Newline, layout.Indent = "\n", lead[end+1:]
		if strings.HasSuffix(lead[:end], "\r") {
			layout.Newline = "\r\n"
		}
	}
	if _, value, _ := strings.Cut(rest, `":`); strings.HasPrefix(value, " ") {
		layout.Gap = " "
	}
	return layout
}

// Format lays out a JSON value for a line that is indented by margin.
func (l Layout) Format(raw, margin string) (string, error) {
	if err := jsonscan.Check(raw); err != nil {
		return "", fmt.Errorf("the new value: %w", err)
	}
	var out bytes.Buffer
	var err error
	if l.Newline == "" {
		err = json.Compact(&out, jsonscan.Bytes(raw))
	} else {
		err = json.Indent(&out, jsonscan.Bytes(strings.Trim(raw, jsonscan.Whitespace)), margin, l.Indent)
	}
	if l.Newline == "\r\n" {
		return strings.ReplaceAll(out.String(), "\n", l.Newline), err
	}
	return out.String(), err
}

// leadBefore returns the white space that ends at text[offset].
func leadBefore(text string, offset int) string {
	return text[len(strings.TrimRight(text[:offset], jsonscan.Whitespace)):offset]
}

// marginOf returns the white space before the key of a member, for one of Pulumi's own keys.
func marginOf(text string, member Value) string {
	closing := strings.LastIndexByte(text[:member.Offset], '"')
	return leadBefore(text, strings.LastIndexByte(text[:closing], '"'))
}

// at returns the layout and margin for an item that follows lead. An item that shares its line stays on it.
func (l Layout) at(lead string) (Layout, string) {
	end := strings.LastIndexByte(lead, '\n')
	if end < 0 {
		return Layout{Gap: l.Gap}, ""
	}
	return l, lead[end+1:]
}
