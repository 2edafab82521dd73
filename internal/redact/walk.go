package redact

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A walker copies one document. It replaces every key, string and number, so what it copies between them can only be
// JSON's punctuation, white space and literals.
type walker struct {
	*redactor
	*jsonscan.Scanner
	text       string
	signatures map[int]string // of the special values, by offset
	out        []byte
	copied     int // how much of text is dealt with
}

// rewrite returns the copy of valid JSON.
func (r *redactor) rewrite(document string, at place) []byte {
	w := &walker{
		redactor: r, Scanner: jsonscan.NewScanner(document, 0), text: document, signatures: signaturesIn(document),
		out: make([]byte, 0, len(document)+len(document)/16),
	}
	w.value(at)
	return append(w.out, document[w.copied:w.Offset()]...)
}

// signaturesIn finds special values beforehand, as the signature may be the last key of its object.
func signaturesIn(document string) map[int]string {
	marks, _ := jsonscan.Marks(document) // the document is valid
	signatures := map[int]string{}
	for _, mark := range marks {
		if mark.Kind == jsonscan.Special {
			signatures[int(mark.Start)] = property.Span(document, int(mark.Start), int(mark.End)).Signature()
		}
	}
	return signatures
}

// skip copies what comes before a token, and leaves the token out.
func (w *walker) skip(start, end int) {
	w.out, w.copied = append(w.out, w.text[w.copied:start]...), end
}

func (w *walker) put(start, end int, raw string) {
	w.skip(start, end)
	w.out = append(w.out, raw...)
}

func (w *walker) putText(start, end int, text string) {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			w.put(start, end, jsonscan.Quote(text))
			return
		}
	}
	w.skip(start, end)
	w.out = append(append(append(w.out, '"'), text...), '"')
}

// putKey replaces the key that the scanner has just passed. It is the only string since the last replacement.
func (w *walker) putKey(standIn string) {
	passed := w.text[w.copied:w.Offset()]
	w.putText(w.copied+strings.IndexByte(passed, '"'), w.copied+strings.LastIndexByte(passed, '"')+1, standIn)
}

func (w *walker) value(at place) {
	switch w.Peek() {
	case '{':
		w.object(at)
	case '[':
		w.Array(func(int) { w.value(at) })
	default:
		w.scalar(at, at)
	}
}

// scalar replaces a string, number or literal. around is the place of a secret, for its plaintext.
func (w *walker) scalar(at, around place) {
	start, end := w.Value()
	w.TakeMarks()
	switch raw := w.text[start:end]; {
	case raw[0] == '"' && at.role == plaintext:
		w.putText(start, end, w.plaintext(around, jsonscan.Unquote(raw)))
	case raw[0] == '"':
		w.putText(start, end, w.standIn(at, jsonscan.Unquote(raw)))
	case raw == "true" && at.secret:
		w.put(start, end, "false")
	case raw != "true" && raw != "false" && raw != "null":
		w.put(start, end, w.number(at, raw))
	}
}

func (w *walker) object(at place) {
	if kind, isSpecial := w.signatures[w.Offset()]; isSpecial && members[at.role] == nil {
		w.special(at, kind)
		return
	}
	if at.role == entry {
		w.entry(at)
		return
	}
	if at.role == jsonText {
		at.role = properties
	}
	w.Object(func(key string) {
		standIn, below := w.member(at, key)
		w.putKey(standIn)
		w.value(below)
	})
}

// entry looks ahead for the type, which says whose the keys of the inputs and outputs are.
func (w *walker) entry(at place) {
	typ := property.Value{Raw: w.text[w.Offset():]}.Get("type").Text()
	w.Object(func(key string) {
		standIn, below := w.member(at, key)
		if strings.EqualFold(key, "inputs") || strings.EqualFold(key, "outputs") {
			below.userKeys = typ == snapshot.RootType
			if snapshot.IsProviderType(typ) {
				below.role = settings
			}
		}
		w.putKey(standIn)
		w.value(below)
	})
}

func (w *walker) special(at place, kind string) {
	w.Object(func(key string) {
		standIn, below := w.member(at.as(special), key)
		below.userKeys = true
		switch {
		case below.role == base64Text && kind == floatSignature:
			below.role = floatBits
		case key == "id" && w.Peek() == '{': // an old CLI's {"V": ID}
			below.userKeys = false
		}
		w.putKey(standIn)
		if w.Peek() == '"' {
			w.scalar(below, at)
		} else {
			below.secret = below.secret || below.role == plaintext || below.role == ciphertext
			w.value(below)
		}
	})
}

// plaintext keeps the structure of what a secret holds, which the bridge's delta describes, and hides each value.
func (r *redactor) plaintext(at place, text string) string {
	at.secret = true
	if jsonscan.Check(text) != nil {
		return r.standIn(at.as(ciphertext), text)
	}
	return string(r.rewrite(text, at))
}
