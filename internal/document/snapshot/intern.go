package snapshot

import (
	"strings"
)

// intern returns the reader's one copy of a text, or the text itself unless startInterning was called.
func (rd *reader) intern(text string) string {
	if rd.interned == nil {
		return text
	}
	kept, known := rd.interned[text]
	if !known {
		kept = strings.Clone(text)
		rd.interned[kept] = kept
	}
	return kept
}

func (rd *reader) startInterning() {
	rd.interned = map[string]string{}
}
