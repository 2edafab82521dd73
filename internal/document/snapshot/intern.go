package snapshot

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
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

// internKeys interns the keys of rd.members. The last resource of the type mostly had the same keys in this field,
// and comparing with those is quicker than looking each one up.
func (rd *reader) internKeys(typ, field string) {
	if rd.interned == nil {
		return
	}
	last := rd.lastKeys[[2]string{typ, field}]
	same := len(last) == len(rd.members)
	for i := range rd.members {
		if key := &rd.members[i].Key; i < len(last) && last[i].Key == *key {
			*key = last[i].Key
		} else {
			*key = rd.intern(*key)
			same = false
		}
	}
	if !same {
		rd.lastKeys[[2]string{typ, field}] = slices.Clone(rd.members)
	}
}

func (rd *reader) startInterning() {
	rd.interned = map[string]string{}
	rd.lastKeys = map[[2]string][]jsonscan.Member{}
}
