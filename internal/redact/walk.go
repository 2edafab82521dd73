package redact

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A walker copies one document. It replaces every key, string and number, so what it copies between them can only be
// JSON's punctuation, white space and literals.
type walker struct {
	*redactor
	*jsonscan.Scanner
	signatures signatures
	text       string
	out        []byte
	copied     int // how much of text is dealt with
}

// A copiedKey is the JSON that the copy has for a key, and the place of its value.
type copiedKey struct {
	raw   string
	below place
}

// rewrite returns the copy of valid JSON.
func (r *redactor) rewrite(document string, at place) []byte {
	return r.rewriteWith(signaturesIn(document), document, at)
}

func (r *redactor) rewriteWith(found signatures, document string, at place) []byte {
	w := &walker{
		redactor: r, Scanner: jsonscan.NewScanner(document, 0), text: document, signatures: found,
		out: buffer.New(len(document) + len(document)/16),
	}
	w.value(at)
	return append(w.out, document[w.copied:w.Offset()]...)
}

// signatures are those of a document's special values, by offset. They are found before the walk, as the signature
// may be the last key of its object.
type signatures map[int]string

func signaturesIn(document string) signatures {
	marks, _ := jsonscan.Marks(document) // the document is valid
	found := signatures{}
	for _, mark := range marks {
		if mark.Kind == jsonscan.Special {
			found[int(mark.Start)] = property.Span(document, int(mark.Start), int(mark.End)).Signature()
		}
	}
	return found
}

// put copies what comes before a token, and replaces the token.
func (w *walker) put(start, end int, raw string) {
	w.out = append(append(w.out, w.text[w.copied:start]...), raw...)
	w.copied = end
}

// putKey replaces the key that the scanner has just passed, and returns the place of its value.
// The key is the only string since the last replacement.
func (w *walker) putKey(at place, key string) place {
	copied := memoised(w.keys.at(at), key, func(key string) copiedKey {
		standIn, below := w.member(at, key)
		return copiedKey{jsonscan.Quote(standIn), below}
	})
	passed := w.text[w.copied:w.Offset()]
	w.put(w.copied+strings.IndexByte(passed, '"'), w.copied+strings.LastIndexByte(passed, '"')+1, copied.raw)
	return copied.below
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
		w.put(start, end, jsonscan.Quote(w.plaintext(around, jsonscan.Unquote(raw))))
	case raw == "true" && at.secret:
		w.put(start, end, "false")
	case raw != "true" && raw != "false" && raw != "null":
		w.put(start, end, memoised(w.scalars.at(at), raw, func(raw string) string { return w.copyScalar(at, raw) }))
	}
}

// copyScalar returns the JSON that the copy has for a string or a number.
func (r *redactor) copyScalar(at place, raw string) string {
	if raw[0] == '"' {
		return jsonscan.Quote(r.makeStandIn(at, jsonscan.Unquote(raw)))
	}
	return r.number(at, raw)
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
	w.Object(func(key string) { w.value(w.putKey(at, key)) })
}

// entry looks ahead for the type, which says whose the keys of the inputs and outputs are.
func (w *walker) entry(at place) {
	typ := property.Value{Raw: w.text[w.Offset():]}.Get("type").Text()
	w.Object(func(key string) {
		below := w.putKey(at, key)
		if strings.EqualFold(key, "inputs") || strings.EqualFold(key, "outputs") {
			below.userKeys = typ == snapshot.RootType
			if snapshot.IsProviderType(typ) {
				below.role = settings
			}
		}
		w.value(below)
	})
}

func (w *walker) special(at place, kind string) {
	w.Object(func(key string) {
		below := w.putKey(at.as(special), key)
		below.userKeys = true
		switch {
		case below.role == base64Text && kind == floatSignature:
			below.role = floatBits
		case key == "id" && w.Peek() == '{': // an old CLI's {"V": ID}
			below.userKeys = false
		}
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
