package jsonscan

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const sample = `{"a": [1, -0.5e+3, true, false, null, {}, []],` + "\r\n\t" +
	`        "long enough for eight": "é\u00e9\\\"\/\n and more text"}`

func agreesWithEncodingJSON(t *testing.T, text string) {
	t.Helper()
	want := json.Valid([]byte(text)) && utf8.ValidString(text)
	if err := Check(text); (err == nil) != want && len(text) <= MaxDepth {
		t.Fatalf("%q gives %v, where encoding/json says %v", text, err, want)
	}
}

func TestValidationAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		text := []byte(sample)
		for range 1 + random.IntN(2) {
			const pieces = "{}[]\",:\\ \n0-.eEu\x00\x1f\x7f\x80\xa2"
			i, piece := random.IntN(len(text)), pieces[random.IntN(len(pieces))]
			switch random.IntN(3) {
			case 0:
				text = slices.Insert(text, i, piece)
			case 1:
				text = slices.Delete(text, i, i+1)
			default:
				text = text[:i+1]
			}
			text = append(text, ' ')
		}
		agreesWithEncodingJSON(t, string(text))
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(sample)
	f.Fuzz(agreesWithEncodingJSON)
}

func TestDepthIsBoundedExactly(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if atLimit, past := Check(nested(MaxDepth)), Check(nested(MaxDepth+1)); atLimit != nil || past == nil {
		t.Errorf("at the limit: %v; past it: %v", atLimit, past)
	}
}

func TestTheKeysOfAnObjectAreBoundedExactly(t *testing.T) {
	earlier := make([]Member, MaxItems-2, MaxItems+1)
	for text, isRefused := range map[string]bool{`{"a":1,"b":2}`: false, `{"a":1,"b":2,"c":3}`: true} {
		s := NewScanner(text, 0)
		s.Members(earlier)
		if _, isLimit := errors.AsType[*LimitError](s.Err()); isLimit != isRefused {
			t.Errorf("%s: the error is %v", text, s.Err())
		}
	}
}

func TestOnlyKeysThatAreReadDifferentlyAreMarked(t *testing.T) {
	for text, want := range map[string]int{
		`{"b":1,"a":1,"A":2}`: 0, `{"a":1,"a":1}`: 0, `[{"a":1},{"a":2}]`: 0, `{"a":1,"b":{"a":2}}`: 0,
		`{"a":1,"a":2}`: 1, `[{"x":{"a":1,"b":1,"\u0061":2}}]`: 1,
	} {
		if marks, err := Marks(text); err != nil || len(marks) != want {
			t.Errorf("%s has the marks %v (%v), want %d", text, marks, err, want)
		}
	}
}

func TestDecompressionStopsAtTheLimit(t *testing.T) {
	plain := bytes.Repeat([]byte(" "), 1000)
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	if _, err := writer.Write(plain); errors.Join(err, writer.Close()) != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{zipped.Bytes(), zstd.EncodeTo(nil, plain)} {
		whole, err := decompress(data, len(plain))
		_, tooLarge := decompress(data, len(plain)-1)
		if err != nil || !bytes.Equal(whole, plain) || !errors.Is(tooLarge, ErrTooLarge) {
			t.Errorf("at the limit: %v; past it: %v", err, tooLarge)
		}
	}
}

func TestUnquoteAgreesWithEncodingJSON(t *testing.T) {
	pieces := []string{"a", "é", " ", "u", `\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u00e9`, `\ud83d\ude00`}
	for seed := range 1000 {
		random, raw := statetest.Rand(seed), `"`
		for range random.IntN(8) {
			raw += statetest.Pick(random, pieces)
		}
		raw += `"`
		var want string
		if err := json.Unmarshal([]byte(raw), &want); err != nil || Unquote(raw) != want {
			t.Fatalf("%s reads as %q, want %q, %v", raw, Unquote(raw), want, err)
		}
	}
}
